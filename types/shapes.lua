---@meta _

---A shape, or a list of them. A list may hold lists, and `false` is skipped.
---@alias Shapes Shape|(Shapes|false)[]

---A vector, or one number for all three of its components.
---@alias Point Vector|number

---@class sphere.fields
---@field [1] Point?
---@field [2] number?
---@field [3] Material?
---@field center? Point
---@field radius? number
---@field material? Material

---A ball. A negative radius turns it inside out.
---@param center Point
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(fields: sphere.fields): Shape
function sphere(center, radius, material) end

---@class quad.fields
---@field [1] Point?
---@field [2] Point?
---@field [3] Point?
---@field [4] Material?
---@field corner? Point
---@field u? Point
---@field v? Point
---@field material? Material

---A parallelogram with the sides `u` and `v`. Its front is where `u:cross(v)` points.
---@param corner Point
---@param u Point
---@param v Point
---@param material? Material
---@return Shape
---@overload fun(fields: quad.fields): Shape
function quad(corner, u, v, material) end

---@class triangle.fields
---@field [1] Point?
---@field [2] Point?
---@field [3] Point?
---@field [4] Material?
---@field a? Point
---@field b? Point
---@field c? Point
---@field material? Material

---From its front, the corners run counter-clockwise.
---@param a Point
---@param b Point
---@param c Point
---@param material? Material
---@return Shape
---@overload fun(fields: triangle.fields): Shape
function triangle(a, b, c, material) end

---@class box.fields
---@field [1] Point?
---@field [2] Point?
---@field [3] Material?
---@field low? Point
---@field high? Point
---@field material? Material

---A box between any two opposite corners.
---@param low Point
---@param high Point
---@param material? Material
---@return Shape
---@overload fun(fields: box.fields): Shape
function box(low, high, material) end

---@class plane.fields
---@field [1] Point?
---@field [2] Point?
---@field [3] Material?
---@field point? Point
---@field normal? Point
---@field material? Material

---An endless plane.
---@param point Point
---@param normal Point
---@param material? Material
---@return Shape
---@overload fun(fields: plane.fields): Shape
function plane(point, normal, material) end

---@class disk.fields
---@field [1] Point?
---@field [2] Point?
---@field [3] number?
---@field [4] Material?
---@field center? Point
---@field normal? Point
---@field radius? number
---@field material? Material

---A flat circle.
---@param center Point
---@param normal Point
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(fields: disk.fields): Shape
function disk(center, normal, radius, material) end

---@class cylinder.fields
---@field [1] Point?
---@field [2] Point?
---@field [3] number?
---@field [4] Material?
---@field a? Point
---@field b? Point
---@field radius? number
---@field material? Material

---A closed cylinder from `a` to `b`.
---@param a Point
---@param b Point
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(fields: cylinder.fields): Shape
function cylinder(a, b, radius, material) end

---@class cone.fields
---@field [1] Point?
---@field [2] Point?
---@field [3] number?
---@field [4] Material?
---@field base? Point
---@field tip? Point
---@field radius? number
---@field material? Material
---@field tip_radius? number Default 0. It may be the larger radius.

---A closed cone. `radius` is that of its base.
---@param base Point
---@param tip Point
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(base: Point, tip: Point, radius: number, options: cone.fields): Shape
---@overload fun(fields: cone.fields): Shape
function cone(base, tip, radius, material) end

---The shapes as one, to transform or use many times.
---@param ... Shapes|false
---@return Shape
function group(...) end
