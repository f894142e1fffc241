-- sky.daylight{}: the sun, and its light scattered once by air and haze, with a plain guess at the rest.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)
local vec3 = rt.vec3

local OWNER = "sky.daylight"

-- Optical depths straight up, for red, green and blue. Ozone only absorbs, and keeps the zenith blue at dusk.
local AIR, HAZE, OZONE = vec3(0.04, 0.1, 0.25), vec3(0.45, 0.5, 0.57), vec3(0.016, 0.018, 0.002)
local HAZE_ANISOTROPY = 0.7

-- Added to the phase functions, for light that comes up from the ground or is scattered again.
local AGAIN_BY_AIR, AGAIN_BY_HAZE = 0.24, 0.09

---@param depth Vec3
---@return Vec3 share The light that gets through, of each colour.
local function through(depth) return vec3(math.exp(-depth.x), math.exp(-depth.y), math.exp(-depth.z)) end

---How many times more air a ray meets than one that goes straight up: Rozenberg's formula.
---@param sine number Of its elevation.
---@return number
local function air_mass(sine) return 1 / (sine + 0.025 * math.exp(-11 * sine)) end

---@param c Vec3
---@return number
local function luminance(c) return c:dot(vec3(0.2126, 0.7152, 0.0722)) end

---For a sun whose irradiance above the air is 1. Below the horizon, it gives the horizon's colour.
---@param sun Vec3
---@param haze Vec3 Its optical depth.
---@return fun(direction: Vec3): Vec3
local function scattered_light(sun, haze)
  local depth, sun_mass, g = AIR + haze, air_mass(math.max(sun.y, 0)), HAZE_ANISOTROPY
  return function(direction)
    local height, cosine = math.max(direction.y, 0), direction:dot(sun)
    local by_air = 3 / (16 * math.pi) * (1 + cosine * cosine) + AGAIN_BY_AIR
    local by_haze = (1 - g * g) / (4 * math.pi * (1 + g * g - 2 * g * cosine) ^ 1.5) + AGAIN_BY_HAZE
    -- Light from overhead was scattered high up, where the sun had come through less air and hardly any haze.
    local low = math.exp(-5 * height)
    local overhead = AIR * (0.08 + 0.3 * low) + haze * (0.04 + 0.08 * low) + OZONE * (1 - 0.7 * low)
    local sunlight = through(overhead * sun_mass)
    return (AIR * by_air + haze * by_haze) / depth * (1 - through(depth * air_mass(height))) * sunlight
  end
end

---@param radiance fun(direction: Vec3): Vec3
---@return Vec3 irradiance On level ground.
local function irradiance_under(radiance)
  local sum, count = vec3(0), 200
  for i = 1, count do
    sum = sum + radiance(support.bearing(137.508 * i, math.deg(math.asin(math.sqrt((i - 0.5) / count)))))
  end
  return sum * math.pi / count
end

---@param fields table<string, any>
---@return Vec3 direction Unit.
local function read_sun(fields)
  if fields.direction == nil then
    local elevation = support.number(OWNER, "elevation", fields.elevation or 40)
    support.check(OWNER, "elevation", elevation, math.abs(elevation) <= 90, "from -90 to 90")
    return support.bearing(support.number(OWNER, "azimuth", fields.azimuth or -50), elevation)
  end
  if fields.elevation or fields.azimuth then
    support.fail(OWNER, "give 'direction', or 'elevation' and 'azimuth', not both")
  end
  return support.direction(OWNER, "direction", fields.direction)
end

function rt.sky.daylight(...)
  local names = { "direction", "elevation", "azimuth", "haze", "ground", "strength", "backdrop" }
  local fields = support.read_with_options(OWNER, 1, names, ...)
  local sun, ground = read_sun(fields), support.color(OWNER, "ground", fields.ground or 0.25)
  support.check(OWNER, "ground", fields.ground, ground:max(vec3.zero):min(vec3.one) == ground, "a color from 0 to 1")
  local haze = support.number(OWNER, "haze", fields.haze or 0.1)
  support.check(OWNER, "haze", haze, haze >= 0 and haze <= 1, "from 0 to 1")
  local strength = support.size(OWNER, "strength", fields.strength or 1)

  local above, height = scattered_light(sun, HAZE * haze), math.max(sun.y, 0)
  local risen = rt.ease.smooth(0.5 + sun.y / math.rad(0.53))
  local direct = through((AIR + OZONE + HAZE * haze * (0.3 + 0.7 * height)) * air_mass(height) * (0.5 + 0.5 * height))
  local diffuse = irradiance_under(above)
  -- As a camera would, it makes up for most of the light that goes as the sun sinks, but not for nightfall.
  local metered = luminance(direct * 0.85 + diffuse * 0.7) + 0.08
  local gain = strength * math.pi * math.exp(25 * math.min(sun.y, 0)) / metered
  local land = ground * (direct * height + diffuse) / math.pi

  local function radiance(direction)
    return gain * land:lerp(above(direction), math.exp(40 * math.min(direction.y, 0)))
  end
  local lamp = risen > 0 and rt.light.sun(sun, direct * gain * risen)
  return support.compose_sky(OWNER, radiance, fields.backdrop or false, lamp)
end
