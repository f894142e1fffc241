-- Light that photons bring into fog, held to closed forms and to the same fog without the glass.
local t, m = require "harness", require "measure"
local SLAB = 0.96 / 1.04 -- what glass passes head on, with all its inner reflections
local DARK = 0.01 -- an albedo at which next to no light is scattered twice

local function clear(ior, absorb)
  return material.principled { color = 1, transmission = 1, roughness = 0, ior = ior, absorb = absorb }
end

local function pane(ior) return box({ -3, 2, -3 }, { 3, 2.1, 3 }, clear(ior)) end
local ROOM, SUN = box(vec3(-1), vec3(1)), light.sun(vec3.up, 1, 0)

local function picture(world, fields)
  local all = { world = world, width = 32, height = 32, samples = 64 }
  all.camera = m.beam({ 0, 0, 1.5 }, vec3.forward, 1)
  for name, value in pairs(fields or {}) do all[name] = value end
  return m.render(all)
end

local function radiance(world, fields) return m.mean(picture(world, fields)).r end

local function near(got, expected, share)
  assert(math.abs(got - expected) <= (share or 0.025) * expected, ("got %g, expected %g"):format(got, expected))
end

-- What the camera sees of ROOM, if `dimming` of the light from above is lost in each unit.
local function scattered_once(density, g, dimming)
  local phase = (1 - g * g) / (4 * math.pi * (1 + g * g) ^ 1.5)
  local light = m.integral(function(y) return math.exp(-dimming * (1 - y)) end, -0.5, 0.5, 100)
  return DARK * phase * light * (1 - math.exp(-2 * density))
end

t.test("a sun shines through a pane into haze, in a view that has no surface", function()
  for _, g in ipairs { 0, 0.7 } do
    near(radiance { pane(1.5), volume(ROOM, 0.2, DARK, g), SUN }, SLAB * scattered_once(0.2, g, 0.2))
  end
end)

t.test("`max_depth` counts the photon's rays", function()
  local world = { pane(1.5), volume(ROOM, 0.2, DARK), SUN }
  near(radiance(world, { max_depth = 4 }), 0.96 ^ 2 * scattered_once(0.2, 0, 0.2))
  t.equal(radiance(world, { max_depth = 3 }), 0)
end)

t.test("water dims a shaft along its way", function()
  local water = box({ -3, -3, -3 }, { 3, 1, 3 }, clear(1, math.exp(-0.5)))
  local expected = scattered_once(0.2, 0, 0.7) / (1 - math.exp(-0.4)) * 0.2 / 0.7 * (1 - math.exp(-1.4))
  near(radiance { water, volume(ROOM, 0.2, DARK), SUN }, expected * math.exp(-0.5 * 0.5))
end)

t.test("a lamp in a globe lights fog as a bare one does", function()
  local at = vec3(0, 1.3, 0)
  local globe, fog = { sphere(at, 0.1, clear(1.5)), sphere(at, 0.09, clear(1)) }, volume(ROOM, 0.5, 0.9, 0.4)
  near(radiance { globe, fog, light.point(at) }, radiance({ fog, light.point(at) }, { samples = 256 }))
end)

t.test("fog may vary, be dense, overlap other fog or move", function()
  local ball, sun = sphere(vec3.zero, 0.7), light.sun({ 0.3, 1, 0.8 }, 1, 0)
  local function smoke(most)
    local function density(p) return most * math.max(0, 1 - p:length() / 0.7) * (0.6 + 0.4 * math.sin(5 * p.x)) end
    return volume { ball, density = density, max_density = most, albedo = 0.7 }
  end
  m.each({
    smoke = smoke(2), thick_smoke = smoke(30):rotate(vec3.up, 70):translate { 0.2, 0, 0 },
    both = { volume(ball, 6, 0.3), volume(ROOM, 0.3, 1) },
    moving = volume(ball, 1, 0.7):move { 0.5, 0, 0 },
  }, function(fog) near(radiance { pane(1), fog, sun }, radiance { fog, sun }, 0.05) end)
  -- Blur takes light out of a sharp edge, and less as the samples grow.
  local milk = volume(ball, 10, 0.7)
  near(radiance({ pane(1), milk, sun }, { samples = 384 }), radiance { milk, sun }, 0.05)
end)

t.test("no light gets through a wall of no thickness", function()
  local hut = box({ -2, -2, -2 }, { 0, 1.5, 2 }, m.white)
  local seen = picture { hut, pane(1.5), volume(ROOM, 1), light.sun(vec3.up, 1e3, 0) }
  for y = 1, 32 do
    for x = 1, 32 do t.equal(seen:get(x, y).r > 0, x > 16) end
  end
end)

t.test("the bytes are the same on any threads, in fog and on shapes that move", function()
  t.write("s.lua", [[
    local lens, ball = sphere({ 0, 1, -3 }, 0.7, material.dielectric(1.5)), sphere({ 0, -1, -3 }, 0.5):move { 1, 0, 0 }
    local fog = { volume(sphere({ 0, 0, -3 }, 2), 0.3), volume(sphere({ 0, 0, -3 }, 0.3), 20) }
    render { world = { lens, ball, fog, light.sun(vec3.up) }, background = 0, width = 64, samples = 32 }]])
  t.succeeds("s.lua -j 1 -o one.pfm")
  t.succeeds("s.lua -j 5 -o five.pfm")
  assert(t.read("one.pfm") == t.read("five.pfm"))
end)

t.finish()
