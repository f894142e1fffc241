---@meta _

---@class tube.fields
---@field [1] Vector[]?
---@field [2] number?
---@field [3] Material?
---@field points? Vector[]
---@field radius? number
---@field material? Material

---A closed tube that runs straight from point to point. If the last point is the first, it is a ring.
---@param points Vector[]
---@param radius number
---@param material? Material
---@return Shape
---@overload fun(fields: tube.fields): Shape
function tube(points, radius, material) end

---@class points.fields
---@field [1] (Vector[]|fun(i: integer): Vector)?
---@field [2] Radii?
---@field [3] Material?
---@field positions? Vector[]|fun(i: integer): Vector
---@field radius? Radii
---@field material? Material
---@field colors? Color[]|fun(p: Vec3, i: integer): Color One for each point. They multiply the material's colour.
---@field count? integer How many points a function is to give.

---@alias Radii number|number[]|fun(p: Vec3, i: integer): number

---Many balls as one shape.
---@param positions Vector[]
---@param radius Radii
---@param material? Material
---@return Shape
---@overload fun(positions: Vector[], radius: Radii, options: points.fields): Shape
---@overload fun(fields: points.fields): Shape
function points(positions, radius, material) end

---@class curve.fields
---@field [1] (Vector[]|fun(i: integer): Vector)?
---@field [2] Radii?
---@field [3] Material?
---@field points? Vector[]|fun(i: integer): Vector
---@field radius? Radii
---@field material? Material
---@field colors? Color[]|fun(p: Vec3, i: integer): Color One for each point. They multiply the material's colour.
---@field count? integer How many points a function is to give.
---@field smooth? boolean Runs a spline through the points.

---A round line with round joints and ends.
---@param points Vector[]
---@param radius Radii
---@param material? Material
---@return Shape
---@overload fun(points: Vector[], radius: Radii, options: curve.fields): Shape
---@overload fun(fields: curve.fields): Shape
function curve(points, radius, material) end

---@class mesh.fields
---@field [1] Vector[]?
---@field [2] number[][]?
---@field [3] Material?
---@field vertices? Vector[]
---@field faces? number[][] Indices of `vertices`, counter-clockwise from the front.
---@field material? Material
---@field normals? Vector[] One for each vertex.
---@field uvs? Vector[] A pair `{u, v}` for each vertex.
---@field colors? Color[] One for each vertex. They multiply the material's colour.
---@field smooth? boolean `true` works out normals, and `false` ignores `normals`.
---@field crease? number Edges that bend by more degrees than this stay sharp. It turns `smooth` on.
---@field moved? Vector[] The vertices as the shutter closes.

---A surface of polygons.
---@param vertices Vector[]
---@param faces number[][] Indices of `vertices`, counter-clockwise from the front.
---@param material? Material
---@return Shape
---@overload fun(vertices: Vector[], faces: number[][], options: mesh.fields): Shape
---@overload fun(fields: mesh.fields): Shape
function mesh(vertices, faces, material) end

---@alias Axis "x"|"y"|"z"|"-x"|"-y"|"-z"|"+x"|"+y"|"+z"|"X"|"Y"|"Z"|"-X"|"-Y"|"-Z"|"+X"|"+Y"|"+Z"

---@class model.fields
---@field [1] string?
---@field [2] Material?
---@field path? string In the working directory, or beside the script.
---@field material? Material In place of the file's.
---@field up? Axis The file's axis that points up. Default "y".
---@field animation? string|integer|false By name or number. With only a `time`, the first.
---@field time? number In seconds. Default 0.
---@field variant? string|integer|false A glTF's set of materials, by name or number.

---Reads OBJ, PLY, STL, glTF and more, with the materials and textures.
---@param path string In the working directory, or beside the script.
---@param material? Material In place of the file's.
---@return Shape
---@overload fun(path: string, options: model.fields): Shape
---@overload fun(fields: model.fields): Shape
function model(path, material) end
