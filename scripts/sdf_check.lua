-- Argument checks for the helpers that make distance functions.
---@class Support
local support = select(2, ...)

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

-- So that a helper can be called inside a compiled function too: see shims.lua. Lua itself still checks the arguments,
-- when the compiled function is held against it.
local shims = support.library.shims

shims[support.fail] = function(_, message) error(message) end
shims[support.read_arguments] = function(_, _, names, ...)
  local given, fields = { ... }, {}
  local only = select("#", ...) == 1 and type(given[1]) == "table" and given[1]
  if only and not (#only == 3 and math.type(only[1]) and math.type(only[2]) and math.type(only[3])) then
    given = only
  end
  for i, name in ipairs(names) do fields[name] = given[i] or given[name] end
  return fields
end
