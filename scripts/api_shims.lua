-- The shims of vectors, colours, noise and textures. shims.lua says what a shim is.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local library = support.library
local define, shims, pure, advice = library.define, library.shims, library.pure, library.advice
local vector, as_vector, min, max = library.vector, library.as_vector, library.min, library.max
local abs, cos, rad, sin, sqrt, type = math.abs, math.cos, math.rad, math.sin, math.sqrt, type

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

---@param a Vec3
---@param b Vec3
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
  lerp = function(a, b, t)
    if type(b) == "table" and t == nil then b, t = b[1] or b.b, b[2] or b.t end
    return a * (1 - t) + rt.color(b) * t
  end,
  unit = function(a)
    local length = sqrt(dot(a, a))
    return a / (length == 0 and 1 or length)
  end,
  cross = function(a, b)
    b = as_vector(b)
    return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
  end,
  rotate = function(a, axis, degrees)
    if degrees == nil then axis, degrees = axis[1] or axis.axis, axis[2] or axis.degrees end
    local unit, angle = as_vector(axis):unit(), rad(degrees)
    return a * cos(angle) + unit:cross(a) * sin(angle) + unit * (dot(unit, a) * (1 - cos(angle)))
  end,
})

---@param text string
---@return Vec3
local function color_of(text) return rt.color(text) end
pure[color_of] = true

---@param namespace table vec3 or color
---@param x any
---@param y any
---@param z any
---@return Vec3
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
    if type(p) == "table" and p[3] == nil then p, octaves = p[1] or p.p, p[2] or p.octaves end
    p = as_vector(p)
    for _ = 1, octaves or 4 do
      sum, strength, p = sum + strength * rt.noise.perlin(p), strength / 2, p * 2 + 0.37
    end
    return sum / (2 - 2 * strength)
  end,
})

shims[support.call_texture] = function(texture, p, n, u, v)
  if type(p) == "number" then return library.sample(texture, rt.vec3.zero, rt.vec3.up, p, n) end
  return library.sample(texture, p, n or rt.vec3.up, u or 0, v or 0)
end

for _, f in pairs(rt.noise) do pure[f] = true end
pure[rt.texture.checker], pure[rt.texture.noise] = true, true

advice[rt.vec3.random], advice[rt.vec3.random_unit] = advice[math.random], advice[math.random]
advice[rt.image(1, 1).get] = "make 'picture = texture.image(...)' before the function, and write picture(u, v)"
