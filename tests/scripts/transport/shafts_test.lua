-- Light that haze scatters once, held to its integral along the ray. Not one ray in ten scatters in this haze, so the
-- readings are quiet enough only if shafts are sampled.
local t, m = require "harness", require "measure"
local DENSITY, FROM, AHEAD = 0.01, vec3(0, 0, 3), vec3(0, 0, -1)
local bounds = box(vec3(-3), vec3(3))
local haze = volume(bounds, DENSITY)

local function seen(world) return m.radiance(world, FROM, AHEAD, { max_depth = 2, samples = 64 }) end

-- `arriving` gives the irradiance at a point, and the length of fog that it has come through.
local function scattered(arriving, density)
  return m.integral(function(distance)
    local irradiance, length = arriving(FROM + AHEAD * distance)
    return (density or DENSITY) * irradiance * math.exp(-(density or DENSITY) * (distance + length)) / (4 * math.pi)
  end, 0, 6, 30000)
end

local function from_point(at, cosine)
  return function(point)
    local toward = point - at
    return (cosine and -toward:unit().y < cosine) and 0 or 1 / toward:length_squared(), toward:length()
  end
end

local NEAR, ABOVE = vec3(0, 0.02, 0), vec3(0.05, 1, 1)
local spot = light.spot { position = ABOVE, lookat = ABOVE + vec3.down, color = 1, angle = 10, blend = 0 }
local of_spot = from_point(ABOVE, math.cos(math.rad(5)))

t.test("a lamp beside the ray, a narrow spot, a ball and a sun", function()
  m.agrees(seen { haze, light.point(NEAR, 1) }, scattered(from_point(NEAR)), "point")
  m.agrees(seen { haze, spot }, scattered(of_spot), "spot")
  m.agrees(seen { haze, light.point(NEAR, 1, 0.005) }, scattered(from_point(NEAR)), "ball")
  m.agrees(seen { haze, light.sun(vec3.up, 1) }, scattered(function() return 1, 3 end), "sun")
end)

t.test("lamps add up", function()
  local other = vec3(0, -0.3, -2)
  m.agrees(m.radiance({ haze, spot, light.point(other, 0.05) }, FROM, AHEAD, { max_depth = 2, samples = 2048 }),
    scattered(of_spot) + 0.05 * scattered(from_point(other)))
end)

t.test("it is the same in fog of any make", function()
  m.each({
    overlapping = { volume(bounds, 0.25 * DENSITY), volume(sphere(vec3.zero, 8), 0.75 * DENSITY) },
    halves = volume({ box({ -3, -3, -3 }, { 0.01, 3, 3 }), box({ 0, -3, -3 }, vec3(3)) }, DENSITY),
    varying = volume { bounds, density = function(p) return p.x < 9 and DENSITY or 0 end, max_density = 2 * DENSITY },
    moving = haze:spin(vec3(0, 0, 1), 20),
  }, function(fog) m.agrees(seen { fog, spot }, scattered(of_spot)) end)
end)

t.test("where collisions are the better way, the two share the light", function()
  for _, density in ipairs { 0.1, 0.2, 0.5 } do
    m.agrees(m.radiance({ volume(bounds, density), light.point({ 0, 1, 0 }, 1) }, FROM, AHEAD, { max_depth = 2 }),
      scattered(from_point(vec3.up), density), density)
  end
end)

t.test("a shaft is seen in a mirror, and stops at a wall", function()
  local mirror = quad({ -1, -1, 4 }, { 2, 0, 0 }, { 0, 2, 0 }, material.metal(0.5, 0))
  m.agrees(m.radiance({ haze, spot, mirror }, { 0, 0, 3.5 }, -AHEAD, { max_depth = 3, samples = 64 }),
    0.5 * scattered(of_spot))
  local wall = quad({ -1, -1, 2 }, { 2, 0, 0 }, { 0, 2, 0 }, m.black)
  t.equal(seen { haze, spot, wall }.mean, 0)
end)

t.test("a transparent picture has all of a shaft's light", function()
  local shot = m.render { world = { haze, spot }, camera = m.beam(FROM, AHEAD), max_depth = 2, transparent = true,
    width = 512, height = 256, samples = 16 }
  local sum = 0
  for y = 1, shot.height do
    for x = 1, shot.width do
      local light, alpha = shot:get(x, y)
      sum = sum + light.r * alpha
    end
  end
  t.near(sum / (512 * 256) / scattered(of_spot), 1, 0.06)
end)

t.finish()
