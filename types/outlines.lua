---@meta _

---@alias Pair number[]|Vec3 `{x, y}`
---@alias Align "left"|"center"|"right"

---A flat region in x and y. `-`, `&` and `|` combine two.
---@class Outline
---@operator sub(Outline): Outline
---@operator band(Outline): Outline
---@operator bor(Outline): Outline
local Outline = {}

---@class extrude.fields
---@field [1] number?
---@field depth? number
---@field bevel? number The radius to which edges are rounded, inward. Default 0.
---@field material? Material In place of an SVG file's colours.

---A closed shape from z = 0 to `depth`.
---@param depth number
---@return Shape
---@overload fun(self: Outline, depth: number, options: extrude.fields): Shape
---@overload fun(self: Outline, fields: extrude.fields): Shape
function Outline:extrude(depth) end

---Grown with round corners, or shrunk if `distance` is negative.
---@param distance number
---@return Outline
---@overload fun(self: Outline, fields: {[1]: number?, distance: number?}): Outline
function Outline:offset(distance) end

---The outline in another place.
---@param x number|Pair
---@param y? number
---@return Outline
---@overload fun(self: Outline, fields: {[1]: number?, [2]: number?, x: number?, y: number?}): Outline
function Outline:translate(x, y) end

---Turned counter-clockwise about the origin.
---@param degrees number
---@return Outline
---@overload fun(self: Outline, fields: {[1]: number?, degrees: number?}): Outline
function Outline:rotate(degrees) end

---Scaled by one factor, or by one for each axis. A negative factor mirrors.
---@param x number|Pair
---@param y? number
---@return Outline
---@overload fun(self: Outline, fields: {[1]: number?, [2]: number?, x: number?, y: number?}): Outline
function Outline:scale(x, y) end

---The corners of the box around it, or nil if it is empty.
---@return Vec3 low
---@return Vec3 high
function Outline:bounds() end

---Flat regions, to be extruded.
outline = {}

---What crosses itself is filled by the non-zero rule.
---@param points Pair[]
---@return Outline
---@overload fun(fields: {[1]: Pair[]?, points: Pair[]?}): Outline
function outline.polygon(points) end

---Centred on the origin.
---@param radius number
---@return Outline
---@overload fun(fields: {[1]: number?, radius: number?}): Outline
function outline.circle(radius) end

---Centred on the origin.
---@param width number
---@param height number
---@return Outline
---@overload fun(fields: {[1]: number?, [2]: number?, width: number?, height: number?}): Outline
function outline.rectangle(width, height) end

---From SVG's path data, with y negated.
---@param data string
---@return Outline
---@overload fun(fields: {[1]: string?, data: string?}): Outline
function outline.path(data) end

---An SVG file's fills and strokes with their colours, in pixels, with y negated.
---@param path string In the working directory, or beside the script.
---@return Outline
---@overload fun(fields: {[1]: string?, path: string?}): Outline
function outline.svg(path) end

---@class outline.text.fields
---@field [1] (string|number)?
---@field [2] number?
---@field string? string|number UTF-8, with `\n` between lines.
---@field size? number Of the em. Default 1.
---@field font? string A file or a family, and perhaps a style: "Inter.ttf:bold", "DejaVu Serif". Default "sans-serif".
---@field align? Align Which part of each line is at x = 0. Default "left".

---Letters, whose first baseline runs along +x from the origin.
---@param string string|number UTF-8, with `\n` between lines.
---@param size? number Of the em. Default 1.
---@return Outline
---@overload fun(string: string|number, options: outline.text.fields): Outline
---@overload fun(fields: outline.text.fields): Outline
function outline.text(string, size) end

---@class text.fields
---@field [1] (string|number)?
---@field [2] number?
---@field [3] number?
---@field string? string|number UTF-8, with `\n` between lines.
---@field size? number Of the em. Default 1.
---@field depth? number Default 0.2.
---@field bevel? number The radius to which edges are rounded, inward. Default 0.
---@field material? Material
---@field font? string A file or a family, and perhaps a style: "Inter.ttf:bold", "DejaVu Serif". Default "sans-serif".
---@field align? Align Which part of each line is at x = 0. Default "left".

---Solid letters that face +z. The first baseline runs along +x from the origin.
---@param string string|number UTF-8, with `\n` between lines.
---@param size? number Of the em. Default 1.
---@param depth? number Default 0.2.
---@return Shape
---@overload fun(string: string|number, options: text.fields): Shape
---@overload fun(fields: text.fields): Shape
function text(string, size, depth) end
