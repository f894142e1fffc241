-- Moves, bends and repeats a distance function, by asking it about another point.
--
-- None of these may overstate a distance, or a ray would step through the surface.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local sdf, vec3 = rt.sdf, rt.vec3
local abs, cos, floor, max, min, sin, sqrt = math.abs, math.cos, math.floor, math.max, math.min, math.sin, math.sqrt

---Rodrigues' formula, for a unit axis.
---@param p Vec3
---@param axis Vec3
---@param radians number
---@return Vec3
local function turned(p, axis, radians)
  local along = axis * p:dot(axis)
  return along + (p - along) * cos(radians) + axis:cross(p) * sin(radians)
end

---sdf.translate(solid, offset)
---@param ... any
---@return Distance
function sdf.translate(...)
  local solid, fields = support.read_solid("sdf.translate", { "offset" }, ...)
  local offset = support.vector("sdf.translate", "offset", fields.offset)
  return function(p) return solid(p - offset) end
end

---sdf.rotate(solid, axis, degrees)
---@param ... any
---@return Distance
function sdf.rotate(...)
  local solid, fields = support.read_solid("sdf.rotate", { "axis", "degrees" }, ...)
  local axis = support.direction("sdf.rotate", "axis", fields.axis)
  local radians = math.rad(support.number("sdf.rotate", "degrees", fields.degrees))
  local x, y = turned(vec3.right, axis, radians), turned(vec3.up, axis, radians)
  local z = x:cross(y)
  return function(p) return solid(vec3(p:dot(x), p:dot(y), p:dot(z))) end
end

---sdf.scale(solid, factor)
---@param ... any
---@return Distance
function sdf.scale(...)
  local solid, fields = support.read_solid("sdf.scale", { "factor" }, ...)
  local factor = support.factors("sdf.scale", "factor", fields.factor)
  local least = min(factor:abs():unpack())
  if least == 0 then support.fail("sdf.scale", "'factor' must not be 0 on any axis") end
  return function(p) return solid(p * (1 / factor)) * least end
end

---sdf.mirror(solid, normal=vec3.right): the solid, and its reflection in a plane through the origin.
---@param ... any
---@return Distance
function sdf.mirror(...)
  local solid, fields = support.read_solid("sdf.mirror", { "normal" }, ...)
  local normal = support.direction("sdf.mirror", "normal", fields.normal or vec3.right)
  return function(p) return min(solid(p), solid(p - normal * (2 * p:dot(normal)))) end
end

---sdf.twist(solid, degrees): turns it about the y axis by so much for each unit of height.
---@param ... any
---@return Distance
function sdf.twist(...)
  local solid, fields = support.read_solid("sdf.twist", { "degrees" }, ...)
  local rate = math.rad(support.number("sdf.twist", "degrees", fields.degrees))
  return function(p)
    local c, s = cos(rate * p.y), sin(rate * p.y)
    local distance = solid(vec3(c * p.x - s * p.z, p.y, s * p.x + c * p.z))
    -- A twist is a shear that grows away from the axis. This is the most that it stretches a step of that length.
    local half_shear = abs(rate) / 2 * (sqrt(p.x * p.x + p.z * p.z) + abs(distance))
    return distance / (half_shear + sqrt(half_shear * half_shear + 1))
  end
end

---Copies along one axis. It asks the two on either side of a point, since the nearer may face away.
---@param solid Distance
---@param axis Vec3
---@param spacing number
---@param count number
---@return Distance
local function row(solid, axis, spacing, count)
  if spacing == 0 or count == 1 then return solid end
  local middle, step = count < math.huge and (count - 1) / 2 or 0, axis * spacing
  return function(p)
    local before = floor(p:dot(axis / spacing) + middle)
    if count < math.huge then before = max(0, min(before, count - 2)) end
    local q = p - step * (before - middle)
    return min(solid(q), solid(q - step))
  end
end

---sdf.repeated(solid, spacing, [count]): a grid of copies about the origin, endless without a count.
---@param ... any
---@return Distance
function sdf.repeated(...)
  local solid, fields = support.read_solid("sdf.repeated", { "spacing", "count" }, ...)
  local spacing = support.factors("sdf.repeated", "spacing", fields.spacing)
  local counts = fields.count and support.factors("sdf.repeated", "count", fields.count)
  for name, axis in support.sorted_pairs { x = vec3.right, y = vec3.up, z = vec3.backward } do
    local count = counts and spacing[name] ~= 0 and support.count("sdf.repeated", "count", counts[name]) or math.huge
    solid = row(solid, axis, spacing[name], count)
  end
  return solid
end

---The side of an axis on which a solid stands: where it is nearest, on the whole, to a wide circle.
---@param solid Distance
---@param axis Vec3
---@return Vec3 direction
local function side_of(solid, axis)
  local first = axis:cross(abs(axis.z) < 0.9 and vec3.backward or vec3.up):unit()
  local radius, sum = 10 * (abs(solid(vec3.zero)) + 1), vec3.zero
  for i = 1, 32 do
    local direction = turned(first, axis, i * math.pi / 16)
    sum = sum - direction * solid(direction * radius)
  end
  return sum:length() > 1e-12 * radius and sum:unit() or first
end

---sdf.around(solid, count, axis=vec3.up): copies at equal angles. Like `row`, it asks two of them.
---@param ... any
---@return Distance
function sdf.around(...)
  local solid, fields = support.read_solid("sdf.around", { "count", "axis" }, ...)
  local sector = 2 * math.pi / support.count("sdf.around", "count", fields.count)
  local axis = support.direction("sdf.around", "axis", fields.axis or vec3.up)
  local side = side_of(solid, axis)
  local ahead = axis:cross(side)
  local next_side, next_ahead = turned(side, axis, -sector), turned(ahead, axis, -sector)
  return function(p)
    local x, y, along = p:dot(side), p:dot(ahead), axis * p:dot(axis)
    local angle, out = math.atan(y, x) % sector, sqrt(x * x + y * y)
    x, y = out * cos(angle), out * sin(angle)
    return min(solid(along + side * x + ahead * y), solid(along + next_side * x + next_ahead * y))
  end
end
