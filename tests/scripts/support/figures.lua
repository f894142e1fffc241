-- Meshes for tests, as the fields of mesh{}, with their faces counter-clockwise from outside.
local f = {}

-- From -1 to 1 on each axis.
function f.cube()
  local vertices = {}
  for i = 0, 7 do vertices[i + 1] = vec3(i % 2, i // 2 % 2, i // 4) * 2 - 1 end
  local faces = { { 1, 3, 4, 2 }, { 5, 6, 8, 7 }, { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 5, 7, 3 }, { 2, 4, 8, 6 } }
  return { vertices = vertices, faces = faces }
end

-- A profile of {radius, y}, from the bottom up, turned about the y axis.
function f.lathe(profile, sides)
  local vertices, faces = {}, {}
  for ring, at in ipairs(profile) do
    for i = 1, sides do
      local angle, here, next = 2 * math.pi * i / sides, (ring - 1) * sides + i, (ring - 1) * sides + i % sides + 1
      vertices[here] = vec3(at[1] * math.sin(angle), at[2], at[1] * math.cos(angle))
      if ring > 1 then faces[#faces + 1] = { here - sides, next - sides, next, here } end
    end
  end
  return { vertices = vertices, faces = faces }
end

-- Of radius 1, with 2 x rings x rings faces.
function f.ball(rings)
  local profile = {}
  for i = 0, rings do
    profile[i + 1] = { i % rings == 0 and 0 or math.sin(math.pi * i / rings), -math.cos(math.pi * i / rings) }
  end
  return f.lathe(profile, 2 * rings)
end

function f.mesh(figure, fields)
  fields = fields or {}
  fields.vertices, fields.faces = figure.vertices, figure.faces
  return mesh(fields)
end

-- The same surface, but every `step`th face runs the other way.
function f.rewound(figure, step)
  for i = step, #figure.faces, step do
    local a, b, c, d = table.unpack(figure.faces[i])
    figure.faces[i] = { d, c, b, a }
  end
  return figure
end

-- Rodrigues' formula.
function f.turned(p, axis, degrees)
  local unit, angle = vec3(axis):unit(), math.rad(degrees)
  return p * math.cos(angle) + unit:cross(p) * math.sin(angle) + unit * unit:dot(p) * (1 - math.cos(angle))
end

-- A shape that is instanced wherever it is put, because it moves, though by too little to see.
function f.instanced(shape) return group { shape }:move { 1e-20, 0, 0 } end

return f
