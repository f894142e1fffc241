-- Skies from images and functions against closed forms, and the skies that are built in.
local t = require "harness"
local m = require "measure"

local function filled(width, height, value)
  local picture = image(width, height)
  for y = 1, height do
    for x = 1, width do picture:set(x, y, value) end
  end
  return picture
end

-- The integral of the unit direction over a pixel: dotted with a normal, it gives the irradiance.
local function flux_of_pixel(picture, x, y)
  local left, right = 2 * math.pi * ((x - 1) / picture.width - 0.5), 2 * math.pi * (x / picture.width - 0.5)
  local top, bottom = math.pi * (y - 1) / picture.height, math.pi * y / picture.height
  local level = (bottom - top) / 2 - (math.sin(2 * bottom) - math.sin(2 * top)) / 4
  local up = (right - left) * (math.sin(bottom) ^ 2 - math.sin(top) ^ 2) / 2
  return vec3(level * (math.cos(left) - math.cos(right)), up, level * (math.sin(left) - math.sin(right)))
end

-- Every pixel of a white plane that faces `normal` must show this irradiance, at 64 samples.
local function lights_each_pixel(background, normal, expected, tolerance, lamp)
  local world, view = { plane(vec3.zero, normal, m.white), lamp or false }, m.beam(normal, -normal)
  local picture = m.render { world = world, camera = view, background = background, samples = 64 }
  for i = 0, 63 do t.near(math.pi * picture:get(i % 8 + 1, i // 8 + 1).r / expected, 1, tolerance * math.sqrt(3)) end
end

local function panorama(background, width)
  local view = camera { panorama = true }
  return m.render { camera = view, background = background, width = width, height = width // 2, antialias = false }
end

local function sun_in(direction, degrees, radiance, rest)
  local rim = math.cos(math.rad(degrees / 2))
  return function(d) return d:dot(direction) > rim and radiance or rest end
end

t.test("a one-pixel sun gives its irradiance within 2% at 64 samples, wherever it is", function()
  local places = { high = { 90, 30 }, zenith = { 7, 1 }, nadir = { 200, 128 }, left = { 1, 50 }, right = { 256, 64 } }
  m.each(places, function(place)
    local picture = filled(256, 128, 0.2)
    local flux = flux_of_pixel(picture, place[1], place[2])
    local radiance, normal = 3 / flux:length(), (flux:unit() + vec3(0.3, 0.2, 0.4)):unit()
    picture:set(place[1], place[2], radiance + 0.2)
    local expected = radiance * flux:dot(normal) + 0.2 * math.pi
    lights_each_pixel(sky.image(picture), normal, expected, 0.02)
    local turned = vec3(normal.z, normal.y, -normal.x)
    local background = sky.image(picture, { rotate = 90, strength = 2 })
    lights_each_pixel(background, turned, 2 * expected + 4, 0.02, light.point(turned * 2, 16))
  end)
end)

t.test("a panorama of an image sky is that image, and the camera may see a backdrop instead", function()
  local picture = image(16, 8)
  for i = 0, 127 do picture:set(i % 16 + 1, i // 16 + 1, vec3.random()) end
  picture:save(t.folder .. "/map.pfm")
  t.near(t.difference(panorama(sky.image { t.folder .. "/map.pfm" }, 16), picture), 0, 1e-4)
  local backed = sky.image { image = filled(4, 2, 3), backdrop = 0.25 }
  t.near(panorama(backed, 4):get(1, 1), 0.25)
  m.agrees(m.radiance(sphere(vec3.zero, 1, material.metal(1)), { 0, 0, 3 }, vec3.forward, { background = backed }), 3)
end)

t.test("a file that has changed is read again", function()
  for _, value in ipairs { 1, 2 } do
    filled(2, 1, value):save(t.folder .. "/map.pfm")
    t.near(panorama(sky.image(t.folder .. "/map.pfm"), 4):get(1, 1), value, 1e-5)
  end
end)

t.test("infinite, NaN and negative pixels are harmless", function()
  local values, bad = {}, { [300] = 1 / 0, [3000] = -1e9, [6001] = 0 / 0 }
  for i = 1, 3 * 64 * 32 do values[i] = string.pack("<f", bad[i] or 1) end
  t.write("map.pfm", "PF\n64 32\n-1\n" .. table.concat(values))
  m.agrees(m.irradiance({}, { background = sky.image(t.folder .. "/map.pfm") }), math.pi)
end)

t.test("a sun drawn by a function is aimed at, down to the size of the real one", function()
  local direction = vec3(1, 2, -1):unit()
  for degrees, tolerance in pairs { [0.53] = 0.12, [6] = 0.06 } do
    local radiance = 3 / (math.pi * math.sin(math.rad(degrees / 2)) ^ 2)
    local background, expected = sun_in(direction, degrees, radiance + 0.1, 0.1), 3 * direction.y + 0.1 * math.pi
    lights_each_pixel(background, vec3.up, expected, tolerance)
    m.agrees(m.irradiance({}, { background = background }), expected)
  end
end)

t.test("light that a function's table misses still counts", function()
  local sun = sun_in(vec3.up, 20, 100, 0)
  local function striped(d) return sun(d) + ((math.acos(d.y) * 512 / math.pi + 0.25) % 1 < 0.5 and 2 or 0) end
  m.agrees(m.irradiance({}, { background = striped }), math.pi * (100 * math.sin(math.rad(10)) ^ 2 + 1))
end)

t.test("a sky's sun lights fog, glossy metal and what is behind glass as a lamp does", function()
  local direction, degrees = vec3(0.5, 1, -0.5):unit(), 30
  local background = sun_in(direction, degrees, 1 / (math.pi * math.sin(math.rad(degrees / 2)) ^ 2), 0)
  local photographed = sky.image(m.render {
    camera = camera { panorama = true },
    background = background,
    width = 256,
    height = 128,
    samples = 16,
  })
  m.each({
    fog = volume { sphere(vec3.zero, 1), density = 1.5, anisotropy = 0.4 },
    metal = plane(vec3.zero, vec3.up, material.metal(0.9, 0.6)),
    glass = { plane(vec3.zero, vec3.up, m.white), box({ -9, 0.2, -9 }, { 9, 0.4, 9 }, material.dielectric()) },
  }, function(world)
    local from = vec3(0, 2, 1)
    local lamp = m.radiance({ world, light.sun(direction, 1, degrees) }, from, -from, { samples = 4096 })
    for _, kind in ipairs { background, photographed } do
      local reading = m.radiance(world, from, -from, { background = kind, samples = 4096 })
      m.agrees({ mean = reading.mean, error = reading.error + lamp.error }, lamp.mean)
    end
  end)
end)

t.test("a studio shows a plain backdrop all round, and exposes white as white", function()
  local plain = panorama(sky.studio { backdrop = "#8090a0" }, 16)
  t.near(t.difference(plain, filled(16, 8, color "#8090a0")), 0)
  local white = m.irradiance({}, { background = sky.studio() }).mean / math.pi
  assert(white > 0.8 and white < 1.3, white)
  local bare, turned = panorama(sky.studio { backdrop = false }, 16), sky.studio { backdrop = false, rotate = -90 }
  for x = 1, 12 do t.near(panorama(turned, 16):get(x + 4, 3), bare:get(x, 3), 1e-3) end
end)

t.test("daylight is well exposed from noon to sunset, when its sun is redder and its zenith still blue", function()
  local redness = 0
  for _, elevation in ipairs { 90, 40, 10, 2 } do
    local sun = vec3(0, math.sin(math.rad(elevation)), math.cos(math.rad(elevation)))
    local background = sky.daylight { elevation = elevation, azimuth = 0 }
    local world, view = plane(vec3.zero, sun, m.white), m.beam(sun, -sun)
    local card = m.render { world = world, camera = view, background = background }
    local lit, high = card:get(1, 1), panorama(background, 8):get(4, 1)
    assert(lit.g > 0.4 and lit.g < 1.3 and lit.r / lit.b > redness and high.b > high.r, elevation)
    redness = lit.r / lit.b
  end
  local by_angles = sky.daylight { elevation = 45, azimuth = 0 }
  t.near(t.difference(panorama(sky.daylight { 0, 1, 1 }, 8), panorama(by_angles, 8)), 0)
end)

t.test("mistakes name their field", function()
  t.raises("sky.image: 'strength' must be", sky.image, image(2, 1), { strength = -1 })
  t.raises("did you mean 'rotate'?", sky.image, image(2, 1), { rotat = 1 })
  t.raises("missing.hdr", sky.image, "missing.hdr")
  t.raises("not made from an image", sky.image, sky.gradient())
  t.raises("sky.studio: 'backdrop' must be", sky.studio, { backdrop = true })
  t.raises("sky.daylight: 'haze' must be from 0 to 1", sky.daylight, { haze = 2 })
  t.raises("not both", sky.daylight, { direction = vec3.up, azimuth = 3 })
end)

t.finish()
