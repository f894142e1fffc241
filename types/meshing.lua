---@meta _

---@class lathe.fields
---@field [1] Vector[]?
---@field [2] Material?
---@field profile? Vector[] Pairs `{radius, height}`. One that is given twice is a corner.
---@field material? Material
---@field smooth? boolean Runs a spline through the points.
---@field steps? integer Around the axis. Default 128.

---A profile, turned about the y axis. It is closed if the profile starts and ends on the axis, or where it began.
---@param profile Vector[] Pairs `{radius, height}`.
---@param material? Material
---@return Shape
---@overload fun(profile: Vector[], options: lathe.fields): Shape
---@overload fun(fields: lathe.fields): Shape
function lathe(profile, material) end

---@class torus.fields
---@field [1] Point?
---@field [2] number?
---@field [3] number?
---@field [4] Material?
---@field center? Point
---@field radius? number To the middle of the tube.
---@field tube_radius? number
---@field material? Material
---@field steps? integer Around the axis. Default 256.

---A ring that lies flat.
---@param center Point
---@param radius number To the middle of the tube.
---@param tube_radius number
---@param material? Material
---@return Shape
---@overload fun(center: Point, radius: number, tube_radius: number, options: torus.fields): Shape
---@overload fun(fields: torus.fields): Shape
function torus(center, radius, tube_radius, material) end

---@alias SurfacePoint fun(u: number, v: number): Vector

---@class surface.fields
---@field [1] SurfacePoint?
---@field [2] Material?
---@field point? SurfacePoint For u and v from 0 to 1.
---@field material? Material
---@field steps? integer|integer[] Or a pair, for u and v. Default 128.

---A smooth mesh through the points of a function. Its borders are joined where they meet.
---@param point SurfacePoint For u and v from 0 to 1.
---@param material? Material
---@return Shape
---@overload fun(point: SurfacePoint, options: surface.fields): Shape
---@overload fun(fields: surface.fields): Shape
function surface(point, material) end

---@alias Heights (fun(x: number, z: number): number)|Image|string

---@class heightfield.fields
---@field [1] Heights?
---@field [2] Point?
---@field [3] Point?
---@field [4] Material?
---@field height? Heights A function gives y. An image's 0 and 1 are the box's bottom and top.
---@field low? Point
---@field high? Point
---@field material? Material
---@field steps? integer|integer[] Or a pair, for x and z. Default 256.

---Terrain over the x and z of a box.
---@param height Heights A function gives y. An image's 0 and 1 are the box's bottom and top.
---@param low Point
---@param high Point
---@param material? Material
---@return Shape
---@overload fun(height: Heights, low: Point, high: Point, options: heightfield.fields): Shape
---@overload fun(fields: heightfield.fields): Shape
function heightfield(height, low, high, material) end
