---@meta _

---A shape, or a list of them. A list may hold lists, and `false` is skipped.
---@alias Shapes Shape|(Shapes|false)[]

---@class sphere.fields
---@field [1] Vector?
---@field [2] number?
---@field [3] Material?
---@field center? Vector
---@field radius? number
---@field material? Material

---A ball. A negative radius turns it inside out.
---@param center Vector
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(fields: sphere.fields): Shape
function sphere(center, radius, material) end

---@class quad.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] Vector?
---@field [4] Material?
---@field corner? Vector
---@field u? Vector
---@field v? Vector
---@field material? Material

---A parallelogram with the sides `u` and `v`. Its front is where `u:cross(v)` points.
---@param corner Vector
---@param u Vector
---@param v Vector
---@param material? Material
---@return Shape
---@overload fun(fields: quad.fields): Shape
function quad(corner, u, v, material) end

---@class triangle.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] Vector?
---@field [4] Material?
---@field a? Vector
---@field b? Vector
---@field c? Vector
---@field material? Material

---From its front, the corners run counter-clockwise.
---@param a Vector
---@param b Vector
---@param c Vector
---@param material? Material
---@return Shape
---@overload fun(fields: triangle.fields): Shape
function triangle(a, b, c, material) end

---@class box.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] Material?
---@field low? Vector
---@field high? Vector
---@field material? Material

---A box between any two opposite corners.
---@param low Vector
---@param high Vector
---@param material? Material
---@return Shape
---@overload fun(fields: box.fields): Shape
function box(low, high, material) end

---@class plane.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] Material?
---@field point? Vector
---@field normal? Vector
---@field material? Material

---An endless plane.
---@param point Vector
---@param normal Vector
---@param material? Material
---@return Shape
---@overload fun(fields: plane.fields): Shape
function plane(point, normal, material) end

---@class disk.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] number?
---@field [4] Material?
---@field center? Vector
---@field normal? Vector
---@field radius? number
---@field material? Material

---A flat circle.
---@param center Vector
---@param normal Vector
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(fields: disk.fields): Shape
function disk(center, normal, radius, material) end

---@class cylinder.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] number?
---@field [4] Material?
---@field a? Vector
---@field b? Vector
---@field radius? number
---@field material? Material

---A closed cylinder from `a` to `b`.
---@param a Vector
---@param b Vector
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(fields: cylinder.fields): Shape
function cylinder(a, b, radius, material) end

---@class cone.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] number?
---@field [4] Material?
---@field base? Vector
---@field tip? Vector
---@field radius? number
---@field material? Material

---A closed cone. `radius` is that of its base.
---@param base Vector
---@param tip Vector
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(fields: cone.fields): Shape
function cone(base, tip, radius, material) end

---The shapes as one, to transform or use many times.
---@param ... Shapes|false
---@return Shape
function group(...) end
