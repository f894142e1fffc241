-- Fog that glows and sdfs that shine, against integrals along a ray and the light of a ball.
local t, m, f = require "harness", require "measure", require "figures"
local exp, pi, AHEAD, START = math.exp, math.pi, vec3(0, 0, -1), vec3(0, 0, 20)
local ball, cube = sphere(vec3.zero, 1), box(vec3(-1), vec3(1))

local function flame(boundary, emit, density)
  return volume { boundary, density = density or 0, albedo = 0, emit = emit or 1, max_density = 9 }
end

local function shows(world, expected, from) m.agrees(m.radiance(world, from or START, AHEAD), expected) end
local function at(z) return vec3(0, 0, z) end
local function round(p) return p:length() - 1 end
local ring = sdf.torus(1, 0.04)

-- Its integral is 4/3 along a diameter of the unit ball, and 8 pi / 15 over it.
local function dome(p) return 1 - p:dot(p) end

local function noise_of(world)
  local reading = m.irradiance(world, { width = 24, height = 24, samples = 16 })
  return 24 * reading.error / reading.mean
end

t.test("glow adds up along a ray, in units of the world", function()
  m.each({ sphere = ball, box = cube, mesh = f.mesh(f.cube()), instance = f.instanced(cube),
    sdf = sdf(round, -1.1, 1.1) }, function(boundary)
    shows(flame(boundary, 0.3), 0.6)
    shows(flame(boundary, 0.3), 0.45, at(0.5))
    shows(flame(boundary, dome):scale(3):translate(at(2)), 4)
  end)
  shows({ flame(ball), flame(cube:translate(at(1)), dome) }, 2 + 2 / 3)
  shows(flame { ball:scale(2), sphere(vec3.zero, -1) }, 2)
  shows({ flame(cube), quad({ -1, -1, 0 }, { 2, 0, 0 }, { 0, 2, 0 }, m.black) }, 1)
  shows(flame(cube, texture.checker(1, color(1, 0, 0), color(3, 0, 0))):translate(vec3(0.5, 0.5, 0)), 4)
end)

t.test("fog and tinted glass dim the glow behind them, and a catcher does not", function()
  shows(flame(cube, 1, 2), (1 - exp(-4)) / 2)
  shows(flame(cube, 1, color(2, 0, 5)), (1 - exp(-4)) / 2)
  shows(flame(cube, function(p) return 3 * dome(p) end, dome), 3 * (1 - exp(-4 / 3)))
  shows({ flame(ball), volume(cube:translate(at(4)), 0.5, 0) }, 2 * exp(-1))
  shows({ flame(ball), plane(vec3.zero, at(1), material.shadow_catcher()) }, 2)
  local tinted = material.principled { transmission = 1, roughness = 0, ior = 1, color = 1,
    absorb = color(exp(-1)) }
  shows({ flame(ball), cube:scale(2):with(tinted) }, exp(-1) - exp(-3))
  m.agrees(m.irradiance({ flame(ball):translate(vec3(0, 3, 0)), cube:scale(9):with(tinted) }),
    m.integral(function(c)
      local half = math.sqrt(1 - 9 * (1 - c * c))
      return 2 * pi * c * (exp(half - 3 * c) - exp(-half - 3 * c))
    end, math.sqrt(8 / 9), 1, 2000))
end)

t.test("fog that emits what it absorbs of a white sky cannot be seen", function()
  for _, density in ipairs { 1.5, color(0.5, 2, 4), function(p) return 3 * dome(p) end } do
    local emit = type(density) == "function" and function(p) return 0.25 * density(p) end or 0.25 * density
    local fog = volume { ball, density, albedo = 0.75, emit = emit, max_density = 4, anisotropy = 0.4 }
    m.agrees(m.radiance(fog, START, AHEAD, { background = 1 }), 1)
  end
end)

-- A round source that is clear lights a surface below it as a point would.
t.test("a flame lights a surface by all that it emits", function()
  local up, all = vec3(0, 5, 0), 4 / 3 * pi
  m.each({
    even = { flame(ball):translate(up), all },
    dome = { flame(cube, dome):translate(up), 8 * pi / 15 },
    loose_boundary = { flame(cube:scale(40), dome):translate(up), 8 * pi / 15 },
    beam = { flame(cylinder({ -1, 49.9, -1 }, { 1, 50.1, 1 }, 0.002), 1e6):translate(9 * up),
      4 * pi * 8.04 ^ 0.5 / 19 ^ 2 },
    scaled = { flame(ball, dome):rotate(vec3(1, 2, 3), 40):scale { -0.1, 0.1, 0.1 }:translate(up), 8e-3 * pi / 15 },
    hollow = { flame { ball, sphere(vec3.zero, -0.5) }:translate(up), 7 / 8 * all },
    instance = { f.instanced(flame(f.instanced(ball))):translate(up), all },
    two = { { flame(ball):translate(up), flame(ball, 8):translate(2 * up), light.point(up, 1) }, 3 * all + 1 },
    rising = { flame(ball):translate(up):move(up), all / 2 },
    spinning = { flame(ball:translate(up), 1):spin(vec3.up, 200), all },
    behind_fog = { { flame(ball):translate(2 * up), volume(ball:scale(2), 0.25, 0) }, all / 4 * exp(-0.5) },
  }, function(case) m.agrees(m.irradiance(case[1]), case[2] / 25) end)
end)

t.test("it lights a surface that is in it, and a dense one shines as a ball", function()
  m.agrees(m.irradiance(flame(ball:scale(2))), 2 * pi + 0.001 * pi)
  m.agrees(m.irradiance(flame(ball, 9, 9):scale(100):translate(vec3(0, 500, 0))), pi / 25)
end)

t.test("it lights other fog, as a lamp of its power does", function()
  local haze, place = volume(cube:scale(3), 0.1), vec3(0, 1, 0)
  local function seen(source) return m.radiance({ haze, source }, START, AHEAD, { max_depth = 2, samples = 512 }) end
  m.agrees(seen(flame(ball, 3 / (4 * pi * 0.02 ^ 3)):scale(0.02):translate(place)), seen(light.point(place, 1)).mean)
end)

t.test("a small flame or a thin sdf gives little noise", function()
  local up = vec3(1, 20, 0)
  assert(noise_of(flame(ball):translate(up)) < 0.03)
  assert(noise_of(flame(cube:scale(2), dome):translate(up)) < 0.08)
  assert(noise_of(sdf(round, -2, 2, material.light(1)):translate(up)) < 0.15)
  assert(noise_of(sdf(ring, -2, 2, material.light(1)):translate(up)) < 0.3)
end)

t.test("a flame in a glass ball lights what is outside", function()
  local lantern = group { flame(ball:scale(0.3), 100), ball:with(material.dielectric(1.5)),
    sphere(vec3.zero, -0.9, material.dielectric(1.5)) }:translate(vec3(0, 2, 0))
  -- No light is lost in there, and it leaves evenly.
  for _, caustics in ipairs { false, true } do
    m.agrees(m.irradiance(lantern, { max_depth = 40, samples = 2048, caustics = caustics }),
      100 * 4 / 3 * pi * 0.027 / 4)
  end
end)

t.test("photons bring a small flame's light by way of a mirror", function()
  local mirror = quad({ -9, 3, -9 }, { 18, 0, 0 }, { 0, 0, 18 }, material.metal(1, 0))
  local shade = disk(vec3(1.8, 0.9, 0), vec3.up, 0.2, m.black)
  local world = { flame(cube, function(p) return 1e4 * dome(p) end):scale(0.02):translate { 2, 1, 0 }, mirror, shade,
    quad({ -1, 0, -1 }, { 0, 0, 2 }, { 2, 0, 0 }, m.white) }
  local picture = m.render { world = world, width = 24, height = 24, samples = 64, max_depth = 3,
    camera = m.beam({ 0, 0.5, 0 }, vec3.down, 0.2) }
  t.near(m.reading(picture, pi).mean / (1e4 * 8 * pi / 15 * 0.02 ^ 3 * 5 / 29 ^ 1.5), 1, 0.03)
end)

t.test("an sdf shines as the shape that it is", function()
  local up, lamp = vec3(0, 5, 0), material.light(1)
  local orb = sdf(round, -1.5, 1.5, lamp)
  local halves = material.light(function(p) return p.x > 0 and 2 or 0 end)
  m.each({
    ball = { orb:translate(up), 1 },
    principled = { orb:with(material.principled { color = 0, emit = 1 }):translate(up), 1 },
    textured = { orb:with(halves):translate(up), 1 },
    instance = { f.instanced(sdf(round, -1.5, 1.5)):with(lamp):scale(-0.5):translate(up), 0.25 },
    rising = { orb:translate(up):move(up), 0.5 },
    hidden = { { orb:translate(up), orb:translate(2 * up), light.point(-up) }, 1 },
    in_fog = { { orb:translate(up), volume(ball, 0.5, 0) }, exp(-0.5) },
    around = { orb, 25 },
    half_clear = { orb:with(material.principled { color = 0, emit = 1, alpha = 0.5 }):scale(4):translate(up), 12 },
  }, function(case) m.agrees(m.irradiance(case[1]), case[2] * pi / 25) end)
  m.agrees(m.irradiance(sdf(function() return -1 end, -1, 1, lamp):translate(up)),
    m.irradiance(cube:with(lamp):translate(up)).mean)
end)

t.test("a transparent picture keeps a flame's light, and the passes look through it", function()
  local picture = m.render { world = flame(cube, color(0.25, 0.1, 0)), camera = m.beam(START, AHEAD),
    transparent = true, background = 1, passes = "depth" }
  local color, alpha = picture:get(1, 1)
  t.near(alpha, 0.5, 1e-4)
  t.near(color * alpha, vec3(0.5, 0.2, 0), 1e-4)
  t.equal(picture:pass("depth"):get(1, 1).r, math.huge)
end)

t.test("the picture has the same bytes on any number of threads, and each field is in its fingerprint", function()
  t.write("fire.lua", [[
    local heat = tonumber(arg[2])
    local fire = volume { sphere(vec3.up, 1), color(1, 2, 0 + arg[1]), emit = function(p) return heat * p.y end }
    local ring = sdf(sdf.torus(2, 0.1), -3, 3, material.light(5))
    render { world = { fire, ring, plane(vec3.zero, vec3.up) }, width = 48, height = 48, samples = 16,
      camera = camera { lookfrom = vec3(0, 3, 9) } }]])
  t.succeeds("fire.lua 3 1 --threads 1 -o one.pfm")
  t.succeeds("fire.lua 3 1 --threads 3 -o three.pfm")
  assert(t.read("one.pfm") == t.read("three.pfm"))
  for _, step in ipairs { { "3 1", 1 }, { "3 1", 0 }, { "4 1", 1 }, { "4 2", 1 } } do
    t.equal(#t.traced(t.succeeds("fire.lua " .. step[1] .. " --resume --stats -")), step[2])
  end
end)

t.test("emit is checked, and what a function gives below 0 is no light", function()
  t.raises("'emit'", flame, ball, -1)
  t.raises("'emit'", flame, ball, color(0, 1 / 0, 0))
  t.raises("'emit' must be", flame, ball, "fire")
  shows({ flame(ball), flame(cube, function(p) return -math.sqrt(p.z) end), flame(cube, function() return -1 end) }, 2)
end)

t.finish()
