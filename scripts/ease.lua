-- Easing curves. Each takes 0 to 0 and 1 to 1, and holds those values outside that range.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local ease = support.namespace("ease")

---@param name string
---@param curve Curve Only asked for values strictly between 0 and 1.
local function define(name, curve)
  ease[name] = function(t)
    if support.number("ease." .. name, "t", t) <= 0 then return 0 end
    return t >= 1 and 1 or curve(t)
  end
end

---A curve that starts slowly, the same backward, and the two joined.
---@param name string
---@param curve Curve
local function define_family(name, curve)
  define("in_" .. name, curve)
  define("out_" .. name, function(t) return 1 - curve(1 - t) end)
  define("in_out_" .. name, function(t) return t < 0.5 and curve(2 * t) / 2 or 1 - curve(2 - 2 * t) / 2 end)
end

---A ball's flight, backward in time: each hop is twice as long and four times as high as the last.
---@param t number
---@return number
local function bounce(t)
  local time, half_hop = 2.75 * t, 0.125
  while half_hop < 1 and time > 2 * half_hop do
    time, half_hop = time - 2 * half_hop, 2 * half_hop
  end
  return time * (2 * half_hop - time)
end

define("linear", function(t) return t end)
define("smooth", function(t) return t * t * (3 - 2 * t) end)
define_family("quad", function(t) return t * t end)
define_family("cubic", function(t) return t * t * t end)
define_family("sine", function(t) return 1 - math.cos(t * math.pi / 2) end)
define_family("expo", function(t) return (1024 ^ t - 1) / 1023 end)
define_family("back", function(t) return t * t * (2.7 * t - 1.7) end)
define_family("elastic", function(t) return (1024 ^ t - 1) / 1023 * math.cos(6.5 * math.pi * (1 - t)) end)
define_family("bounce", bounce)

rt.ease = ease
