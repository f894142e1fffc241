---@meta _

---Lamps. They go in the world, and can be transformed like shapes.
---@class rtlua.light
light = {}

---@class light.sun.fields
---@field [1] (Vector|number)?
---@field [2] Color?
---@field [3] number?
---@field direction? Vector Points at the sun.
---@field color? Color The irradiance on a surface that faces it. Default 1.
---@field angle? number Degrees across its disc. Default 0.53.

---A distant lamp.
---@param direction AnyVec3 Points at the sun.
---@param color? Color The irradiance on a surface that faces it. Default 1.
---@param angle? number Degrees across its disc. Default 0.53.
---@return Shape
---@overload fun(direction: Vector, color: Color, angle?: number): Shape
---@overload fun(fields: light.sun.fields): Shape
function light.sun(direction, color, angle) end

---@class light.point.fields
---@field [1] (Vector|number)?
---@field [2] Color?
---@field [3] number?
---@field position? Vector
---@field color? Color The irradiance from one unit away. Default 1.
---@field radius? number Above 0 it can be seen, and casts soft shadows.

---A lamp that shines all around.
---@param position AnyVec3
---@param color? Color The irradiance from one unit away. Default 1.
---@param radius? number Above 0 it can be seen, and casts soft shadows.
---@return Shape
---@overload fun(position: Vector, color: Color, radius?: number): Shape
---@overload fun(fields: light.point.fields): Shape
function light.point(position, color, radius) end

---@class light.spot.fields
---@field [1] (Vector|number)?
---@field [2] (Vector|number)?
---@field [3] Color?
---@field [4] number?
---@field [5] number?
---@field position? Vector
---@field lookat? Vector Default the origin.
---@field color? Color The irradiance from one unit away. Default 1.
---@field angle? number Degrees across the whole beam. Default 45.
---@field blend? number The outer share of the beam, over which it fades. Default 0.15.

---A lamp with a beam.
---@param position AnyVec3
---@param lookat? Vector Default the origin.
---@param color? Color The irradiance from one unit away. Default 1.
---@param angle? number Degrees across the whole beam. Default 45.
---@param blend? number The outer share of the beam, over which it fades. Default 0.15.
---@return Shape
---@overload fun(position: Vector, lookat: Vector, color?: Color, angle?: number, blend?: number): Shape
---@overload fun(fields: light.spot.fields): Shape
function light.spot(position, lookat, color, angle, blend) end

---@class light.area.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] (number|number[])?
---@field [4] Color?
---@field position? Vector Its centre.
---@field lookat? Vector Default the origin.
---@field size? number|number[] A square's side, or a width and a height. Default 1.
---@field color? Color As for a point light: from afar, on its axis, the two give the same light. Default 1.

---A softbox. The camera does not see it, reflections do, and it casts no shadow.
---@param position AnyVec3 Its centre.
---@param lookat? Vector Default the origin.
---@param size? number|number[] A square's side, or a width and a height. Default 1.
---@param color? Color As for a point light: from afar, on its axis, the two give the same light. Default 1.
---@return Shape
---@overload fun(position: Vector, lookat: Vector, size?: number|number[], color?: Color): Shape
---@overload fun(fields: light.area.fields): Shape
function light.area(position, lookat, size, color) end

---@alias Filling Color|Texture|fun(p: Vec3): Color

---@class volume.fields
---@field [1] Shapes?
---@field [2] Filling?
---@field [3] Paint?
---@field [4] number?
---@field boundary? Shapes It is not drawn.
---@field density? Filling A share of exp(-density × distance) gets through.
---@field albedo? Paint The share of the light that is scattered and not absorbed. Default 1.
---@field anisotropy? number From -0.999 to 0.999. Above 0, fog glows toward a lamp.
---@field max_density? number The most that a function or texture gives, and needed with them.
---@field emit? Filling The radiance that each unit of distance adds, whatever the density. Default 0.

---Fills a closed shape with fog.
---@param boundary Shapes It is not drawn.
---@param density Filling A share of exp(-density × distance) gets through.
---@param albedo? Paint The share of the light that is scattered and not absorbed. Default 1.
---@param anisotropy? number From -0.999 to 0.999. Above 0, fog glows toward a lamp.
---@return Shape
---@overload fun(boundary: Shapes, density: Filling, options: volume.fields): Shape
---@overload fun(fields: volume.fields): Shape
function volume(boundary, density, albedo, anisotropy) end
