-- Writes the models of the tests, and takes their pictures.
local encode = require("gltf_files").encode
local t = require "harness"
local files = {}

-- A pyramid with its faces outward.
files.VERTICES = { { 0, 1, 0 }, { -1, 0, 1 }, { 1, 0, 1 }, { 1, 0, -1 }, { -1, 0, -1 } }
files.FACES = { { 1, 2, 3 }, { 1, 3, 4 }, { 1, 4, 5 }, { 1, 5, 2 }, { 2, 5, 4 }, { 2, 4, 3 } }

-- What `write` makes of each item of a list, joined.
function files.each(list, write)
  local parts = {}
  for i, item in ipairs(list) do parts[i] = write(table.unpack(item)) end
  return table.concat(parts)
end
local each = files.each

local function words(...) return table.concat({ ... }, " ") .. "\n" end

function files.obj(vertices, faces)
  return each(vertices or files.VERTICES, function(...) return words("v", ...) end)
    .. each(faces or files.FACES, function(...) return words("f", ...) end)
end

-- `order` is "<" or ">" for a binary one. Vertices may have three bytes of colour after their place.
function files.ply(order, vertices, faces)
  vertices, faces = vertices or files.VERTICES, faces or files.FACES
  local format = ({ ["<"] = "binary_little_endian", [">"] = "binary_big_endian" })[order] or "ascii"
  local layout, colors = "fff", ""
  if #vertices[1] > 3 then layout, colors = "fffBBB", ("red green blue "):gsub("(%a+) ", "property uchar %1\n") end
  local function vertex(...) return order and string.pack(order .. layout, ...) or words(...) end
  local function face(...)
    local corners = { ... }
    for i, corner in ipairs(corners) do corners[i] = corner - 1 end
    if not order then return words(#corners, table.unpack(corners)) end
    return string.pack(order .. "B" .. ("i4"):rep(#corners), #corners, table.unpack(corners))
  end
  return ("ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float z\n%s"
    .. "element face %d\nproperty list uchar int vertex_indices\nend_header\n")
    :format(format, #vertices, colors, #faces)
    .. each(vertices, vertex) .. each(faces, face)
end

-- Its normals are wrong, as they often are.
function files.stl(is_binary)
  local facets = each(files.FACES, function(a, b, c)
    local corners = { files.VERTICES[a], files.VERTICES[b], files.VERTICES[c] }
    if is_binary then
      return string.pack("<fff", 0, 0, 1) .. each(corners, function(...) return string.pack("<fff", ...) end) .. "\0\0"
    end
    return "facet normal 0 0 1\nouter loop\n" .. each(corners, function(...) return words("vertex", ...) end)
      .. "endloop\nendfacet\n"
  end)
  if is_binary then return string.pack("<c80I4", "solid, but binary", #files.FACES) .. facets end
  return "solid a pyramid\n" .. facets .. "endsolid a pyramid\n"
end

-- The JSON and the buffer of a glTF with one mesh. `spec` has its attributes, such as POSITION, and may
-- have `faces`, a `material`, `nodes` of which the first is the root, `images` as URIs or the bytes of
-- PNGs, a `sampler`, the `uri` of the buffer, its `generator`, and `more` fields for the whole.
-- `moves` are those of a morph target, which has a `weight`.
-- `whole` gives attributes a `component` type with its `layout` for string.pack, and `normalized`.
function files.gltf(spec)
  local buffer, views, accessors, attributes = "", {}, {}, {}
  local function add_view(bytes)
    views[#views + 1] = { buffer = 0, byteOffset = #buffer, byteLength = #bytes }
    buffer = buffer .. bytes .. ("\0"):rep(-#bytes % 4)
    return #views - 1
  end
  local function add_accessor(bytes, component, kind, count)
    accessors[#accessors + 1] = { bufferView = add_view(bytes), componentType = component, type = kind, count = count }
    return #accessors - 1
  end
  for _, name in ipairs { "POSITION", "NORMAL", "COLOR_0", "TEXCOORD_0", "TEXCOORD_1", "WEIGHTS_0" } do
    local list = spec[name] or name == "POSITION" and files.VERTICES
    if list then
      local kind = spec.whole and spec.whole[name] or { component = 5126, layout = ("f"):rep(#list[1]) }
      local bytes = each(list, function(...) return string.pack("<" .. kind.layout, ...) end)
      attributes[name] = add_accessor(bytes, kind.component, "VEC" .. #list[1], #list)
      accessors[#accessors].normalized, views[#views].byteStride = kind.normalized, spec.whole and #bytes // #list
    end
  end
  local root = spec.more or {}
  if spec.WEIGHTS_0 then -- of the nodes 1 and 2, which were at the origin when they were bound
    attributes.JOINTS_0 = add_accessor(("\0\1\0\0"):rep(#spec.WEIGHTS_0), 5121, "VEC4", #spec.WEIGHTS_0)
    local identities = (string.pack("<fffff", 1, 0, 0, 0, 0):rep(3) .. string.pack("<f", 1)):rep(2)
    root.skins = { { joints = { 1, 2 }, inverseBindMatrices = add_accessor(identities, 5126, "MAT4", 2) } }
  end
  local faces = spec.faces or files.FACES
  local corners = each(faces, function(a, b, c) return string.pack("<I4I4I4", a - 1, b - 1, c - 1) end)
  local primitive = { attributes = attributes, indices = add_accessor(corners, 5125, "SCALAR", 3 * #faces) }
  primitive.material, primitive.mode = spec.material and 0, spec.mode
  if spec.moves then
    local bytes = each(spec.moves, function(...) return string.pack("<fff", ...) end)
    primitive.targets = { { POSITION = add_accessor(bytes, 5126, "VEC3", #spec.moves) } }
  end
  root.asset, root.scene, root.scenes = { version = "2.0", generator = spec.generator }, 0, { { nodes = { 0 } } }
  root.nodes, root.meshes = spec.nodes or { { mesh = 0 } }, { { primitives = { primitive } } }
  root.meshes[1].weights = spec.weight and { spec.weight }
  root.materials, root.accessors, root.bufferViews = spec.material and { spec.material }, accessors, views
  if spec.images then root.images, root.textures, root.samplers = {}, {}, { spec.sampler or {} } end
  for i, image in ipairs(spec.images or {}) do
    local is_png = image:find("^\x89PNG")
    root.images[i] = is_png and { bufferView = add_view(image), mimeType = "image/png" } or { uri = image }
    root.textures[i] = { source = i - 1, sampler = 0 }
  end
  root.buffers = { { byteLength = #buffer, uri = spec.uri } }
  return encode(root), buffer
end

function files.glb(spec)
  local text, buffer = files.gltf(spec or {})
  text = text .. (" "):rep(-#text % 4)
  return string.pack("<c4I4I4I4c4", "glTF", 2, 28 + #text + #buffer, #text, "JSON") .. text
    .. string.pack("<I4c4", #buffer, "BIN") .. buffer
end

-- Writes a file, and returns its model.
function files.load(name, bytes, options)
  t.write(name, bytes)
  return model(t.folder .. "/" .. name, options or {})
end

function files.picture(shape)
  local world = { shape, light.sun(vec3(1, 2, 3), 2) }
  local view = camera { lookfrom = vec3(1.3, 2.1, 5), lookat = vec3(0, 0.4, 0), vfov = 35 }
  return render { world = world, camera = view, width = 24, height = 24, samples = 4, output = false }
end

function files.look_alike(got, expected, what)
  local difference = t.difference(files.picture(got), files.picture(expected))
  if difference > 1e-3 then error(("%s: the pictures differ by %g"):format(what or "model", difference), 2) end
end

return files
