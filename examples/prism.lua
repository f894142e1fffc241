-- A prism splits a sunbeam, and a diamond sparkles beside it.
local function glass(ior, dispersion)
  return material.principled { color = 1, transmission = 1, roughness = 0, ior = ior, dispersion = dispersion }
end

-- A solid from rings of { radius, height, turn }, each with this many corners.
local function gem(corners, rings, paint)
  local vertices, faces = {}, {}
  local function at(ring, corner) return (ring - 1) * corners + corner % corners + 1 end
  for r, ring in ipairs(rings) do
    for c = 0, corners - 1 do
      local angle = 2 * math.pi * (c + ring[3]) / corners
      vertices[at(r, c)] = vec3(ring[1] * math.sin(angle), ring[2], ring[1] * math.cos(angle))
      if r > 1 then
        faces[#faces + 1] = { at(r - 1, c), at(r - 1, c + 1), at(r, c) }
        faces[#faces + 1] = { at(r - 1, c + 1), at(r, c + 1), at(r, c) }
      end
    end
  end
  return mesh(vertices, faces, paint)
end

local prism = gem(3, { { 0, 0, 0 }, { 0.6, 0, 0 }, { 0.6, 1.3, 0 }, { 0, 1.3, 0 } }, glass(1.62, 1.5))
local diamond = gem(8, {
  { 0, 0, 0 }, { 0.46, 0.4, 0 }, { 0.5, 0.43, 0.5 }, { 0.42, 0.52, 1 }, { 0.28, 0.6, 1.5 }, { 0, 0.6, 1.5 },
}, glass(2.42, 0.36))
local dark = material.lambertian(0.02)

render {
  world = {
    plane(vec3.zero, vec3.up, material.lambertian(0.3)),
    prism:rotate(vec3.up, 24),
    diamond:rotate(vec3(1, 0, -0.4), 41):scale(1.4):translate(vec3(1.9, 0, 1.3)),
    box(vec3(-5.1, 0, -9), vec3(-5, 6, -0.05), dark), -- a wall with a slit
    box(vec3(-5.1, 0, 0.05), vec3(-5, 6, 9), dark),
    light.sun { direction = vec3(-1, 0.25, 0), color = 60 },
  },
  background = sky.studio { strength = 0.2, backdrop = 0.02 },
  camera = camera { lookfrom = vec3(1.5, 4, 6.5), lookat = vec3(1, 0.2, 0), vfov = 28 },
  width = 800, height = 450, samples = 256, tonemap = "neutral",
}
