---@meta _

---@class color.fields
---@field [1] (number|string)?
---@field [2] number?
---@field [3] number?
---@field r? number
---@field g? number
---@field b? number

---Makes a vec3 of linear light. "#rrggbb" is sRGB, as in a colour picker, and is converted.
---@class rtlua.color
---@overload fun(r: number, g: number, b: number): Vec3
---@overload fun(value: Vec3|number|string): Vec3
---@overload fun(fields: color.fields): Vec3
color = {}

---@class color.hsv.fields
---@field [1] number?
---@field [2] number?
---@field [3] number?
---@field degrees? number The hue: 0 is red, 120 green and 240 blue.
---@field s? number Saturation, from 0 to 1.
---@field v? number Value, from 0 to 1.

---An sRGB colour as a picker shows it, converted to linear.
---@param degrees number The hue: 0 is red, 120 green and 240 blue.
---@param s number Saturation, from 0 to 1.
---@param v number Value, from 0 to 1.
---@return Vec3
---@overload fun(fields: color.hsv.fields): Vec3
function color.hsv(degrees, s, v) end

---The colour of a black body, with a luminance of 1.
---@param degrees number In kelvin: 1900 for a candle, 2700 for a bulb, 6500 for daylight.
---@return Vec3
---@overload fun(fields: {[1]: number?, degrees: number?}): Vec3
function color.kelvin(degrees) end

---@alias ColorMap "viridis"|"magma"|"inferno"|"plasma"|"turbo"|"coolwarm"

---A colour from one of the maps that plots use.
---@param name ColorMap
---@param t number From 0 to 1. Beyond those the colour stays the same.
---@return Vec3
---@overload fun(fields: {[1]: ColorMap?, [2]: number?, name: ColorMap?, t: number?}): Vec3
function color.map(name, t) end
