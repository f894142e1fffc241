-- The principled material: a row for each kind of surface, with roughness from 0 on the left to 1 on the right.
local rows = {
  { color = "#c8281e" },
  { color = "#f5c56b", metallic = 1 },
  { color = "#1e50b4", metallic = 1, coat = 1 },
  { color = "#d2f5e6", transmission = 1 },
}

local world = { plane(vec3.zero, vec3.up, material.lambertian(texture.checker(1.25, 0.45, 0.25))) }
for row, fields in ipairs(rows) do
  for column = 0, 5 do
    fields.roughness = column / 5
    world[#world + 1] = sphere(vec3(2.5 * (column - 2.5), 1, 3.2 * (row - 2.5)), 1, material.principled(fields))
  end
end

render {
  world = world,
  background = sky.studio(),
  camera = camera { lookfrom = vec3(0, 30, 32), lookat = vec3(0, 0.6, 0.3), vfov = 13.5 },
  width = 900,
  height = 560,
  samples = 256,
}
