-- What the function compiler does about functions that are written in C, whose code it cannot read.
--
-- A twin takes the same steps in Lua, in the same order, so that it rounds alike. Twins are only
-- ever compiled, never run.
local rt = ...
---@type Support
local support = select(2, ...)

---The functions among its fields exist only in the compiler: see src/lua/compiler/library.c.
---@class Library
---@field twins table<function, function|lightuserdata>
---@field pure table<function, true> Lua may call these itself when all the arguments are known.
---@field advice table<function, string> What to write instead.
---@field [string] function
local library = support.library
local twins, pure, advice = library.twins, {}, {}
library.pure, library.advice = pure, advice

local vector, as_vector, min, max = library.vector, library.as_vector, library.min, library.max
local abs, exp, floor, sqrt, pi = math.abs, math.exp, math.floor, math.sqrt, math.pi
local error, select, type = error, select, type

---@param f function
---@param ... any
---@return any
function library.enter(f, ...) return f(...) end

---@param functions table<string, any> A library, in which some names may be missing.
---@param by_name table<string, function>
local function define(functions, by_name)
  for name, twin in pairs(by_name) do
    local original = type(functions) == "table" and rawget(functions, name) or type(functions) ~= "table"
      and functions[name]
    if original then twins[original], pure[original] = twin, true end
  end
end

---@param pick function
---@return function
local function folded(pick)
  return function(best, ...)
    for i = 1, select("#", ...) do best = pick((select(i, ...)), best) end
    return best
  end
end

define(math, {
  ceil = function(x) return -floor(-x) end,
  min = folded(min),
  max = folded(max),
  atan = function(y, x) return library.atan(y, x or 1) end,
  atan2 = function(y, x) return library.atan(y, x or 1) end,
  deg = function(x) return x * (180 / pi) end,
  rad = function(x) return x * (pi / 180) end,
  pow = function(x, y) return x ^ y end,
  log10 = function(x) return library.log(x) / library.log(10) end,
  sinh = function(x) return (exp(x) - exp(-x)) / 2 end,
  cosh = function(x) return (exp(x) + exp(-x)) / 2 end,
  tanh = function(x) return 1 - 2 / (exp(2 * x) + 1) end,
  tointeger = function(x) return x == floor(x) and abs(x) < 2 ^ 63 and floor(x) or nil end,
  log = function(x, base)
    if base == nil then return library.log(x) end
    return library.log(x) / library.log(base)
  end,
  modf = function(x)
    local whole = x < 0 and -floor(-x) or floor(x)
    return whole, x == whole and 0.0 or x - whole
  end,
})

---As C's fmin and fmax, which pass over a NaN.
---@param pick function
---@return function
local function by_component(pick)
  local function of(a, b) return b == b and pick(a, b) or a end
  return function(a, b)
    b = type(b) == "number" and vector(b, b, b) or as_vector(b)
    return vector(of(a.x, b.x), of(a.y, b.y), of(a.z, b.z))
  end
end

---@param a any
---@param b any
---@return number
local function dot(a, b)
  b = as_vector(b)
  return a.x * b.x + a.y * b.y + a.z * b.z
end

define(rt.vec3.zero, {
  dot = dot,
  length = function(a) return sqrt(dot(a, a)) end,
  length_squared = function(a) return dot(a, a) end,
  min = by_component(min),
  max = by_component(max),
  abs = function(a) return vector(abs(a.x), abs(a.y), abs(a.z)) end,
  floor = function(a) return vector(a.x // 1, a.y // 1, a.z // 1) end,
  unpack = function(a) return a.x, a.y, a.z end,
  lerp = function(a, b, t) return a * (1 - t) + rt.color(b) * t end,
  unit = function(a)
    local length = sqrt(dot(a, a))
    return a / (length == 0 and 1 or length)
  end,
  cross = function(a, b)
    b = as_vector(b)
    return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
  end,
})

---@param text string
---@return any
local function color_of(text) return rt.color(text) end
pure[color_of] = true

---@param namespace table vec3 or color
---@param x any
---@param y any
---@param z any
---@return any
local function construct(namespace, x, y, z)
  if y ~= nil or z ~= nil then return vector(x, y, z) end
  if type(x) == "string" and namespace == rt.color then return color_of(x) end
  if type(x) == "table" then
    if x[2] == nil and x[1] ~= nil then return construct(namespace, x[1]) end
    return vector(x[1] or x.x or x.r, x[2] or x.y or x.g, x[3] or x.z or x.b)
  end
  return type(x) == "userdata" and as_vector(x) or vector(x, x, x)
end

define(getmetatable(rt.vec3), { __call = construct })
define(getmetatable(rt.color), { __call = construct })

---@param start number Where on the wheel, in sixths of a turn, this channel begins to fade.
---@param hue number
---@param saturation number
---@param value number
---@return number
local function hsv_channel(start, hue, saturation, value)
  local sixths = hue / 60 - start
  sixths = sixths - 6 * (sixths / 6 // 1)
  local encoded = value * (1 - saturation * max(min(min(sixths, 4 - sixths), 1), 0))
  return encoded <= 0.04045 and encoded / 12.92 or ((encoded + 0.055) / 1.055) ^ 2.4
end

define(rt.color, {
  hsv = function(h, s, v)
    if type(h) == "table" then h, s, v = h[1] or h.degrees, h[2] or h.s, h[3] or h.v end
    return vector(hsv_channel(1, h, s, v), hsv_channel(3, h, s, v), hsv_channel(5, h, s, v))
  end,
})

define(rt.noise, {
  fbm = function(p, octaves)
    local sum, strength = 0, 1
    p = as_vector(p)
    for _ = 1, octaves or 4 do
      sum, strength, p = sum + strength * rt.noise.perlin(p), strength / 2, p * 2 + 0.37
    end
    return sum / (2 - 2 * strength)
  end,
})

twins[support.call_texture] = function(texture, p, n, u, v)
  if type(p) == "number" then return library.sample(texture, rt.vec3.zero, rt.vec3.up, p, n) end
  return library.sample(texture, p, n or rt.vec3.up, u or 0, v or 0)
end

---@param list table
---@param i integer
---@return integer?, any
local function next_in_list(list, i)
  local value = list[i + 1]
  if value ~= nil then return i + 1, value end
end

---@param t table
---@return any[]
local function keys_of(t)
  local keys = {}
  for key in pairs(t) do keys[#keys + 1] = key end
  return keys
end
pure[keys_of] = true

twins[ipairs] = function(list) return next_in_list, list, 0 end

twins[pairs] = function(t)
  local keys, i = keys_of(library.skeleton(t)), 0
  return function()
    repeat i = i + 1 until keys[i] == nil or t[keys[i]] ~= nil
    return keys[i], keys[i] ~= nil and t[keys[i]]
  end
end

---@param list table
---@param first integer?
---@param last integer?
---@return any ...
local function unpack(list, first, last)
  first, last = first or 1, last or #list
  if first <= last then return list[first], unpack(list, first + 1, last) end
end

twins[table.unpack] = unpack
twins[table.pack] = function(...) return { n = select("#", ...), ... } end

twins[table.insert] = function(list, ...)
  local place, value = ...
  if select("#", ...) == 1 then
    list[#list + 1] = place
    return
  end
  for i = #list, place, -1 do list[i + 1] = list[i] end
  list[place] = value
end

twins[assert] = function(holds, ...)
  if not holds then error(... or "assertion failed!") end
  return holds, ...
end

twins[tonumber] = function(x) return type(x) == "number" and x or nil end
twins[support.check] = function(_, name, _, holds, expected)
  if not holds then error(("'%s' must be %s"):format(name, expected)) end
end

for _, functions in ipairs { math, string, utf8, rt.noise, { rt.texture.checker, rt.texture.noise, table.concat },
  { tonumber, tostring, getmetatable, rawequal, rawget, rawlen, next, support.describe } } do
  for _, f in pairs(functions) do
    if type(f) == "function" then pure[f] = true end
  end
end
pure[string.gsub], pure[string.gmatch] = nil, nil -- the first calls functions, and the second makes one

for _, f in ipairs { math.random, math.randomseed, rt.vec3.random, rt.vec3.random_unit } do
  pure[f], advice[f] = nil, "write noise.hash(p) or noise.perlin(p) for values that vary, or draw the number before"
end

for _, functions in ipairs { io, os, { print, warn } } do
  for _, f in pairs(functions) do
    advice[f] = "do input and output before the function, or call the function yourself to see what it gives"
  end
end
advice[rt.image(1, 1).get] = "make 'picture = texture.image(...)' before the function, and write picture(u, v)"
advice[table.sort] = "sort before the function, or use math.min and math.max"
