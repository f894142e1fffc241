-- Frames that are large enough to learn where their light comes from. Planes are never aimed at, so a glowing one
-- that cuts a cap off a hollow ball is a window that paths must find by themselves.
local t, m = require "harness", require "measure"
local CAP = 0.005 -- its share of the ball's wall
local port = plane({ 0, 1 - 2 * CAP, 0 }, vec3.down, material.light(1 / CAP))
local SIDE, SAMPLES = 32, 1024

local function room(things, fields)
  local all = { world = things, camera = m.beam({ 0, -0.5, 0 }, vec3.down, 0.02), width = SIDE, height = SIDE,
    samples = SAMPLES }
  for name, value in pairs(fields or {}) do all[name] = value end
  return m.reading(m.render(all))
end

local function wall(albedo) return sphere(vec3.zero, 1, material.lambertian(albedo)) end

t.test("an integrating sphere is as bright as it must be, with far less noise than chance gives", function()
  local reading = room({ wall(0.6), port }, { samples = 2 * SAMPLES })
  m.agrees(reading, 0.6 / (1 - 0.6 * (1 - CAP)))
  local by_chance = 0.6 / math.sqrt(CAP * SIDE * SIDE * 2 * SAMPLES) -- of the first bounce alone
  assert(reading.error < 0.5 * by_chance, reading.error / by_chance)
end)

t.test("light that only one ray in 2,000 finds is learned too, unless `guiding` is false", function()
  local cap = 5e-4
  local world = { wall(0.5), plane({ 0, 1 - 2 * cap, 0 }, vec3.down, material.light(1 / cap)) }
  local reading = room(world, { samples = 4 * SAMPLES, max_depth = 2 })
  m.agrees(reading, 0.5)
  local plain = room(world, { samples = 4 * SAMPLES, max_depth = 2, guiding = false })
  assert(plain.error ^ 2 > 2 * reading.error ^ 2, plain.error / reading.error)
end)

t.test("it is right with a lamp too, whose shadow rays play roulette", function()
  local lamp = light.point({ 0, 0, 0 }, 0.5)
  m.agrees(room { wall(0.6), port, lamp }, 0.6 * (1 + 0.5 / math.pi) / (1 - 0.6 * (1 - CAP)))
end)

t.test("`max_depth` counts the same rays", function()
  m.agrees(room({ wall(0.6), port }, { max_depth = 3 }), 0.6 + 0.36 * (1 - CAP))
end)

t.test("every kind of surface, and fog, gives what frames give that are too small to learn", function()
  -- In a ball, a matte bounce's numbers give the point that it goes to, so plain paths are stratified as nowhere else.
  local walls = box(vec3(-1), vec3(1), material.lambertian(0.3))
  local corner = plane({ 0.63, 1, 1 }, vec3(-1), material.light(1 / CAP))
  local function card(look) return sphere({ 0, -0.8, 0 }, 0.1, look) end
  m.each({
    metal = card(material.metal(0.8, 0.9)),
    plastic = card(material.principled { color = 0.5, roughness = 0.6, bump = texture.noise(80) }),
    varnish = card(material.principled { color = 0.5, roughness = 0.8, coat = 1, coat_roughness = 0 }),
    fog = volume(sphere({ 0, -0.7, 0 }, 0.25), 3, 0.9, 0.3),
  }, function(thing)
    local world, view = { walls, corner, thing }, m.beam({ 0.06, -0.5, 0 }, vec3.down, 1e-4)
    local guided, mean, squares = room(world, { camera = view }), 0, 0
    for seed = 1, 4 do
      local plain = room(world, { camera = view, samples = SAMPLES / 2, seed = seed })
      mean, squares = mean + plain.mean / 4, squares + (plain.error / 4) ^ 2
    end
    assert(guided.error ^ 2 < squares, "it has not halved the variance")
    m.agrees({ mean = guided.mean, error = math.sqrt(guided.error ^ 2 + squares) }, mean)
  end)
end)

t.finish()
