-- The principled material: a row for each kind of surface, in which one field grows from left to right.
local rows = {
  { "roughness", 0, 1, { color = "#c8281e" } },
  { "roughness", 0, 1, { color = "#f5c56b", metallic = 1 } },
  { "roughness", 0, 1, { color = "#1e50b4", metallic = 1, coat = 1 } },
  { "roughness", 0, 1, { color = "#d2f5e6", transmission = 1 } },
  { "specular", 0, 1, { color = "#14181e", roughness = 0.2, specular_color = color(1, 3, 5) } },

  { "anisotropy", 0, 1, { color = 0.8, metallic = 1, roughness = 0.2 } },
  { "sheen_roughness", 0.15, 0.9, { color = "#46081e", specular = 0, sheen = "#ff8ca0" } },
  { "iridescence_thickness", 150, 400, { color = 0.05, roughness = 0.15, iridescence = 1, iridescence_ior = 2.4 } },
  { "subsurface", 0, 1, { color = "#64c88c", roughness = 0.2 } },
  { "dispersion", 0, 5, { color = 1, transmission = 1, roughness = 0, ior = 1.8 } },
}

-- Two blocks of five rows.
local world = { plane(vec3.zero, vec3.up, material.lambertian(texture.checker(1.25, 0.45, 0.25))) }
for i, row in ipairs(rows) do
  local name, least, most, fields = table.unpack(row)
  local left, z = i <= 5 and -11.9 or 1.9, 3.2 * ((i - 1) % 5 - 2)
  for column = 0, 4 do
    fields[name] = least + (most - least) * column / 4
    world[#world + 1] = sphere(vec3(left + 2.5 * column, 1, z), 1, material.principled(fields))
  end
end

render {
  world = world,
  background = sky.studio(),
  camera = camera { lookfrom = vec3(0, 60, 64), lookat = vec3(0, 0.7, 0), vfov = 8.5 },
  width = 1200,
  height = 540,
  samples = 256,
}
