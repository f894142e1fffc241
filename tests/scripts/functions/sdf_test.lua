-- Shapes that a function describes, against the built-in ones and against roots found here in doubles.
local t, m, f = require "harness", require "measure", require "figures"
local sin, cos, abs, max, AXIS = math.sin, math.cos, math.abs, math.max, vec3(1, 2, 3)

local function round(p) return p:length() - 1 end
local function solid(distance, reach) return sdf { distance = distance, low = -(reach or 1), high = reach or 1 } end
local ball, true_ball = solid(round), sphere(vec3.zero, 1)

local function picture(shape, fields)
  local all = {
    world = { shape, plane({ 0, -1.5, 0 }, vec3.up), light.sun { direction = AXIS } }, background = sky.gradient(),
    camera = camera { lookfrom = { 1, 2, 6 }, lookat = vec3.zero, vfov = 30 }, width = 24, height = 24, samples = 16,
    caustics = false, -- rounding would move all the photons, and with them the noise
  }
  for name, value in pairs(fields or {}) do all[name] = value end
  return m.render(all)
end

-- Both take the same random numbers, so they differ only where rounding sends a path another way.
local function looks_like(shape, reference, fields)
  t.near(t.difference(picture(shape, fields), picture(reference, fields)), 0, 2e-3)
end

t.test("an sdf sphere gives the picture of a sphere, in any material", function()
  m.each({
    matte = material.lambertian(0.7), metal = material.metal(0.9), glass = material.dielectric(1.5),
    normal = material.normal(), checker = material.lambertian(texture.checker(0.4, 0.1, 0.9)),
    painted = material.lambertian(function(p, n, u) return color(abs(p.x), abs(n.y), u) end),
  }, function(paint)
    local function placed(shape) return shape:with(paint):scale { -1.2, 0.6, 1 }:rotate(AXIS, 40) end
    looks_like(ball:with(paint), true_ball:with(paint))
    looks_like(placed(ball), placed(true_ball))
  end)
  looks_like(volume(ball, 1.5, 0.8), volume(true_ball, 1.5, 0.8))
end)

t.test("the function need not be a distance, nor the box a close fit", function()
  local glass = material.dielectric(1.5)
  m.each({
    squared = solid(function(p) return p:length_squared() - 1 end, 1.5),
    steep = solid(function(p) return 1e6 * round(p) end, 1.5),
    shallow = solid(function(p) return 1e-6 * round(p) end, 1.5),
    levelling_off = solid(function(p) return math.exp(-4) - math.exp(-4 * p:length_squared()) end, 3),
    pole = solid(function(p) return 1 - 1 / p:length_squared() end, 2),
    zero_inside = solid(function(p) return max(round(p), 0) end, 1.5),
    nan_inside = solid(function(p) return round(p) + 0 * math.sqrt(p:length() - 0.5) end, 1.5),
    nan_outside = solid(function(p) return round(p) + 0 * math.sqrt(1.2 - p:length()) end, 1.5),
    roomy = solid(round, 1000),
  }, function(shape) looks_like(shape:with(glass), true_ball:with(glass)) end)
end)

t.test("the box closes the solid", function()
  local cube = box(vec3(-1), vec3(1))
  m.each({ material.dielectric(1.5), material.lambertian(0.7) }, function(paint)
    looks_like(solid(function() return -1 end):with(paint), cube:with(paint))
    looks_like(solid(function(p) return max(abs(p.x), abs(p.y), abs(p.z)) - 1 end):with(paint), cube:with(paint))
    looks_like(solid(function(p) return p.y end):with(paint), box(vec3(-1), { 1, 0, 1 }, paint))
    looks_like(solid(function(p) return p.x ^ 2 + p.z ^ 2 - 1 end):with(paint), cylinder(vec3.down, vec3.up, 1, paint))
  end)
end)

local function gyroid(p)
  local q = p * 9
  return sin(q.x) * cos(q.y) + sin(q.y) * cos(q.z) + sin(q.z) * cos(q.x)
end

local TRICKY = {
  gyroid = gyroid,
  sheet = function(p) return abs(gyroid(p)) - 0.1 end,
  shell = function(p) return abs(p:length() - 0.9) - 0.002 end,
  lumpy = function(p) return p:length() - 0.7 + 0.25 * noise.fbm(p * 4, 3) end,
  waves = function(p) return p.y - 0.4 * sin(12 * p.x) * cos(9 * p.z) end,
  twisted = function(p)
    local c, s = cos(6 * p.y), sin(6 * p.y)
    return max(abs(c * p.x - s * p.z) - 0.7, abs(s * p.x + c * p.z) - 0.1)
  end,
  beads = function(p) return (p * 8 - (p * 8):floor() - 0.5):length() - 0.2 end,
}

-- Calls `visit` with the middle of each short step that a ray takes inside the solid, until that returns true.
local STEP = 0.002
local function walk_inside(distance, from, direction, visit)
  for s = 1 + STEP / 2, 5, STEP do
    local p = from + direction * s
    if max(abs(p.x), abs(p.y), abs(p.z)) <= 1 and distance(p) <= 0 and visit(s) then return end
  end
end

local function random_ray()
  local direction = vec3.random_unit()
  return vec3.random(-0.6, 0.6) - direction * 3, direction
end

t.test("a ray stops at the first root", function()
  m.each(TRICKY, function(distance)
    local shape = solid(distance)
    for _ = 1, 25 do
      local from, direction = random_ray()
      local hit = shape:hit(ray(from, direction))
      walk_inside(distance, from, direction, function(s)
        assert(hit and hit.t <= s + 1e-4, "a hole")
        return true
      end)
      if hit then
        assert(hit.front_face and hit.normal:dot(direction) < 0)
        local on_wall = abs(max(hit.point:abs():unpack()) - 1) < 1e-4
        assert(on_wall or abs(distance(hit.point)) < 1e-3, "not on the surface")
      end
    end
  end)
end)

t.test("fog fills all the solid that a ray passes through", function()
  m.each({ TRICKY.gyroid, TRICKY.waves, TRICKY.twisted }, function(distance)
    local from, direction = random_ray()
    local depth = 0
    walk_inside(distance, from, direction, function() depth = depth + STEP end)
    local fog = volume(solid(distance), 0.3, 0)
    t.near(m.radiance(fog, from, direction, { background = 1 }).mean, math.exp(-0.3 * depth), 0.004)
  end)
  m.agrees(m.radiance(volume(ball, 1, 0), { 0, 0, 0.5 }, vec3.forward, { background = 1 }), math.exp(-1.5))
  m.agrees(m.irradiance { volume(ball:translate { 0, 2, 0 }, 0.4, 0), light.sun { direction = vec3.up } },
    math.exp(-0.8))
end)

t.test("a function that is never negative has a thin skin", function()
  local bubble = solid(function(p) return abs(round(p)) end, 1.5)
  looks_like(bubble, true_ball)
  t.near(bubble:hit(ray({ 0, 0, 3 }, vec3.forward)).t, 2, 0.004)
end)

t.test("hits and bounds", function()
  local hit = ball:scale(2):translate { 1, 0, 0 }:hit(ray({ 1, 1.2, 9 }, vec3.forward))
  t.near(hit.t, 7.4, 1e-5)
  t.near(hit.normal, vec3(0, 0.6, 0.8), 1e-3)
  hit = ball:hit(ray(vec3.zero, AXIS))
  t.near(hit.t, 1, 1e-5)
  t.equal(hit.front_face, false)
  t.equal(ball:hit(ray({ 0.8, 0.8, 5 }, vec3.forward)), nil)
  local low, high = sdf(round, { -1, 0, -2 }, vec3(1)):translate(vec3.up):bounds()
  t.equal(low, vec3(-1, 1, -2))
  t.equal(high, vec3(1, 2, 1))
end)

t.test("it moves, spins and comes by the thousand", function()
  local function crowd(one, other)
    local list = {}
    for i = 0, 1999 do
      list[i + 1] = (i % 3 == 0 and one or other):scale(0.1):translate { i % 20 / 4 - 2, i // 20 % 10 / 4, -i // 200 }
    end
    return group(list)
  end
  local small, true_small = solid(function(p) return p:length() - 0.5 end), sphere(vec3.zero, 0.5)
  looks_like(crowd(ball, small), crowd(true_ball, true_small), { max_depth = 2 })
  m.each({
    function(shape) return shape:move { 0.5, 0, 0 } end,
    function(shape) return shape:translate(vec3.right):spin(vec3.up, 90) end,
    function(shape) return { f.instanced(shape), f.instanced(shape):translate(vec3.right) } end,
  }, function(placed) looks_like(placed(ball), placed(true_ball)) end)
end)

t.test("a glowing one lights the scene", function()
  local lamp = ball:with(material.light(4)):translate { 0, 1.5, 0 }
  m.agrees(m.irradiance(lamp), 4 * math.pi / 1.5 ^ 2)
  m.agrees(m.irradiance { f.instanced(lamp), sphere({ 0, -5, 0 }, 1, material.light(1)) }, 4 * math.pi / 1.5 ^ 2)
end)

t.test("no acne and no leaks, at any size and distance", function()
  local places = { { 1, vec3.zero }, { 1e-9, vec3.zero }, { 1e9, vec3.zero }, { 1, vec3(1e7, -2e7, 3e7) },
    { 1, vec3(5, 0, 0) } }
  m.each(places, function(place)
    local size, center = place[1], place[2]
    m.each({
      transformed = ball:scale(size):rotate(AXIS, 40):translate(center),
      instanced = f.instanced(ball):scale(size):translate(center),
      made_there = sdf(function(p) return (p - center):length() - size end, center - size, center + size),
      cut = sdf(function(p) return (p - center):length() - 1.2 * size end, center - size, center + size),
    }, function(shape)
      for _, away in ipairs { 6, 6000 } do
        local eye = camera { lookfrom = center + AXIS:unit() * away * size, lookat = center, vfov = 120 / away }
        local seen = m.render { world = shape:with(m.white), camera = eye, background = 1, samples = 32, max_depth = 2 }
        t.near(m.reading(seen).mean, 1)
      end
      local eye = camera { lookfrom = center, lookat = center + vec3(size), panorama = true }
      local room = { shape:with(m.white), light.sun { direction = AXIS } }
      t.equal(m.reading(m.render { world = room, camera = eye, background = 1, samples = 4, max_depth = 20 }).mean, 0)
    end)
  end)
end)

t.test("where floats are coarse, the surface still has no acne", function()
  local center = vec3(1500, 0, 0)
  local shape = sdf(function(p) return (p - center):length() - 1 + 0 * sin(p.x) end, center - 1, center + 1, m.white)
  local eye = camera { lookfrom = center + AXIS, lookat = center, vfov = 25 }
  t.near(m.reading(m.render { world = shape, camera = eye, background = 1, max_depth = 2 }).mean, 1)
end)

t.test("a thin shell has no holes", function()
  m.each({
    plain = function(p) return abs(round(p)) - 1e-4 end,
    wavy = function(p) return abs(round(p) + 0.1 * gyroid(p * 4)) - 0.01 end,
    jumping = function(p) return abs(round(p)) < 0.02 and -1 or 1 end,
  }, function(distance)
    local world = { solid(distance, 1.3):with(m.black), sphere(vec3.zero, 0.7, material.light(1)) }
    t.equal(m.reading(picture(false, { world = world, background = 0 })).mean, 0)
  end)
end)

t.test("a function with no surface gives nothing", function()
  m.each({ function() return 1 end, function(p) return math.sqrt(p.x) + 1 end, function() return math.huge end },
    function(distance)
      t.equal(t.difference(picture(solid(distance)), picture(group {})), 0)
      t.equal(t.difference(picture(volume(solid(distance), 1)), picture(group {})), 0)
    end)
  assert(solid(function(p) return sin(1e9 * p.x * p.y) end):hit(ray({ 0.3, 0.4, 3 }, { 0.1, 0, -1 })))
end)

t.test("the picture does not depend on the threads", function()
  t.write("s.lua", [[local s = sdf(function(p) return p:length() - 0.7 + 0.2 * noise.perlin(p * 4) end, -1, 1)
    render { world = { s:translate { 0, 0, -2 }, volume(s:translate { 1, 0, -2 }, 2) }, width = 48, samples = 16 }]])
  t.succeeds("s.lua -j 1 -o 1.pfm")
  t.succeeds("s.lua -j 3 -o 3.pfm")
  assert(t.read("1.pfm") == t.read("3.pfm"))
end)

t.test("bad fields are named", function()
  t.raises("'distance'", sdf, { low = -1, high = 1 })
  t.raises("'distance'", sdf, 1, -1, 1)
  t.raises("'high'", sdf, round, -1)
  t.raises("'low' must not be above 'high'", sdf, round, 1, -1)
  t.raises("must be from 1e-12 to 1e12 across", sdf, round, -1e20, 1e20)
  t.raises("and then translate it", sdf, gyroid, 1e6, 1e6 + 1)
end)

t.finish()
