-- Writes any glTF from a table that is its JSON, with the data in place of the numbers of accessors and views.
local gltf = {}

local TYPES = { "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4" }
local COMPONENTS = { b = 5120, B = 5121, h = 5122, H = 5123, I4 = 5125, f = 5126 }

gltf.NULL = setmetatable({}, { __tostring = function() return "null" end })

function gltf.encode(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" or value == gltf.NULL then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (value[1] and "" or gltf.encode(key) .. ":") .. gltf.encode(item)
  end
  return (value[1] and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

function gltf.view(bytes, fields) return { is_view = true, bytes = bytes, fields = fields or {} } end
function gltf.accessor(fields) return { is_accessor = true, fields = fields } end

-- An accessor of these numbers or lists of numbers. `layout` is one component's, for string.pack.
function gltf.data(rows, layout, normalized)
  local bytes, width = {}, type(rows[1]) == "table" and #rows[1] or 1
  layout = layout or "f"
  for i, row in ipairs(rows) do
    bytes[i] = string.pack("<" .. layout:rep(width), table.unpack(width > 1 and row or { row }))
  end
  return gltf.accessor {
    bufferView = gltf.view(table.concat(bytes)), componentType = COMPONENTS[layout], type = TYPES[width],
    count = #rows, normalized = normalized,
  }
end

function gltf.times(count, row)
  local rows = {}
  for i = 1, count do rows[i] = row end
  return rows
end

-- A primitive: the square from -1 to 1 in x and y, which faces +z. `more` has attributes, in capitals, and fields.
function gltf.square(more)
  local primitive = {
    attributes = {
      POSITION = gltf.data { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } },
      TEXCOORD_0 = gltf.data { { 0, 1 }, { 1, 1 }, { 1, 0 }, { 0, 0 } },
    },
    indices = gltf.data({ 0, 1, 2, 0, 2, 3 }, "B"),
  }
  for key, value in pairs(more or {}) do
    (key:find("^%u") and primitive.attributes or primitive)[key] = value or nil
  end
  return primitive
end

-- The JSON and the buffer. Without nodes, the first mesh has one.
function gltf.parts(document)
  local buffer, views, accessors = "", {}, {}
  local function resolve(value)
    if type(value) ~= "table" or value == gltf.NULL then return value end
    local copy = {}
    for key, item in pairs(value.fields or value) do copy[key] = resolve(item) end
    if value.is_view then
      local place = copy.extensions and copy.extensions.EXT_meshopt_compression or copy
      place.buffer, place.byteOffset, place.byteLength = 0, #buffer, #value.bytes
      buffer = buffer .. value.bytes .. ("\0"):rep(-#value.bytes % 4)
    end
    local list = value.is_view and views or value.is_accessor and accessors
    if list then list[#list + 1] = copy end
    return list and #list - 1 or copy
  end
  local root = resolve(document)
  root.asset, root.nodes = root.asset or { version = "2.0" }, root.nodes or { { mesh = 0 } }
  root.accessors, root.bufferViews, root.buffers = accessors, views, { { byteLength = #buffer } }
  return gltf.encode(root), buffer
end

function gltf.glb(document)
  local text, buffer = gltf.parts(document)
  text = text .. (" "):rep(-#text % 4)
  return string.pack("<c4I4I4I4c4", "glTF", 2, 28 + #text + #buffer, #text, "JSON") .. text
    .. string.pack("<I4c4", #buffer, "BIN") .. buffer
end

return gltf
