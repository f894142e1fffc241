-- Writes robot.gltf, a toy with named parts, three variants and a walk, and returns its path.
local buffer, size, views, accessors = {}, 0, {}, {}

local function accessor(kind, numbers)
  local width = ({ SCALAR = 1, VEC3 = 3, VEC4 = 4 })[kind]
  local low, high = {}, {}
  for i, number in ipairs(numbers) do
    local bytes, axis = string.pack("<f", number), (i - 1) % width + 1
    local stored = string.unpack("<f", bytes)
    low[axis], high[axis] = math.min(low[axis] or stored, stored), math.max(high[axis] or stored, stored)
    buffer[#buffer + 1] = bytes
  end
  views[#views + 1] = { buffer = 0, byteOffset = size, byteLength = 4 * #numbers }
  accessors[#accessors + 1] = {
    bufferView = #views - 1, componentType = 5126, type = kind, count = #numbers // width, min = low, max = high,
  }
  size = size + 4 * #numbers
  return #accessors - 1
end

local function append(list, ...)
  for _, item in ipairs { ... } do list[#list + 1] = item end
end

-- A ball of this radius, cut into eighths that are moved apart to fill a box.
local function rounded_box(center, half, radius)
  local STEPS, points, normals = 6, {}, {}
  local function corner(ring, column)
    local up = (ring - ring // (STEPS + 1)) / STEPS * math.pi / 2 - math.pi / 2
    local quarter = column // (STEPS + 1)
    local around = (column - quarter) / STEPS * math.pi / 2
    local normal = vec3(math.cos(up) * math.sin(around), math.sin(up), math.cos(up) * math.cos(around))
    local side = vec3(quarter % 4 < 2 and 1 or -1, ring > STEPS and 1 or -1, (quarter + 1) % 4 < 2 and 1 or -1)
    local core = half - vec3(radius)
    append(points, (center + side * core + normal * radius):unpack())
    append(normals, normal:unpack())
  end
  local function quad(...)
    local corners = { ... }
    for _, i in ipairs { 1, 2, 3, 1, 3, 4 } do corner(table.unpack(corners[i])) end
  end
  local top, step = 2 * STEPS + 1, STEPS + 1
  for ring = 0, top - 1 do
    for column = 0, 4 * step - 1 do
      quad({ ring, column }, { ring, column + 1 }, { ring + 1, column + 1 }, { ring + 1, column })
    end
  end
  quad({ top, 0 }, { top, step }, { top, 2 * step }, { top, 3 * step })
  quad({ 0, 3 * step }, { 0, 2 * step }, { 0, step }, { 0, 0 })
  return { POSITION = accessor("VEC3", points), NORMAL = accessor("VEC3", normals) }
end

local function finish(name, tint, metallic, roughness, more)
  local r, g, b = color(tint):unpack()
  local fields = more or {}
  fields.name = name
  fields.pbrMetallicRoughness =
    { baseColorFactor = { r, g, b, 1 }, metallicFactor = metallic, roughnessFactor = roughness }
  return fields
end

local function varnished() return { extensions = { KHR_materials_clearcoat = { clearcoatFactor = 1 } } } end

local SHELL, STEEL, RUBBER, VISOR, LAMP = 0, 1, 2, 3, 4
local materials = {
  finish("Shell", "#e8502a", 0, 0.4, varnished()), finish("Steel", 0.8, 1, 0.3), finish("Rubber", 0.03, 0, 0.6),
  finish("Visor", 0.01, 0, 0.05), finish("Lamp", 0, 0, 0.5, { emissiveFactor = { 0.3, 0.9, 1 } }),
  finish("Shell", "#2a8c9c", 0.8, 0.35, varnished()),
  finish("Shell", "#f0c070", 1, 0.25),
}
local by_variant = { KHR_materials_variants = { mappings = {
  { material = 0, variants = { 0 } }, { material = 5, variants = { 1 } }, { material = 6, variants = { 2 } },
} } }

local meshes, nodes, channels, samplers = {}, {}, {}, {}

-- Returns the node's number. It turns about `joint`, which is in its parent.
local function part(name, parent, joint, center, half, radius, paint)
  local primitive = { attributes = rounded_box(center, half, radius), material = paint }
  primitive.extensions = paint == SHELL and by_variant or nil
  meshes[#meshes + 1] = { primitives = { primitive } }
  nodes[#nodes + 1] = { name = name, mesh = #meshes - 1, translation = { joint:unpack() } }
  if parent then
    nodes[parent + 1].children = nodes[parent + 1].children or {}
    append(nodes[parent + 1].children, #nodes - 1)
  end
  return #nodes - 1
end

-- `value` gives the numbers at each angle of the stride, which takes a second.
local function key(node, path, kind, value)
  local times, values = {}, {}
  for i = 0, 24 do
    append(times, i / 24)
    append(values, value(2 * math.pi * i / 24))
  end
  samplers[#samplers + 1] = { input = accessor("SCALAR", times), output = accessor(kind, values) }
  channels[#channels + 1] = { sampler = #samplers - 1, target = { node = node, path = path } }
end

local function swing(node, angle)
  key(node, "rotation", "VEC4", function(a) return math.sin(angle(a) / 2), 0, 0, math.cos(angle(a) / 2) end)
end

local body = part("Body", nil, vec3(0, 0.86, 0), vec3(0, 0.32, 0), vec3(0.36, 0.36, 0.26), 0.16, SHELL)
key(body, "translation", "VEC3", function(a) return 0, 0.86 - 0.05 * math.sin(a) ^ 2, 0 end)
part("Badge", body, vec3(0, 0.4, 0.25), vec3.zero, vec3(0.12, 0.06, 0.03), 0.03, STEEL)
part("Neck", body, vec3(0, 0.7, 0), vec3.zero, vec3(0.1), 0.1, RUBBER)
local head = part("Head", body, vec3(0, 0.76, 0), vec3(0, 0.26, 0), vec3(0.4, 0.26, 0.3), 0.18, SHELL)
part("Face", head, vec3(0, 0.26, 0.21), vec3.zero, vec3(0.3, 0.16, 0.12), 0.12, VISOR)
for side, label in pairs { [1] = "Left ", [-1] = "Right " } do
  part(label .. "eye", head, vec3(0.12 * side, 0.27, 0.315), vec3.zero, vec3(0.03, 0.05, 0.03), 0.03, LAMP)
  part(label .. "ear", head, vec3(0.4 * side, 0.26, 0), vec3.zero, vec3(0.06, 0.1, 0.1), 0.06, STEEL)
  local arm = part(label .. "arm", body, vec3(0.46 * side, 0.54, 0), vec3(0, -0.2, 0), vec3(0.08, 0.28, 0.08), 0.08,
    STEEL)
  part(label .. "hand", arm, vec3(0, -0.52, 0), vec3.zero, vec3(0.11), 0.1, RUBBER)
  local thigh =
    part(label .. "thigh", body, vec3(0.18 * side, 0, 0), vec3(0, -0.16, 0), vec3(0.08, 0.24, 0.08), 0.08, STEEL)
  local shin = part(label .. "shin", thigh, vec3(0, -0.36, 0), vec3(0, -0.17, 0), vec3(0.12, 0.21, 0.12), 0.09, SHELL)
  part(label .. "foot", shin, vec3(0, -0.43, 0.06), vec3.zero, vec3(0.14, 0.07, 0.21), 0.06, RUBBER)
  swing(arm, function(a) return -0.6 * side * math.sin(a) end)
  swing(thigh, function(a) return 0.45 * side * math.sin(a) - 0.3 * math.max(-side * math.cos(a), 0) end)
  swing(shin, function(a) return 0.9 * math.max(-side * math.cos(a), 0) end)
end

local file <close> = assert(io.open("robot.bin", "wb"))
assert(file:write(table.concat(buffer)))
json.save("robot.gltf", {
  asset = { version = "2.0" }, scene = 0, scenes = { { nodes = { body } } }, nodes = nodes, meshes = meshes,
  materials = materials, accessors = accessors, bufferViews = views, buffers =
    { { uri = "robot.bin", byteLength = size } },
  animations = { { name = "Walk", channels = channels, samplers = samplers } },
  extensionsUsed = { "KHR_materials_clearcoat", "KHR_materials_variants" },
  extensions =
    { KHR_materials_variants = { variants = { { name = "Coral" }, { name = "Lagoon" }, { name = "Brass" } } } },
})

return "robot.gltf"
