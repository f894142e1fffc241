-- Argument checks for the helpers that make distance functions.
---@type rtlua
local rt = ...
---@class Support
local support = select(2, ...)

---@param value any
---@return boolean
local function is_vector(value)
  local is_triple = type(value) == "table" and #value == 3 and pcall(rt.vec3 --[[@as function]], value)
  return (is_triple or support.kind(value) == "vec3") and rt.vec3(value) * 0 == rt.vec3.zero
end

---@param owner string
---@param name string
---@param value any
---@return Vec3
function support.vector(owner, name, value)
  support.check(owner, name, value, is_vector(value), "a finite vec3 or a table of three numbers")
  return rt.vec3(value)
end

---@param owner string
---@param name string
---@param value any
---@return Vec3 unit
function support.direction(owner, name, value)
  local unit = support.vector(owner, name, value):unit()
  if unit == rt.vec3.zero then support.fail(owner, ("'%s' must not be the zero vector"):format(name)) end
  return unit
end

---A number for each axis, or one for all three.
---@param owner string
---@param name string
---@param value any
---@return Vec3
function support.factors(owner, name, value)
  if math.type(value) then return rt.vec3(support.number(owner, name, value)) end
  support.check(owner, name, value, is_vector(value), "a number or a finite vec3")
  return rt.vec3(value)
end

---@param owner string
---@param name string
---@param value any
---@return number
function support.size(owner, name, value)
  support.check(owner, name, value, support.number(owner, name, value) >= 0, "0 or more")
  return value
end

---@param owner string
---@param name string
---@param value any
---@return number
function support.count(owner, name, value)
  support.check(owner, name, value, support.number(owner, name, value) >= 1 and value % 1 == 0, "a whole number from 1")
  return value
end

---@param owner string
---@param name string
---@param value any
---@return Distance
function support.distance(owner, name, value)
  support.check(owner, name, value, type(value) == "function", "a function of a point, such as sdf.sphere(1)")
  return value
end

---Reads a call whose first argument is a solid.
---@param owner string
---@param names string[] The other arguments.
---@param ... any
---@return Distance
---@return table<string, any>
function support.read_solid(owner, names, ...)
  local fields = support.read_arguments(owner, #names + 1, { "solid", table.unpack(names) }, ...)
  return support.distance(owner, "solid", fields.solid), fields
end

-- So that a helper can be called inside a compiled function too: see twins.lua. Lua itself still checks the arguments,
-- when the compiled function is held against it.
local twins = support.library.twins

twins[is_vector] = function(value) return type(value) == "userdata" or type(value) == "table" end
twins[support.fail] = function(_, message) error(message) end
twins[support.read_arguments] = function(_, _, names, ...)
  local given, fields = { ... }, {}
  local only = select("#", ...) == 1 and type(given[1]) == "table" and given[1]
  if only and not (#only == 3 and math.type(only[1]) and math.type(only[2]) and math.type(only[3])) then
    given = only
  end
  for i, name in ipairs(names) do fields[name] = given[i] or given[name] end
  return fields
end
