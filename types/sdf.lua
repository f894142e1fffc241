---@meta _

---How far a point is from a solid's surface. Negative inside it.
---@alias Distance fun(p: Vec3): number

---@class sdf.fields
---@field [1] Distance?
---@field [2] (Vector|number)?
---@field [3] (Vector|number)?
---@field [4] Material?
---@field distance? Distance
---@field low? Vector|number
---@field high? Vector|number
---@field material? Material

---The solid in which `distance(p)` is negative, within the box from `low` to `high`. Its helpers make such functions.
---@class rtlua.sdf
---@overload fun(distance: Distance, low: Vector|number, high: Vector|number, material?: Material): Shape
---@overload fun(fields: sdf.fields): Shape
sdf = {}

---A ball, by default about the origin.
---@param center Vector
---@param radius number
---@return Distance
---@overload fun(radius: number): Distance
---@overload fun(fields: {[1]: (Vector|number)?, [2]: number?, center: Vector?, radius: number?}): Distance
function sdf.sphere(center, radius) end

---@class sdf.box.fields
---@field [1] (Vector|number)?
---@field [2] (Vector|number)?
---@field low? Point
---@field high? Point
---@field size? Vector|number In place of the corners.

---A box between two corners, or of a size about the origin.
---@param low Point
---@param high Point
---@return Distance
---@overload fun(size: Vec3|number): Distance
---@overload fun(fields: sdf.box.fields): Distance
function sdf.box(low, high) end

---@class sdf.cylinder.fields
---@field [1] (Vector|number)?
---@field [2] (Vector|number)?
---@field [3] number?
---@field a? Vector
---@field b? Vector
---@field radius? number
---@field height? number In place of the ends: upright, about the origin.

---A cylinder from `a` to `b`, or upright about the origin.
---@param a Vector
---@param b Vector
---@param radius number
---@return Distance
---@overload fun(radius: number, height: number): Distance
---@overload fun(fields: sdf.cylinder.fields): Distance
function sdf.cylinder(a, b, radius) end

---@class sdf.cone.fields
---@field [1] (Vector|number)?
---@field [2] (Vector|number)?
---@field [3] number?
---@field base? Vector
---@field tip? Vector
---@field radius? number
---@field height? number In place of the ends: upright, about the origin.

---A cone from `base` to `tip`, or upright about the origin.
---@param base Vector
---@param tip Vector
---@param radius number
---@return Distance
---@overload fun(radius: number, height: number): Distance
---@overload fun(fields: sdf.cone.fields): Distance
function sdf.cone(base, tip, radius) end

---@class sdf.capsule.fields
---@field [1] (Vector|number)?
---@field [2] (Vector|number)?
---@field [3] number?
---@field a? Vector
---@field b? Vector
---@field radius? number
---@field height? number In place of the ends: upright, about the origin.

---All within `radius` of the line from `a` to `b`, or of an upright one.
---@param a Vector
---@param b Vector
---@param radius number
---@return Distance
---@overload fun(radius: number, height: number): Distance
---@overload fun(fields: sdf.capsule.fields): Distance
function sdf.capsule(a, b, radius) end

---@class sdf.torus.fields
---@field [1] (Vector|number)?
---@field [2] number?
---@field [3] number?
---@field center? Vector
---@field radius? number
---@field tube_radius? number

---A ring that lies level.
---@param center Vector
---@param radius number
---@param tube_radius number
---@return Distance
---@overload fun(radius: number, tube_radius: number): Distance
---@overload fun(fields: sdf.torus.fields): Distance
function sdf.torus(center, radius, tube_radius) end

---All that is behind a plane.
---@param point Vector
---@param normal Vector
---@return Distance
---@overload fun(normal: Vec3): Distance
---@overload fun(fields: {[1]: (Vector|number)?, [2]: (Vector|number)?, point: Vector?, normal: Vector?}): Distance
function sdf.plane(point, normal) end
