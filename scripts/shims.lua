-- What the function compiler does about functions that are written in C, whose code it cannot read.
--
-- A shim takes the same steps in Lua, in the same order, so that it rounds alike. Shims are only
-- ever compiled, never run. Here are those of Lua's own library, and api_shims.lua has rtlua's.
---@type Support
local support = select(2, ...)

---The functions among its fields exist only in the compiler: see src/lua/compiler/library.c.
---@class Library
---@field shims table<function, function|lightuserdata>
---@field pure table<function, true> Lua may call these itself when all the arguments are known.
---@field advice table<function, string> What to write instead.
---@field [string] function
local library = support.library
local shims, pure, advice = library.shims, {}, {}
library.pure, library.advice = pure, advice

local min, max = library.min, library.max
local abs, exp, floor, pi = math.abs, math.exp, math.floor, math.pi
local error, select, type = error, select, type

---@param f function
---@param ... any
---@return any
function library.enter(f, ...) return f(...) end

---@param functions any A table or a value with methods. Those that this Lua lacks are left out.
---@param by_name table<string, function>
function library.define(functions, by_name)
  for name, shim in pairs(by_name) do
    local original = functions[name]
    if original then shims[original], pure[original] = shim, true end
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

library.define(math, {
  ceil = function(x) return -floor(-x) end,
  min = folded(min),
  max = folded(max),
  atan = function(y, x) return library.atan(y, x or 1) end,
  atan2 = function(y, x) return library.atan(y, x or 1) end,
  deg = function(x) return x * (180 / pi) end,
  rad = function(x) return x * (pi / 180) end,
  pow = function(x, y) return x ^ y end,
  log10 = function(x) return library.log10(x) end,
  sinh = function(x) return (exp(x) - exp(-x)) / 2 end,
  cosh = function(x) return (exp(x) + exp(-x)) / 2 end,
  tanh = function(x) return 1 - 2 / (exp(2 * x) + 1) end,
  tointeger = function(x) return x == floor(x) and abs(x) < 2 ^ 63 and floor(x) or nil end,
  log = function(x, base)
    if base == nil then return library.log(x) end
    return base == 2 and library.log2(x) or base == 10 and library.log10(x) or library.log(x) / library.log(base)
  end,
  modf = function(x)
    local whole = x < 0 and -floor(-x) or floor(x)
    return whole, x == whole and 0.0 or x - whole
  end,
})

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
  for key in support.sorted_pairs(t) do keys[#keys + 1] = key end
  return keys
end
pure[keys_of] = true

shims[ipairs] = function(list) return next_in_list, list, 0 end

shims[pairs] = function(t)
  local keys, i = keys_of(library.skeleton(t)), 0
  return function()
    repeat i = i + 1 until keys[i] == nil or t[keys[i]] ~= nil
    return keys[i], keys[i] ~= nil and t[keys[i]]
  end
end
shims[support.sorted_pairs] = shims[pairs]

---@param list table
---@param first integer?
---@param last integer?
---@return any first
---@return any ... the others
local function unpack(list, first, last)
  first, last = first or 1, last or #list
  if first <= last then return list[first], unpack(list, first + 1, last) end
end

shims[table.unpack] = unpack
shims[table.pack] = function(...) return { n = select("#", ...), ... } end

shims[table.insert] = function(list, ...)
  local place, value = ...
  if select("#", ...) == 1 then
    list[#list + 1] = place
    return
  end
  for i = #list, place, -1 do list[i + 1] = list[i] end
  list[place] = value
end

shims[table.remove] = function(list, place)
  local last = #list
  local value = list[place or last]
  for i = place or last, last do list[i] = list[i + 1] end
  return value
end

shims[assert] = function(holds, ...)
  if not holds then error(... or "assertion failed!") end
  return holds, ...
end

shims[tonumber] = function(x) return type(x) == "number" and x or nil end
shims[support.check] = function(_, name, _, holds, expected)
  if not holds then library.give_up(("'%s' must be %s"):format(name, expected)) end
end

local others = { tonumber, tostring, getmetatable, rawequal, rawget, rawlen, next, table.concat, support.describe }
for _, functions in ipairs { math, string, utf8, others } do
  for _, f in pairs(functions) do
    if type(f) == "function" then pure[f] = true end
  end
end
pure[string.gsub], pure[string.gmatch] = nil, nil -- the first calls functions, and the second makes one

for _, f in ipairs { math.random, math.randomseed } do
  pure[f], advice[f] = nil, "write noise.hash(p) or noise.perlin(p) for values that vary, or draw the number before"
end

for _, functions in ipairs { io, os, { print, warn } } do
  for _, f in pairs(functions) do
    advice[f] = "do input and output before the function, or call the function yourself to see what it gives"
  end
end
advice[table.sort] = "sort before the function, or use math.min and math.max"
