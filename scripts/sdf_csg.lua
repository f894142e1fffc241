-- Makes one distance function of several, or of one with another surface: constructive solid geometry.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local sdf = rt.sdf
local abs, max, min = math.abs, math.max, math.min

local MAX_NESTING, MAX_ENTRIES = 1000, 100000

---Adds the functions of a list, and of the lists in it, to `solids`.
---@param owner string
---@param list table
---@param solids Distance[]
---@param depth integer
---@param entries integer Those read so far, with each use of a shared list.
---@return integer entries
local function gather(owner, list, solids, depth, entries)
  if depth > MAX_NESTING then support.fail(owner, "the lists are nested too deep, or one holds itself") end
  local expected = 1
  for key, value in support.sorted_pairs(list) do
    if math.type(key) ~= "integer" then support.fail(owner, ("unknown field '%s'"):format(key)) end
    if key ~= expected then support.fail(owner, ("entry %d of the list is missing (nil)"):format(expected)) end
    entries = entries + 1
    if entries > MAX_ENTRIES then support.fail(owner, ("too many solids: the limit is %d"):format(MAX_ENTRIES)) end
    if type(value) == "table" then
      entries = gather(owner, value, solids, depth + 1, entries)
    elseif value then
      table.insert(solids, support.distance(owner, "solid " .. #solids + 1, value))
    end
    expected = expected + 1
  end
  return entries
end

---Reads solids in order or in lists, and for a smooth operation a radius, which is last or named.
---@param owner string
---@param smooth boolean
---@param ... any
---@return Distance[] solids
---@return number radius
local function read_solids(owner, smooth, ...)
  local list, solids, radius = { ... }, {}, 0
  if select("#", ...) == 1 and type(list[1]) == "table" then
    list = {}
    for key, value in pairs((...)) do list[key] = value end
  elseif select("#", ...) > #list then
    support.fail(owner, ("argument %d is missing (nil)"):format(#list + 1))
  end
  if smooth then
    local key = list.radius == nil and math.type(list[#list]) and #list or "radius"
    radius, list[key] = support.size(owner, "radius", list[key]), nil
  end
  gather(owner, list, solids, 1, 0)
  if #solids == 0 then support.fail(owner, "needs at least one solid") end
  return solids, radius
end

---How far a smooth minimum lies below the plain one. It is a parabola, so the slope has no jump.
---@param a number
---@param b number
---@param radius number
---@return number
local function fillet(a, b, radius)
  return max(radius - abs(a - b), 0) ^ 2 * (0.25 / radius)
end

---@param name string
---@param join fun(a: number, b: number): number
---@param join_smoothly fun(a: number, b: number, radius: number): number
local function define(name, join, join_smoothly)
  for prefix, smooth in pairs { [""] = false, smooth_ = true } do
    sdf[prefix .. name] = function(...)
      local solids, radius = read_solids("sdf." .. prefix .. name, smooth, ...)
      return function(p)
        local distance = solids[1](p)
        for i = 2, #solids do
          distance = radius > 0 and join_smoothly(distance, solids[i](p), radius) or join(distance, solids[i](p))
        end
        return distance
      end
    end
  end
end

define("union", min, function(a, b, radius) return min(a, b) - fillet(a, b, radius) end)
define("intersection", max, function(a, b, radius) return max(a, b) + fillet(a, b, radius) end)
define("difference", function(a, b) return max(a, -b) end,
  function(a, b, radius) return max(a, -b) + fillet(a, -b, radius) end)

---sdf.round(solid, radius): grows it by the radius, which rounds its edges.
---@param ... any
---@return Distance
function sdf.round(...)
  local solid, fields = support.read_solid("sdf.round", { "radius" }, ...)
  local radius = support.number("sdf.round", "radius", fields.radius)
  return function(p) return solid(p) - radius end
end

---sdf.shell(solid, thickness): a wall with the old surface in its middle.
---@param ... any
---@return Distance
function sdf.shell(...)
  local solid, fields = support.read_solid("sdf.shell", { "thickness" }, ...)
  local half = support.size("sdf.shell", "thickness", fields.thickness) / 2
  return function(p) return abs(solid(p)) - half end
end

---sdf.blend(a, b, t): `a` at 0, and `b` at 1.
---@param ... any
---@return Distance
function sdf.blend(...)
  local fields = support.read_arguments("sdf.blend", 3, { "a", "b", "t" }, ...)
  local a, b = support.distance("sdf.blend", "a", fields.a), support.distance("sdf.blend", "b", fields.b)
  local t = support.number("sdf.blend", "t", fields.t)
  if t == 0 or t == 1 then return t == 0 and a or b end
  local steepest = abs(1 - t) + abs(t) -- above 1 where an easing curve overshoots
  return function(p) return a(p) * ((1 - t) / steepest) + b(p) * (t / steepest) end
end
