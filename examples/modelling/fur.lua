-- A ball with 100,000 hairs, each a curve that tapers, curls and droops.
local coat = material.principled { 1, roughness = 0.4, specular = 0.4 }
local function curl(p) return vec3(noise.fbm(p, 1), noise.fbm(p + 7, 1), noise.fbm(p - 7, 1)) end

local function hair(root)
  local paint = color("#ff9838"):lerp("#fff4e4", ease.smooth(0.5 + 5 * noise.fbm(root * 1.6, 2)))
  local path, radii, colors, p, way = {}, {}, {}, root, root + 0.2 * vec3.random_unit()
  local step = 0.04 + 0.025 * math.random()
  for i = 1, 8 do
    path[i], radii[i], colors[i] = p, 0.0003 * (9 - i), paint * (0.7 + 0.3 * i / 8)
    way = (way + 0.55 * curl(p * 4) + 0.13 * vec3.down):unit()
    p = p + step * way
  end
  return curve { path, radii, coat, colors = colors }
end

local ball = { sphere(vec3.zero, 1, material.lambertian "#c07838") }
for _ = 1, 100000 do ball[#ball + 1] = hair(vec3.random_unit()) end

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
