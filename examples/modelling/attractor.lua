-- The Aizawa attractor: one curve of 120,000 points, coloured by its speed.
local function flow(p)
  local x, y, z = p:unpack()
  return vec3((z - 0.7) * x - 3.5 * y, 3.5 * x + (z - 0.7) * y,
    0.6 + 0.95 * z - z ^ 3 / 3 - (x * x + y * y) * (1 + 0.25 * z) + 0.1 * z * x ^ 3)
end

local path, colors, p = {}, {}, vec3(0.1, 0, 0)
for i = 1, 120000 do
  p = p + 0.005 * flow(p + 0.0025 * flow(p))
  path[i], colors[i] = p, color.map("magma", 0.3 + flow(p):length() / 8)
end

local wire = curve { path, 0.007, material.principled { 1, roughness = 0.3 }, colors = colors }
  :rotate(vec3.right, -70):fit { size = 2 }

render {
  world = {
    wire,
    plane(vec3.zero, vec3.up, material.principled { "#20222b", roughness = 0.35 }),
    light.area { position = vec3(-3, 5, 3), lookat = vec3.up, size = 2, color = 110 },
    light.area { position = vec3(4, 2, -2), lookat = vec3.up, size = 1.5, color = color(14, 20, 34) },
  },
  camera = camera { lookfrom = vec3(0, 2.3, 6), lookat = vec3(0, 0.8, 0), vfov = 22 },
  background = color(0.05, 0.055, 0.08),
  width = 900, height = 600, samples = 128, tonemap = "neutral",
}
