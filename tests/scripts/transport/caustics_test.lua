-- Light that photons bring, held to closed forms and to what paths from the camera find by themselves.
local t, m = require "harness", require "measure"
local DARK = 0.02 -- so that next to no light comes back to the floor
local floor, mirror = plane(vec3.zero, vec3.up, material.lambertian(DARK)), material.metal(1, 0)
local SLAB = 0.96 / 1.04 -- what glass passes head on, with all its inner reflections

local function clear(ior, fields)
  local all = { color = 1, transmission = 1, roughness = 0, ior = ior }
  for name, value in pairs(fields or {}) do all[name] = value end
  return material.principled(all)
end

local function slab(bottom, top, look, reach) return box({ -reach, bottom, -reach }, { reach, top, reach }, look) end

local function picture(world, fields)
  local all = { world = world, width = 16, height = 16, camera = m.beam({ 0, 0.5, 0 }, vec3.down, 0.2) }
  for name, value in pairs(fields or {}) do all[name] = value end
  return m.render(all)
end

-- On the floor about the origin.
local function irradiance(world, fields) return m.mean(picture({ floor, world }, fields)).r * math.pi / DARK end

local function near(got, expected, share)
  assert(math.abs(got - expected) <= (share or 0.02) * expected, ("got %g, expected %g"):format(got, expected))
end

t.test("a sun shines through a slab, of either glass, sharp or slightly rough", function()
  local looks = { book = material.dielectric(1.5), principled = clear(1.5), rough = clear(1.5, { roughness = 0.1 }) }
  local field = sdf { function(p) return math.abs(p.y - 1) - 0.1 end, -2, 2, clear(1.5) }
  near(irradiance { field, light.sun(vec3.up, 1) }, SLAB)
  m.each(looks, function(look)
    for _, angle in ipairs { 0, 0.53 } do
      near(irradiance { slab(1, 1.1, look, 2), light.sun(vec3.up, 1, angle) }, SLAB)
    end
  end)
end)

t.test("glass dims photons by its colour and its depth", function()
  local ink = clear(1, { color = 0.8, absorb = 0.5 })
  near(irradiance { slab(1, 3, ink, 2), light.sun(vec3.up, 1) }, 0.8 * 0.25)
end)

t.test("a lamp or a small shape behind a slab seems nearer", function()
  local at, size, strength = vec3(0, 3, 0), 0.02, 1 / 0.02 ^ 2
  local glow = material.light(strength)
  local lamps = {
    point = light.point(at, 1), ball = sphere(at, size / math.sqrt(math.pi), glow),
    spot = light.spot { position = at, lookat = vec3.zero, color = 1, angle = 60 },
    square = quad(at - vec3(size, 0, size) / 2, { size, 0, 0 }, { 0, 0, size }, glow),
    cube = box(at - vec3(size, 0, size) / 2, at + vec3(size) / 2, glow),
    disk = disk(at, vec3.up, size / math.sqrt(math.pi), glow),
  }
  -- Light that is reflected twice inside comes from farther off.
  local expected = 0.96 ^ 2 * (1 / (2 + 1 / 1.5) ^ 2 + 0.04 ^ 2 / (2 + 3 / 1.5) ^ 2)
  m.each(lamps, function(lamp) near(irradiance { slab(1.5, 2.5, clear(1.5), 4), lamp }, expected) end)
end)

t.test("a small light with a texture gives its photons the colour of their place", function()
  local stripes = material.light(function(p) return p.x > 0 and color(4e3, 0, 1e3) or color(0, 2e3, 1e3) end)
  m.each({
    square = quad({ -0.01, 3, -0.01 }, { 0.04, 0, 0 }, { 0, 0, 0.02 }, stripes),
    ball = sphere({ 0.01, 3, 0 }, 0.02, stripes),
  }, function(lamp)
    local with, bare = picture({ floor, lamp, slab(1, 1.1, clear(1), 2) }, { samples = 64 }), picture { floor, lamp }
    for _, channel in ipairs { "r", "g", "b" } do near(m.mean(with)[channel], m.mean(bare)[channel]) end
    assert(m.reading(with).error * 16 < 0.2 * m.reading(with).mean)
  end)
end)

t.test("a lamp in the middle of a globe shines as a bare one", function()
  local at = vec3(0, 2, 0)
  local globe = { sphere(at, 0.3, clear(1.5)), sphere(at, 0.28, clear(1)) }
  local wide = { camera = m.beam({ 0, 0.5, 0 }, vec3.down, 2) }
  near(irradiance({ globe, light.point(at, 4) }, wide), irradiance(light.point(at, 4), wide))
end)

t.test("a mirror adds the image of a lamp, and `max_depth` counts its ray", function()
  local world = { quad({ 1, 0, -2 }, { 0, 4, 0 }, { 0, 0, 4 }, mirror), light.point({ 0, 2, 0 }, 4) }
  local image_of_lamp = 4 * 2 / 8 ^ 1.5
  near(irradiance(world), 1 + image_of_lamp)
  near(irradiance(world, { max_depth = 3 }), 1 + image_of_lamp)
  near(irradiance(world, { max_depth = 2 }), 1)
  near(irradiance(world, { caustics = false }), 1)
end)

t.test("the sun of a sky's image counts once", function()
  local map, width, height = image(256, 128), 256, 128
  for x = 1, width do map:set(x, 1, 1000) end
  local cap = math.pi * math.sin(math.pi / height) ^ 2
  near(irradiance(slab(1, 1.1, clear(1.5), 2), { background = sky.image(map) }), SLAB * 1000 * cap)
  -- Beside so dark a picture, the rest of the sky is bright too.
  for y = 2, height do
    for x = 1, width do map:set(x, y, 1) end
  end
  local soot = { floor:with(material.lambertian(1e-4)), slab(1, 1.1, clear(1), 2) }
  near(m.mean(picture(soot, { background = sky.image(map) })).r * math.pi / 1e-4, math.pi + 999 * cap, 0.01)
end)

t.test("so does each of several lamps in an image, and a sun in a function", function()
  local map, expected, step = image(256, 128), 0, math.pi / 128
  for x, y in pairs { [10] = 12, [70] = 20, [130] = 16, [200] = 24, [203] = 24 } do
    map:set(x, y, 1e3 * y)
    expected = expected + 1e3 * y * step * (math.sin(y * step) ^ 2 - math.sin((y - 1) * step) ^ 2) / 2
  end
  local toward, radius = vec3(0.3, 1, 0.2):unit(), math.rad(0.4)
  local function sunny(direction) return direction:dot(toward) > math.cos(radius) and 1e4 or 0 end
  m.each({
    image = { sky.image(map), expected }, formula = { sunny, 1e4 * math.pi * math.sin(radius) ^ 2 * toward.y },
  }, function(case)
    local seen = picture({ floor, slab(1, 1.1, clear(1), 2) }, { background = case[1], samples = 64 })
    local reading = m.reading(seen, math.pi / DARK)
    near(reading.mean, case[2])
    assert(reading.error * 16 < 0.15 * reading.mean, "a pixel is off by " .. reading.error * 16 / reading.mean)
  end)
end)

t.test("a small view of an endless sea is even", function()
  local sea = { plane({ 0, 8, 0 }, vec3.up, clear(1.33)), light.sun({ 1, 1, 0 }, 1) }
  local fresnel, seen = 0.0275, picture { floor, sea }
  local reading = m.reading(seen, math.pi / DARK)
  -- Paths do not scale radiance by the square of the index, and photons must agree.
  near(reading.mean, math.sqrt(0.5) * (1 - fresnel) / 1.33 ^ 2 / (1 - DARK * 0.472))
  assert(reading.error * 16 < 0.15 * reading.mean, "a pixel is off by " .. reading.error * 16 / reading.mean)
end)

t.test("a sun shines through a ball that is far above a small, dark view", function()
  -- The ball's focus is 1.5 from its middle and 0.5 from the floor, so the beam is a third as wide there.
  local world = { floor:with(material.lambertian(1e-5)), sphere({ 0, 2, 0 }, 1, clear(1.5)), light.sun(vec3.up, 1, 0) }
  local seen = picture(world, { camera = m.beam({ 0, 0.1, 0 }, vec3.down, 1e-3), samples = 16 })
  near(m.mean(seen).r * math.pi / 1e-5, 0.96 ^ 2 * 3 ^ 2)
end)

t.test("glass that moves shines for its share of the time", function()
  local strip = box({ -3, 1, -1 }, { -1, 1.1, 1 }, clear(1, { color = 0.2 })):move { 4, 0, 0 }
  near(irradiance { strip, light.sun(vec3.up, 1) }, 0.5 + 0.5 * 0.2)
end)

t.test("shapes that move are lit through glass as they are without it", function()
  local grey = material.lambertian(0.5)
  local lamp = { light.point({ 1, 4, 1 }, 20), quad({ 0.4, 2, -2 }, { 0.4, 0, 0 }, { 0, 0, 4 }, m.black) }
  local fields = { camera = m.beam({ 0, 1, 0 }, vec3.down, 1), width = 12, height = 12 }
  m.each({
    ball = sphere({ -1, 0, 0 }, 0.6, grey):move { 2, 0, 0 },
    lift = quad({ -1, -2, -1 }, { 2, 0, 0 }, { 0, 0, 2 }, grey):move { 0, 2.5, 0 },
    top = box(vec3(-0.5), vec3(0.5), grey):spin({ 1, 0, 1 }, 120),
    wheel = group { sphere({ 0.3, 0, 0 }, 0.4, grey):spin(vec3.up, 200) }:rotate(vec3.forward, 30):move { 0, 0, 0.3 },
  }, function(shape)
    local with, bare = picture({ shape, lamp, slab(3, 3.1, clear(1), 4) }, fields), picture({ shape, lamp }, fields)
    near(m.mean(with).r, m.mean(bare).r, 0.03)
    -- The strip's shadow is where it was.
    local gap = 0
    for y = 1, 12 do
      for x = 1, 12 do gap = gap + math.abs(with:get(x, y).r - bare:get(x, y).r) end
    end
    assert(gap / 144 < 0.12 * m.mean(bare).r, "a pixel is off by " .. gap / 144 / m.mean(bare).r)
  end)
end)

t.test("no light gets through a wall of no thickness, even with glass beside it", function()
  -- Half of the view is inside the hut, and half outside.
  local hut, glass = box({ -9, -1, -9 }, { 0, 0.7, 9 }, m.white), clear(1)
  local function pane(x) return quad({ x, -0.1, -8 }, { 0, 0.6, 0 }, { 0, 0, 16 }, glass) end
  for _, lining in ipairs { {}, { pane(-1e-3), pane(1e-3) } } do
    local world = { lining, plane(vec3.zero, vec3.up, m.white), hut, slab(1, 1.1, clear(1.5), 3),
      light.sun({ 0.3, 1, 0 }, 1e3) }
    local seen = picture(world, { camera = camera { { 0, 0.5, 0 }, vec3.zero, vec3.forward, ortho = 2 } })
    assert(m.mean(seen).r > 100)
    local dark = 0
    for y = 1, 16 do
      for x = 1, 16 do dark = dark + (seen:get(x, y).r == 0 and 1 or 0) end
    end
    t.equal(dark, 8 * 16)
  end
end)

t.test("photons bring what paths from the camera find", function()
  local room = {
    plane(vec3.zero, vec3.up, material.principled { color = 0.6, roughness = 0.4 }),
    sphere({ 0, 0.5, 0 }, 0.5, clear(1.5, { absorb = 0.7 })), sphere({ 1, 0.4, 0 }, 0.4, material.metal(0.9, 0.05)),
    box({ -1.2, 0, -0.5 }, { -0.7, 0.6, 0.5 }, material.principled { color = 0.7, roughness = 0 }),
    sphere({ 0, 3, -2 }, 0.1, material.light(400)),
  }
  local fields = { camera = camera { { 0, 1, 1.6 }, { 0, 0, 0.55 }, vfov = 25 }, samples = 1024 }
  local with = m.mean(picture(room, fields)).r
  fields.caustics, fields.samples = false, 8192
  near(with, m.mean(picture(room, fields)).r, 0.03)
end)

t.test("a glint that hardly one path in a frame would find has its light in every frame", function()
  -- A mirror ball sends a sun's light evenly in all directions, so it has the intensity of radius^2 / 4.
  local world = { sphere(vec3.zero, 1, mirror), plane(vec3(0, -2, 0), vec3.up, material.lambertian(0.5)),
    light.sun(vec3(1, 1, 0.3), 1, 0.2) }
  for seed = 1, 4 do
    local shot = m.render { world = world, camera = m.beam({ 0, 5, 0 }, vec3.down, 3), width = 96, height = 96,
      samples = 128, max_depth = 2, seed = seed }
    local sum = 0
    for y = 24, 72 do
      for x = 24, 72 do sum = sum + (math.abs(x - 48) + math.abs(y - 48) < 28 and shot:get(x, y).r or 0) end
    end
    near(sum * (3 / 96) ^ 2, 1 / 4, 0.5)
  end
end)

t.test("`clamp` caps what a path adds after its first rough bounce, and nothing before", function()
  local ground = plane(vec3.zero, vec3.up, material.lambertian(0.5))
  near(m.mean(picture(ground, { background = 8, clamp = 1.5 })).r, 1.5, 1e-5)
  near(m.mean(picture(ground, { background = 8, clamp = 5 })).r, 4, 1e-5)
  near(m.mean(picture(ground:with(mirror), { background = 8, clamp = 1 })).r, 8, 1e-5)
  near(m.mean(picture({ ground, light.sun(vec3.up, 8 * math.pi, 0) }, { clamp = 1 })).r, 4, 1e-5)
  t.raises("clamp", picture, ground, { clamp = -1 })
  t.raises("caustics", picture, ground, { caustics = 1 })
end)

t.test("a light that is partly in glass starts each photon in its own medium", function()
  local pane = slab(1.5, 1.98, material.dielectric { 1.5, absorb = 0.5 }, 1)
  local ball = sphere({ 0, 2, 0 }, 0.15, material.light(100))
  m.each({ shape = ball, glow = volume { ball, density = 0, emit = 1e3 } }, function(lamp)
    local by_paths = irradiance({ pane, lamp }, { caustics = false, samples = 8192 })
    near(irradiance { pane, lamp }, by_paths, 0.06)
  end)
end)

t.finish()
