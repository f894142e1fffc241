---@meta _

---@class SaveOptions
---@field exposure? number In stops. Default 0.
---@field gamma? number|"srgb" Default "srgb". The book's is 2.
---@field tonemap? "none"|"neutral"|"agx"|false What becomes of light above 1. Default "none".
---@field bits? 8|16 For PNG and PPM. Default 8.
---@field quality? number From 1 to 100, for JPEG, WebP, MP4 and WebM.
---@field fps? number For video. By default that of its first frame, or 30.

---Linear float RGBA. Pixel (1, 1) is at the top left.
---@class Image
---@field width integer
---@field height integer
---@field skipped boolean Whether it is a frame that this run left out. Reading its pixels traces it.
local Image = {}

---Reads a pixel.
---@param x number
---@param y number
---@return Vec3 color
---@return number alpha
---@overload fun(self: Image, fields: {[1]: number?, [2]: number?, x: number?, y: number?}): Vec3, number
function Image:get(x, y) end

---@class Image.set.fields
---@field [1] number?
---@field [2] number?
---@field [3] Color?
---@field [4] number?
---@field x? number
---@field y? number
---@field color? Color
---@field alpha? number

---Writes a pixel, by default an opaque one.
---@param x number
---@param y number
---@param color Color
---@param alpha? number
---@overload fun(self: Image, fields: Image.set.fields)
function Image:set(x, y, color, alpha) end

---Copies `other` with its top left pixel at (x, y), and cuts off what overhangs.
---@param other Image
---@param x number
---@param y number
---@overload fun(self: Image, fields: {[1]: Image?, [2]: number?, [3]: number?, other: Image?, x: number?, y: number?})
function Image:paste(other, x, y) end

---@class Image.crop.fields
---@field [1] number?
---@field [2] number?
---@field [3] number?
---@field [4] number?
---@field x? number
---@field y? number
---@field width? number
---@field height? number

---The part whose top left pixel is (x, y), with its passes.
---@param x number
---@param y number
---@param width number
---@param height number
---@return Image
---@overload fun(self: Image, fields: Image.crop.fields): Image
function Image:crop(x, y, width, height) end

---A filtered copy of another size. A side that is left out follows from the other.
---@param width? number
---@param height? number
---@return Image
---@overload fun(self: Image, fields: image.fields): Image
function Image:resize(width, height) end

---@class Image.over.fields
---@field [1] Image|Color?
---@field [2] number?
---@field [3] number?
---@field below? Image|Color
---@field x? number
---@field y? number

---A copy of `below` with this image blended in at (x, y). A colour or a file's name serves as a backdrop.
---@param below Image|Color
---@param x? number
---@param y? number
---@return Image
---@overload fun(self: Image, fields: Image.over.fields): Image
function Image:over(below, x, y) end

---A copy that has been through the effects.
---@param effects Effects
---@return Image
---@overload fun(self: Image, fields: {[1]: Effects?, effects: Effects?}): Image
function Image:apply(effects) end

---One of the passes that `render` was asked for.
---@param name Pass
---@return Image
---@overload fun(self: Image, fields: {[1]: Pass?, name: Pass?}): Image
function Image:pass(name) end

---Writes a .png, .jpg, .webp, .ppm, .pfm, .hdr or .exr file, or the next frame of a video or of "f####.png".
---@param path string
---@param options? SaveOptions
---@overload fun(self: Image, fields: {[1]: string?, [2]: SaveOptions?, path: string?, options: SaveOptions?})
function Image:save(path, options) end

---@class image.fields
---@field [1] number?
---@field [2] number?
---@field width? number
---@field height? number

---Makes an opaque black image.
---@class rtlua.image
---@overload fun(width: number, height: number): Image
---@overload fun(fields: image.fields): Image
image = {}

---@class LoadOptions
---@field linear? boolean Take an 8- or 16-bit file as it is, and do not decode it from sRGB.

---@class image.load.fields
---@field [1] string?
---@field [2] LoadOptions?
---@field path? string
---@field options? LoadOptions
---@field linear? boolean As in the options.

---Reads a file from the working directory, or else from beside the script.
---@param path string
---@param options? LoadOptions
---@return Image
---@overload fun(fields: image.load.fields): Image
function image.load(path, options) end

---Reads data, and writes the labels of a data set.
---@class rtlua.json
---@field null table Stands for JSON's null.
json = {}

---Writes tables, vectors, numbers, strings and booleans, with sorted keys.
---@param path string
---@param value any
---@overload fun(fields: {[1]: string?, [2]: any?, path: string?, value: any?})
function json.save(path, value) end

---Reads a file into tables. A null is `json.null`.
---@param path string
---@return any
---@overload fun(fields: {[1]: string?, path: string?}): any
function json.load(path) end
