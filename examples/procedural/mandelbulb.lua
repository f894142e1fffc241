-- The Mandelbulb: the points that stay near when they are raised to a power, and added to, again and again.
-- Give it another power: rtlua examples/procedural/mandelbulb.lua 5
local POWER = tonumber(arg[1]) or 8

-- Returns an estimate of the distance to the set, and how close to the origin the point came on its way.
local function orbit(p)
  local z, radius, slope, closest = p, p:length(), 1, 2
  for _ = 1, 4 do
    if radius > 2 then break end
    local down, around = POWER * math.atan(math.sqrt(z.x ^ 2 + z.z ^ 2), z.y), POWER * math.atan(z.x, z.z)
    local growth = radius ^ (POWER - 1)
    slope = POWER * growth * slope + 1
    z = p + growth * radius * vec3(math.sin(down) * math.sin(around), math.cos(down), math.sin(down) * math.cos(around))
    radius = z:length()
    closest = math.min(closest, radius)
  end
  return 0.5 * math.log(radius) * radius / slope, closest
end

local shades = { color "#14284a", color "#1f6a8c", color "#c8502a", color "#f0a848", color "#faf0dc" }

local function paint(p)
  local _, closest = orbit(p)
  local place = ease.linear((closest - 0.6) / 0.5) * 3.999
  return shades[math.floor(place) + 1]:lerp(shades[math.floor(place) + 2], place % 1)
end

local bulb = sdf {
  distance = function(p) return orbit(p) - 0.0005 end,
  low = vec3(-1.3),
  high = vec3(1.3),
  material = material.lambertian(paint),
}

render {
  world = {
    bulb,
    light.sun { direction = vec3(-1, 1, 0.6), color = color(1, 0.9, 0.75) * 3.6, angle = 6 },
    light.sun { direction = vec3(1, 0.1, -0.7), color = color(0.4, 0.65, 1) * 3, angle = 15 },
  },
  camera = camera { lookfrom = vec3(1.4, 3.2, 3.6), lookat = vec3.zero, vfov = 28 },
  background = function(direction) return color("#0c101a"):lerp("#8fa8cc", ease.smooth(direction.y + 0.6)) end,
  width = 800,
  height = 800,
  samples = 32,
  max_depth = 4,
}
