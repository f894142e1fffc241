-- Argument checks for the other built-in scripts, with the same messages as the C bindings give.
---@type rtlua
local rt = ...

---What the C side lends to these scripts, and what they add for one another.
---@class Support
---@field fail fun(owner: string, message: string) Raises an error at the user's line.
---@field describe fun(value: any): string Such as "a vec3".
---@field read_arguments fun(owner: string, ordered: integer, names: string[], ...): table<string, any>
---@field read_with_options function The same, but the last argument may be a table of more fields, by name.
---@field namespace fun(name: string): table An empty table in which a missing name is an error.
---@field expect_frames fun(count: integer, has_default_output?: boolean) How many follow the next one, or -1.
---@field end_animation fun(owner: string) Says that the last of them is done.
---@field sorted_pairs fun(t: table): function For where order matters: under `require`, `pairs` is stock Lua's.
---@field save_text fun(owner: string, path: string, text: string) The file appears whole or not at all.
---@field load_json fun(null: table, ...): any After what stands for null come the arguments of json.load.
---@field color fun(owner: string, name: string, value: any): Vec3 From any way of writing a colour.
---@field compose_sky fun(owner: string, radiance: Radiance, backdrop: Color|false, lamps: Shapes|false): Sky
---@field holds fun(shape: Shape): {plane: boolean, lamp: boolean, model: boolean}
---@field animation_length fun(owner: string, subject: Shape, animation: any): number In seconds.
---@field call_texture function
---@field library Library
---@field script_name string
---@field overrides {denoise: boolean, effort: boolean} Whether the command has `--denoise`, and `--noise` or `--time`.
---@field render_fields string[]
local support = select(2, ...)

---@param owner string
---@param name string
---@param value any
---@param holds any Whether the value is as it should be.
---@param expected string
function support.check(owner, name, value, holds, expected)
  if holds then return end
  if value == nil then support.fail(owner, ("'%s' is missing (nil): it must be %s"):format(name, expected)) end
  local found = value ~= value and "NaN" or math.type(value) and tostring(value) or support.describe(value)
  support.fail(owner, ("'%s' must be %s, not %s"):format(name, expected, found))
end

---@param owner string
---@param name string
---@param value any
---@return number
function support.number(owner, name, value)
  support.check(owner, name, value, math.type(value) and math.abs(value) < math.huge, "a finite number")
  return value
end

---@param owner string
---@param name string
---@param value any
---@param default boolean
---@return boolean
function support.boolean(owner, name, value, default)
  if value == nil then return default end
  support.check(owner, name, value, type(value) == "boolean", "true or false")
  return value
end

---The name of an API type, such as "camera", or else of the Lua type.
---@param value any
---@return string
function support.kind(value)
  return type(value) == "userdata" and tostring(getmetatable(value)) or type(value)
end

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

-- What the function compiler runs in its place: see shims.lua.
support.library.shims[is_vector] = function(value) return type(value) == "userdata" or type(value) == "table" end
