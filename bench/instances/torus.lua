-- torus(around, across): a smooth mesh of 2 * around * across triangles, about two units wide.
return function(around, across)
  local function index(i, j) return i % around * across + j % across + 1 end
  local vertices, faces = {}, {}
  for i = 0, around - 1 do
    for j = 0, across - 1 do
      local u, v = 2 * math.pi * i / around, 2 * math.pi * j / across
      local reach = 0.7 + 0.3 * math.cos(v)
      vertices[index(i, j)] = vec3(reach * math.cos(u), 0.3 * math.sin(v), reach * math.sin(u))
      faces[#faces + 1] = { index(i, j), index(i, j + 1), index(i + 1, j + 1) }
      faces[#faces + 1] = { index(i, j), index(i + 1, j + 1), index(i + 1, j) }
    end
  end
  return mesh { vertices = vertices, faces = faces, smooth = true }
end
