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
