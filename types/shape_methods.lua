---@meta _

---A shape as a call's only argument. It has no members, so an editor offers none among the fields of a table there.
---@class AnyShape

---A surface, a lamp, a volume or a group. Transforms return a new shape, and apply in order about the origin.
---@class Shape: AnyShape
---@operator sub(Shapes): Shape
---@operator band(Shapes): Shape
---@operator bor(Shapes): Shape
local Shape = {}

---The shape in another place.
---@param offset Vec3
---@return Shape
---@overload fun(self: Shape, fields: {[1]: (Vector|number)?, offset: Vector?}): Shape
function Shape:translate(offset) end

---Turned counter-clockwise, seen from the tip of the axis.
---@param axis Vector
---@param degrees number
---@return Shape
---@overload fun(self: Shape, fields: {[1]: Vector?, [2]: number?, axis: Vector?, degrees: number?}): Shape
function Shape:rotate(axis, degrees) end

---Scaled by one factor, or by one for each axis. A negative factor mirrors.
---@param factor Vec3|number
---@return Shape
---@overload fun(self: Shape, fields: {[1]: (Vector|number)?, factor: (Vector|number)?}): Shape
function Shape:scale(factor) end

---Turned so that +y points along the direction.
---@param direction Vec3
---@return Shape
---@overload fun(self: Shape, fields: {[1]: (Vector|number)?, direction: Vector?}): Shape
function Shape:align(direction) end

---Scaled so that its longest side is `size`, centred on the y axis and standing on y = 0.
---@param size? number Default 1.
---@return Shape
---@overload fun(self: Shape, fields: {[1]: number?, size: number?}): Shape
function Shape:fit(size) end

---Transformed by 3 or 4 rows of 4 numbers, with the offset in the last column.
---@param matrix number[][]
---@return Shape
---@overload fun(self: Shape, fields: {[1]: number[][]?, matrix: number[][]?}): Shape
function Shape:transform(matrix) end

---Motion blur: it travels so far while the shutter is open.
---@param offset Vec3
---@return Shape
---@overload fun(self: Shape, fields: {[1]: (Vector|number)?, offset: Vector?}): Shape
function Shape:move(offset) end

---Motion blur: it turns so far while the shutter is open.
---@param axis Vector
---@param degrees number
---@return Shape
---@overload fun(self: Shape, fields: {[1]: Vector?, [2]: number?, axis: Vector?, degrees: number?}): Shape
function Shape:spin(axis, degrees) end

---All its surfaces in another material. The outermost `:with` wins.
---@param material Material|table<string, any> For a model, also changes by the names of parts and materials.
---@return Shape
---@overload fun(self: Shape, fields: {[1]: Material?, material: Material?}): Shape
function Shape:with(material) end

---A model's parts: one for each mesh in each node, in the file's order.
---@return {name: string, material_name: string, material: Material, shape: Shape}[]
function Shape:parts() end

---A model without the parts that have these names, or whose materials do.
---@param ... string
---@return Shape
---@overload fun(self: Shape, names: string[]): Shape
function Shape:without(...) end

---@class pose.fields
---@field [1] (string|integer|false)?
---@field [2] number?
---@field [3] (string|integer|false)?
---@field animation? string|integer|false
---@field time? number
---@field variant? string|integer|false

---A model at another time or in another variant. What is not given stays as it is.
---@param animation? string|integer|false By name or number; `false` for none.
---@param time? number In seconds.
---@param variant? string|integer|false
---@return Shape
---@overload fun(self: Shape, fields: pose.fields): Shape
function Shape:pose(animation, time, variant) end

---A model's animations, with their durations in seconds.
---@return {name: string, duration: number}[]
function Shape:animations() end

---The names of a model's variants.
---@return string[]
function Shape:variants() end

---A model's cameras, posed.
---@return Camera[]
function Shape:cameras() end

---A model's lamps, posed. They are not in its shape.
---@return Shape[]
function Shape:lights() end

---With a whole number for the `id` pass. The outermost `:tag` wins.
---@param id number
---@return Shape
---@overload fun(self: Shape, fields: {[1]: number?, id: number?}): Shape
function Shape:tag(id) end

---@alias Hiding "camera"|"reflections"|"shadows"

---Unseen by the camera, or in gloss, mirrors and glass; or blocking no light. Works on lamps and volumes too.
---@param ... Hiding
---@return Shape
---@overload fun(self: Shape, list: Hiding[]): Shape
function Shape:hide(...) end

---The smallest box around it. Planes and lamps do not count, and with nothing else the result is `nil`.
---@return Vec3 low
---@return Vec3 high
function Shape:bounds() end

---The centre of its bounds, and the least radius about that which holds it. `nil` if it has no bounds.
---@return Vec3 center
---@return number radius
function Shape:bounding_sphere() end

---Where a ray meets a surface.
---@class Hit
---@field t number The distance along the ray.
---@field point Vec3
---@field normal Vec3 Unit, and facing the ray.
---@field front_face boolean
---@field u number As a texture gets it.
---@field v number
---@field tag integer? From the outermost `:tag`.
---@field material Material? `nil` if the shape was given none.

---@class subdivide.fields
---@field [1] integer?
---@field levels? integer Default 1.
---@field smooth? boolean `false` cuts the faces and leaves them where they are.

---Its meshes, made rounder. Each level has four times the faces.
---@param levels? integer Default 1.
---@return Shape
---@overload fun(self: Shape, levels: integer, options: subdivide.fields): Shape
---@overload fun(self: Shape, fields: subdivide.fields): Shape
function Shape:subdivide(levels) end

---@alias Displacement (fun(p: Vec3, n: Vec3, u: number, v: number): number)|Texture|number

---With each vertex moved along its normal.
---@param distance Displacement
---@return Shape
---@overload fun(self: Shape, fields: {[1]: Displacement?, distance: Displacement?}): Shape
function Shape:displace(distance) end

---Random points on its surface, evenly spread by area, with outward normals.
---@param count integer
---@return {point: Vec3, normal: Vec3}[]
---@overload fun(self: Shape, fields: {[1]: integer?, count: integer?}): {point: Vec3, normal: Vec3}[]
function Shape:scatter(count) end

---The first surface along the ray, or `nil`.
---@param ray Ray
---@return Hit?
---@overload fun(self: Shape, fields: {[1]: Ray?, ray: Ray?}): Hit?
function Shape:hit(ray) end

---A half line.
---@class Ray
---@field origin Vec3
---@field direction Vec3 Unit.
local Ray = {}

---The point at this distance from the origin.
---@param t number
---@return Vec3
---@overload fun(self: Ray, fields: {[1]: number?, t: number?}): Vec3
function Ray:at(t) end

---Makes a ray, for `shape:hit`. The direction is made unit.
---@param origin Vector
---@param direction Vector
---@return Ray
---@overload fun(fields: {[1]: Vector?, [2]: Vector?, origin: Vector?, direction: Vector?}): Ray
function ray(origin, direction) end
