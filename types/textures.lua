---@meta _

---@class Texture.fields
---@field [1] Vector?
---@field [2] Vector?
---@field [3] number?
---@field [4] number?
---@field p? Vector
---@field n? Vector
---@field u? number
---@field v? number

---A colour that varies over a surface. Call it to get the colour at a point.
---@class Texture
---@overload fun(p: Vector, n?: Vector, u?: number, v?: number): Vec3
---@overload fun(u: number, v: number): Vec3
---@overload fun(fields: Texture.fields): Vec3

---Patterns and images, for any colour or amount of a material. A Lua function serves too.
---@class rtlua.texture
texture = {}

---Cubes of this size that fill space.
---@param size number
---@param even Paint
---@param odd Paint
---@return Texture
---@overload fun(fields: {[1]: number?, [2]: Paint?, [3]: Paint?, size: number?, even: Paint?, odd: Paint?}): Texture
function texture.checker(size, even, odd) end

---@class texture.noise.fields
---@field [1] number?
---@field scale? number The frequency of the stripes. Default 1.

---The book's marble.
---@param scale? number The frequency of the stripes. Default 1.
---@return Texture
---@overload fun(fields: texture.noise.fields): Texture
function texture.noise(scale) end

---@class texture.image.fields
---@field [1] (string|Image|Texture)?
---@field path? string|Image|Texture
---@field image? Image|Texture In place of `path`.
---@field channel? "r"|"g"|"b"|"a" That one alone, as a grey.
---@field factor? Color The value becomes `factor * value + offset`.
---@field offset? Color
---@field cutoff? number The value becomes 1 from here up, and 0 below.
---@field tiles? number|number[] How often it repeats in a unit of u and v.
---@field wrap? "tile"|"repeat"|"clamp"|"mirror" Beyond its edges.
---@field nearest? boolean Square pixels, with no filtering.
---@field linear? boolean Never decode it from sRGB.

---A file, a copy of an image, or another view of an image texture.
---@param path string|Image|Texture
---@return Texture
---@overload fun(path: string|Image|Texture, options: texture.image.fields): Texture
---@overload fun(fields: texture.image.fields): Texture
function texture.image(path) end

---Noise with a grain of about one unit. It has the same values in a script as in a picture.
---@class rtlua.noise
noise = {}

---Smooth, within -1 to 1 and mostly within ±0.4.
---@param p Vec3
---@return number
---@overload fun(fields: {[1]: (Vector|number)?, p: Vector?}): number
function noise.perlin(p) end

---The distance to the nearest of scattered sites.
---@param p Vec3
---@return number
---@overload fun(fields: {[1]: (Vector|number)?, p: Vector?}): number
function noise.voronoi(p) end

---How much farther the second nearest site is: 0 on the walls between cells.
---@param p Vec3
---@return number
---@overload fun(fields: {[1]: (Vector|number)?, p: Vector?}): number
function noise.cracks(p) end

---A random number from 0 to 1 for each Voronoi cell.
---@param p Vec3
---@return number
---@overload fun(fields: {[1]: (Vector|number)?, p: Vector?}): number
function noise.patches(p) end

---A random number from 0 to 1 for each unit cube.
---@param p Vec3
---@return number
---@overload fun(fields: {[1]: (Vector|number)?, p: Vector?}): number
function noise.hash(p) end

---@class noise.fbm.fields
---@field [1] (Vector|number)?
---@field [2] number?
---@field p? Vector
---@field octaves? number From 1 to 16. Default 4.

---Layers of Perlin noise, each twice as fine and half as strong.
---@param p AnyVec3
---@param octaves? number From 1 to 16. Default 4.
---@return number
---@overload fun(p: Vector, octaves: number): number
---@overload fun(fields: noise.fbm.fields): number
function noise.fbm(p, octaves) end
