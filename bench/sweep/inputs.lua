-- What the rows work on, of any size, drawn from math.random.
local inputs = {}

function inputs.list(count, make)
  local items = {}
  for i = 1, count do items[i] = make(i) end
  return items
end

function inputs.somewhere() return vec3.random(vec3(-5, 0.2, -5), vec3(5, 6, 5)) end

-- A bumpy ring about two units wide, as vertices and about so many triangles.
function inputs.torus(triangles)
  local across, phase = math.ceil(math.sqrt(triangles / 4)), 7 * math.random()
  local around, vertices, faces = 2 * across, {}, {}
  local function index(i, j) return i % around * across + j % across + 1 end
  for i = 0, around - 1 do
    for j = 0, across - 1 do
      local u, v = 2 * math.pi * i / around, 2 * math.pi * j / across
      local girth = 0.3 + 0.03 * math.sin(9 * u + phase) * math.sin(5 * v)
      local reach = 0.7 + girth * math.cos(v)
      vertices[index(i, j)] = vec3(reach * math.cos(u), girth * math.sin(v), reach * math.sin(u))
      faces[#faces + 1] = { index(i, j), index(i, j + 1), index(i + 1, j + 1) }
      faces[#faces + 1] = { index(i, j), index(i + 1, j + 1), index(i + 1, j) }
    end
  end
  return vertices, faces
end

-- A noisy render of about so many pixels.
function inputs.picture(pixels, fields)
  fields = fields or {}
  fields.world = { sphere({ math.random(), 0, -2 }, 0.7):tag(1), plane({ 0, -0.7, 0 }, vec3.up) }
  fields.width, fields.samples = math.floor(math.sqrt(pixels * 16 / 9)), fields.samples or 2
  fields.output = fields.output or false
  return render(fields)
end

function inputs.write(name, ...)
  local file <close> = assert(io.open(name, "wb"))
  for _, part in ipairs { ... } do file:write(type(part) == "table" and table.concat(part) or part) end
  return name
end

local function each(items, make) return inputs.list(#items, function(i) return make(items[i], i) end) end
local function packed(point) return string.pack("<fff", point:unpack()) end

-- Each writes a file of these vertices and triangles, and returns its name. The parts are objects with a material each.
inputs.model_files = {}

function inputs.model_files.obj(vertices, faces, parts)
  inputs.write("a.mtl", inputs.list(parts, function(i) return ("newmtl m%d\nKd %f .5 .5\n"):format(i, i / parts) end))
  return inputs.write("a.obj", "mtllib a.mtl\ns 1\n",
    each(vertices, function(point) return ("v %f %f %f\n"):format(point:unpack()) end),
    each(faces, function(face, i)
      local part = (i - 1) * parts // #faces + 1
      local start = part > (i - 2) * parts // #faces + 1 and ("o part%d\nusemtl m%d\n"):format(part, part) or ""
      return start .. ("f %d %d %d\n"):format(table.unpack(face))
    end))
end

function inputs.model_files.ply(vertices, faces)
  return inputs.write("a.ply", "ply\nformat binary_little_endian 1.0\nelement vertex " .. #vertices,
    "\nproperty float x\nproperty float y\nproperty float z\nelement face " .. #faces,
    "\nproperty list uchar int vertex_indices\nend_header\n", each(vertices, packed),
    each(faces, function(face) return string.pack("<Bi4i4i4", 3, face[1] - 1, face[2] - 1, face[3] - 1) end))
end

function inputs.model_files.stl(vertices, faces)
  return inputs.write("a.stl", ("\0"):rep(80), string.pack("<I4", #faces), each(faces, function(face)
    return packed(vec3.zero) .. table.concat(each(face, function(at) return packed(vertices[at]) end)) .. "\0\0"
  end))
end

function inputs.model_files.gltf(vertices, faces, parts)
  inputs.write("a.bin", each(faces, function(face)
    return table.concat(each(face, function(at) return packed(vertices[at]) end))
  end))
  local corners = #faces // parts * 3
  local function for_parts(make) return inputs.list(parts, function(i) return make(i - 1) end) end
  json.save("a.gltf", {
    asset = { version = "2.0" },
    scene = 0,
    scenes = { { nodes = for_parts(function(i) return i end) } },
    nodes = for_parts(function(i) return { mesh = i } end),
    meshes = for_parts(function(i) return { primitives = { { attributes = { POSITION = i }, material = i } } } end),
    materials = for_parts(function(i) return { pbrMetallicRoughness = { roughnessFactor = i / parts } } end),
    accessors = for_parts(function(i)
      return { bufferView = 0, byteOffset = 12 * corners * i, componentType = 5126, count = corners, type = "VEC3" }
    end),
    bufferViews = { { buffer = 0, byteLength = 36 * #faces } },
    buffers = { { uri = "a.bin", byteLength = 36 * #faces } },
  })
  return "a.gltf"
end

return inputs
