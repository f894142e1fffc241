---@meta _

---A vec3, or a table of three numbers.
---@alias Vector Vec3|number[]

---Linear light: a vec3, a table of three numbers or a grey. Or sRGB as "#rrggbb".
---@alias Color Vec3|number[]|number|string

---A vec3 as a call's only argument. It has no members, so an editor offers none among the fields of a table there.
---@class AnyVec3

---Three doubles, which cannot be changed. Arithmetic goes by component, and either side may be a number.
---@class Vec3: AnyVec3
---@field x number
---@field y number
---@field z number
---@field r number
---@field g number
---@field b number
---@operator add(Vec3|number[]|number): Vec3
---@operator sub(Vec3|number[]|number): Vec3
---@operator mul(Vec3|number[]|number): Vec3
---@operator div(Vec3|number[]|number): Vec3
---@operator pow(Vec3|number[]|number): Vec3
---@operator mod(Vec3|number[]|number): Vec3
---@operator unm: Vec3
local Vec3 = {}

---The distance from the origin.
---@return number
function Vec3:length() end

---The dot product with itself.
---@return number
function Vec3:length_squared() end

---The same direction, with a length of 1. The zero vector stays zero.
---@return Vec3
function Vec3:unit() end

---The dot product.
---@param b Vector
---@return number
function Vec3:dot(b) end

---The right-handed cross product.
---@param b Vector
---@return Vec3
function Vec3:cross(b) end

---The lesser of each component.
---@param b Vector|number
---@return Vec3
function Vec3:min(b) end

---The greater of each component.
---@param b Vector|number
---@return Vec3
function Vec3:max(b) end

---Each component without its sign.
---@return Vec3
function Vec3:abs() end

---Each component rounded down.
---@return Vec3
function Vec3:floor() end

---The three components.
---@return number x
---@return number y
---@return number z
function Vec3:unpack() end

---This vector where `t` is 0, and `b` where it is 1.
---@param b Color
---@param t number
---@return Vec3
---@overload fun(self: Vec3, fields: {[1]: Color?, [2]: number?, b: Color?, t: number?}): Vec3
function Vec3:lerp(b, t) end

---Turned about an axis through the origin, counter-clockwise as seen from its tip.
---@param axis Vector
---@param degrees number
---@return Vec3
---@overload fun(self: Vec3, fields: {[1]: Vector?, [2]: number?, axis: Vector?, degrees: number?}): Vec3
function Vec3:rotate(axis, degrees) end

---@class vec3.fields
---@field [1] number?
---@field [2] number?
---@field [3] number?
---@field x? number
---@field y? number
---@field z? number

---Makes a vector. One number stands for all three. +x is right, +y up and -z forward.
---@class rtlua.vec3
---@field zero Vec3 # (0, 0, 0)
---@field one Vec3 # (1, 1, 1)
---@field left Vec3 # (-1, 0, 0)
---@field right Vec3 # (1, 0, 0)
---@field up Vec3 # (0, 1, 0)
---@field down Vec3 # (0, -1, 0)
---@field forward Vec3 # (0, 0, -1)
---@field backward Vec3 # (0, 0, 1)
---@overload fun(x: number, y: number, z: number): Vec3
---@overload fun(all: number|Vec3): Vec3
---@overload fun(fields: vec3.fields): Vec3
vec3 = {}

---@class vec3.random.fields
---@field [1] (Vector|number)?
---@field [2] (Vector|number)?
---@field low? Vector|number
---@field high? Vector|number

---Uniform in a box, by default from 0 to 1. It draws from `math.random`.
---@param low? AnyVec3|number
---@param high? Vector|number
---@return Vec3
---@overload fun(low: Vector|number, high: Vector|number): Vec3
---@overload fun(fields: vec3.random.fields): Vec3
function vec3.random(low, high) end

---Uniform on the unit sphere. It draws from `math.random`.
---@return Vec3
function vec3.random_unit() end
