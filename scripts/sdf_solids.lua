-- The exact distance functions of simple solids, for sdf{}.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local sdf, vec3 = rt.sdf, rt.vec3
local abs, max, min, sqrt = math.abs, math.max, math.min, math.sqrt

---Reads a call in its long form, or in its short one, which starts with a number and leaves out the place.
---@param owner string
---@param long string[]
---@param short string[]
---@param ... any
---@return table<string, any>
local function read_form(owner, long, short, ...)
  local first = ...
  local fields = select("#", ...) == 1 and type(first) == "table" and first or { first }
  local is_short = fields[long[1]] == nil and (fields[1] == nil or math.type(fields[1]) and #fields < 3)
  local names = is_short and short or long
  return support.read_arguments(owner, #names, names, ...)
end

---A solid that is turned about a line. Its profile gets the distances from the line and along it.
---@param from Vec3
---@param to Vec3
---@param profile fun(out: number, along: number): number
---@return Distance
local function lathe(from, to, profile)
  local axis = from == to and vec3.up or (to - from):unit()
  return function(p)
    local along = (p - from):dot(axis)
    return profile((p - from - axis * along):length(), along)
  end
end

---Defines a solid that is given by two ends and a radius, or upright about the origin by a radius and a height.
---@param name string
---@param from string
---@param to string
---@param profile fun(out: number, along: number, radius: number, length: number): number
local function define_rod(name, from, to, profile)
  local owner = "sdf." .. name
  sdf[name] = function(...)
    local fields = read_form(owner, { from, to, "radius" }, { "radius", "height" }, ...)
    if fields.radius and not fields[from] and not fields[to] then
      local half = vec3.up * support.size(owner, "height", fields.height) / 2
      fields[from], fields[to] = -half, half
    end
    local a, b = support.vector(owner, from, fields[from]), support.vector(owner, to, fields[to])
    local radius, length = support.size(owner, "radius", fields.radius), (b - a):length()
    return lathe(a, b, function(out, along) return profile(out, along, radius, length) end)
  end
end

define_rod("cylinder", "a", "b", function(out, along, radius, length)
  local side, cap = out - radius, abs(along - length / 2) - length / 2
  return sqrt(max(side, 0) ^ 2 + max(cap, 0) ^ 2) + min(max(side, cap), 0)
end)

define_rod("capsule", "a", "b", function(out, along, radius, length)
  return sqrt(out ^ 2 + max(abs(along - length / 2) - length / 2, 0) ^ 2) - radius
end)

define_rod("cone", "base", "tip", function(out, along, radius, length)
  local beyond, slant_squared = out - radius, max(radius ^ 2 + length ^ 2, 1e-30)
  local share = max(0, min((along * length - beyond * radius) / slant_squared, 1)) -- from the rim to the tip
  local to_side = (beyond + share * radius) ^ 2 + (along - share * length) ^ 2
  local distance = sqrt(min(to_side, max(beyond, 0) ^ 2 + along ^ 2))
  return along > 0 and beyond * length + along * radius < 0 and -distance or distance
end)

---sdf.sphere([center], radius)
---@param ... any
---@return Distance
function sdf.sphere(...)
  local fields = read_form("sdf.sphere", { "center", "radius" }, { "radius" }, ...)
  local center = support.vector("sdf.sphere", "center", fields.center or vec3.zero)
  local radius = support.size("sdf.sphere", "radius", fields.radius)
  return function(p) return (p - center):length() - radius end
end

---sdf.torus([center], radius, tube_radius), which lies level.
---@param ... any
---@return Distance
function sdf.torus(...)
  local fields = read_form("sdf.torus", { "center", "radius", "tube_radius" }, { "radius", "tube_radius" }, ...)
  local center = support.vector("sdf.torus", "center", fields.center or vec3.zero)
  local radius = support.size("sdf.torus", "radius", fields.radius)
  local tube_radius = support.size("sdf.torus", "tube_radius", fields.tube_radius)
  return function(p)
    local x, y, z = (p - center):unpack()
    return sqrt((sqrt(x * x + z * z) - radius) ^ 2 + y * y) - tube_radius
  end
end

---sdf.box(low, high), or sdf.box(size) about the origin.
---@param ... any
---@return Distance
function sdf.box(...)
  local fields = support.read_arguments("sdf.box", 2, { "low", "high", "size" }, ...)
  local center, size = vec3.zero, fields.size
  if size and (fields.low or fields.high) then support.fail("sdf.box", "give 'low' and 'high', or 'size'") end
  if fields.high then
    local low, high = support.factors("sdf.box", "low", fields.low), support.factors("sdf.box", "high", fields.high)
    center, size = (low + high) / 2, high - low
  end
  local half = support.factors("sdf.box", "size", size or fields.low):abs() / 2
  return function(p)
    local beyond = (p - center):abs() - half
    return beyond:max(0):length() + min(max(beyond:unpack()), 0)
  end
end

---sdf.plane([point], normal): all that lies behind it.
---@param ... any
---@return Distance
function sdf.plane(...)
  local fields = support.read_arguments("sdf.plane", 2, { "point", "normal" }, ...)
  if fields.normal == nil then fields = { normal = fields.point } end
  local point = support.vector("sdf.plane", "point", fields.point or vec3.zero)
  local normal = support.direction("sdf.plane", "normal", fields.normal)
  return function(p) return (p - point):dot(normal) end
end
