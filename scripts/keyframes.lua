-- keyframes{{time, value}, ...}: a smooth function of time through numbers, vectors or cameras.
--
-- The curve is a cubic spline with Catmull-Rom slopes, limited so that it never overshoots a key:
-- an overshoot would take a colour below 0, or a camera through the floor.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local OWNER = "keyframes"

---The slope at a key, from the spans before and after it and their mean slopes.
---@param span_before number
---@param before number
---@param span_after number
---@param after number
---@return number
local function slope_between(span_before, before, span_after, after)
  if before * after <= 0 then return 0 end
  local slope = (before * span_after + after * span_before) / (span_before + span_after)
  local limit = 3 * math.min(math.abs(before), math.abs(after)) -- Fritsch and Carlson's bound
  return math.max(-limit, math.min(slope, limit))
end

---@param times number[]
---@param values number[]
---@param loop boolean
---@return fun(key: integer, share: number): number curve The value so far from a key to the next.
local function spline(times, values, loop)
  local count, slopes = #times, {}
  for i = 1, count do
    local before = i > 1 and i - 1 or loop and count - 1 or 1
    local after = i < count and i or loop and 1 or count - 1
    local span_before, span_after = times[before + 1] - times[before], times[after + 1] - times[after]
    slopes[i] = slope_between(span_before, (values[before + 1] - values[before]) / span_before,
      span_after, (values[after + 1] - values[after]) / span_after)
  end
  return function(i, s)
    local a, b, span = values[i], values[i + 1], times[i + 1] - times[i]
    if s >= 1 then return b end
    local value = a + (b - a) * s * s * (3 - 2 * s) + span * s * (1 - s) * (slopes[i] * (1 - s) - slopes[i + 1] * s)
    return math.max(math.min(a, b), math.min(value, math.max(a, b))) -- against rounding
  end
end

---How one type of value is taken apart into numbers, and put together again.
---@class Channels
---@field split fun(value: any): number[]
---@field join fun(numbers: number[]): any

---@type Channels
local NUMBER = { split = function(n) return { n } end, join = function(numbers) return numbers[1] end }

---@type Channels
local VECTOR = { split = function(v) return { v:unpack() } end, join = function(numbers) return rt.vec3(numbers) end }

---@param first Camera Its kind of field of view is the one that the others must share.
---@return Channels
local function camera_channels(first)
  local fov = first.k and "k" or first.vfov and "vfov" or first.hfov and "hfov" or first.fov and "fov"
    or first.ortho and "ortho" or "panorama"
  local function split(c)
    if not c.lookfrom then support.fail(OWNER, "a camera with 'frame' has no fixed place: give lookfrom and lookat") end
    if c.moved then support.fail(OWNER, "a key cannot have 'moved': use :move on the curve's cameras") end
    if not c[fov] or (c.k == nil) ~= (first.k == nil) then
      support.fail(OWNER, ("all cameras must give '%s', as the first does"):format(fov))
    end
    local from, at, up, k = c.lookfrom, c.lookat, c.vup, c.k
    local lens = k and { k[1][1], k[1][3], k[2][2], k[2][3] } or { c.panorama and 0 or c[fov], table.unpack(c.shift) }
    -- As a share of the way to lookat, so that a focus on it stays on it between the keys too.
    local focus = c.focus_dist / (at - from):length()
    return { from.x, from.y, from.z, at.x, at.y, at.z, up.x, up.y, up.z, c.defocus_angle, focus, table.unpack(lens) }
  end
  local function join(n)
    local from, at = rt.vec3(n[1], n[2], n[3]), rt.vec3(n[4], n[5], n[6])
    local fields = { ---@type table<string, any>
      lookfrom = from, lookat = at, vup = { n[7], n[8], n[9] },
      defocus_angle = n[10], focus_dist = n[11] ~= 1 and n[11] * (at - from):length() or nil,
    }
    if first.k then
      fields.k, fields.ortho = { { n[12], 0, n[13] }, { 0, n[14], n[15] }, { 0, 0, 1 } }, first.ortho
    else
      fields[fov], fields.shift = first.panorama or n[12], { n[13], n[14] }
    end
    return rt.camera(fields)
  end
  return { split = split, join = join }
end

---@param keys table
---@return number[] times
---@return any[] values
local function read_keys(keys)
  local times, values = {}, {}
  for i = 1, #keys do
    local name, key = ("key %d"):format(i), keys[i]
    support.check(OWNER, name, key, type(key) == "table" and #key == 2, "a pair {time, value}")
    times[i], values[i] = support.number(OWNER, name .. "'s time", key[1]), key[2]
    if type(key[2]) == "string" or type(key[2]) == "table" then values[i] = rt.color(key[2]) end
    local kind, first_kind = support.kind(values[i]), support.kind(values[1])
    local known = kind == "number" or kind == "vec3" or kind == "camera"
    support.check(OWNER, name, key[2], known, "a number, a vec3 or a camera")
    support.check(OWNER, name, key[2], kind == first_kind, ("a %s, as the first is"):format(first_kind))
    if i > 1 and times[i] <= times[i - 1] then support.fail(OWNER, name .. " must be later than the one before") end
  end
  if #times < 2 then support.fail(OWNER, "needs at least two keys, as in {{0, a}, {1, b}}") end
  return times, values
end

---@param times number[]
---@param values any[]
---@param channels Channels
---@param loop boolean
---@return (fun(key: integer, share: number): number)[]
local function splines(times, values, channels, loop)
  local rows, curves = {}, {}
  for i, value in ipairs(values) do rows[i] = channels.split(value) end
  for channel = 1, #rows[1] do
    local column = {}
    for i, row in ipairs(rows) do column[i] = support.number(OWNER, "key " .. i, row[channel]) end
    if loop and math.abs(column[1] - column[#column]) > 1e-9 * (1 + math.abs(column[1])) then
      support.fail(OWNER, "with 'loop', the last key must repeat the first one's value")
    end
    curves[channel] = spline(times, column, loop)
  end
  return curves
end

---The key at which the span that holds `t` begins.
---@param times number[]
---@param t number
---@return integer
local function span_at(times, t)
  local key, step = 1, 1
  while 2 * step < #times do step = 2 * step end
  while step >= 1 do -- as many turns for every t, so that a texture can use it
    if key + step < #times and times[key + step] <= t then key = key + step end
    step = step // 2
  end
  return key
end

---@param keys keyframes.fields
---@return fun(t: number): any
function rt.keyframes(keys)
  support.check(OWNER, "keys", keys, type(keys) == "table", "a list of pairs {time, value}")
  local named = {}
  for name, value in pairs(keys) do
    if not (math.type(name) == "integer" and name >= 1 and name <= #keys) then named[name] = value end
  end
  local loop = support.boolean(OWNER, "loop", support.read_arguments(OWNER, 0, { "loop" }, named).loop, false)
  local times, values = read_keys(keys)
  local kind = support.kind(values[1])
  local channels = kind == "number" and NUMBER or kind == "vec3" and VECTOR or camera_channels(values[1])
  local curves, start, finish = splines(times, values, channels, loop), times[1], times[#times]

  return function(t)
    support.number(OWNER, "t", t)
    t = loop and start + (t - start) % (finish - start) or math.max(start, math.min(t, finish))
    local key, numbers = span_at(times, t), {}
    for i, curve in ipairs(curves) do numbers[i] = curve(key, (t - times[key]) / (times[key + 1] - times[key])) end
    return channels.join(numbers)
  end
end
