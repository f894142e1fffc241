-- A ball with 60,000 hairs, each a curve that tapers, curls and droops.
local coat = material.principled { 1, roughness = 0.4, specular = 0.4 }
local GINGER, CREAM = color "#ff9838", color "#fff4e4"
local RADII = { 0.003, 0.0028, 0.0024, 0.0018, 0.0011, 0.0004 }

local function hair(root)
  local paint = GINGER:lerp(CREAM, ease.smooth(0.5 + 5 * noise.fbm(root * 1.6, 2)))
  local curl = vec3(noise.fbm(root * 4, 1), noise.fbm(root * 4 + 7, 1) - 0.25, noise.fbm(root * 4 - 7, 1))
  local way, length = root + 0.2 * vec3.random_unit(), 0.25 + 0.15 * math.random()
  local function point(i)
    local s = (i - 1) / (#RADII - 1)
    return root + (way + curl * (1.2 * s)) * (length * s)
  end
  return curve { point, RADII, coat, count = #RADII, colors = function() return paint end }
end

local ball = { sphere(vec3.zero, 1, material.lambertian "#c07838") }
for _ = 1, 60000 do ball[#ball + 1] = hair(vec3.random_unit()) end

render {
  world = {
    group(ball):translate(vec3(0, 1.25, 0)),
    plane(vec3.zero, vec3.up, material.lambertian "#58808c"),
    light.sun { direction = vec3(-2, 3, 2), color = 2.4, angle = 15 },
  },
  camera = camera { lookfrom = vec3(0, 4, 8), lookat = vec3(0, 1.1, 0), vfov = 23 },
  background = color(0.55, 0.6, 0.7),
  width = 900, height = 600, samples = 128, tonemap = "neutral",
}
