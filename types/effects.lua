---@meta _

---A step for `render`'s `effects` or `image:apply`.
---@class Effect

---u runs to the right and v upward, from 0 to 1.
---@alias EffectFunction fun(color: Vec3, u: number, v: number): Color
---@alias Effects Effect|EffectFunction|(Effect|EffectFunction|false)[]

---What can be done to a finished picture, in linear light.
---@class rtlua.effect
effect = {}

---Spreads a share of the light into a glow. Backdrops and overlays give none.
---@param strength? number From 0 to 1. Default 0.05.
---@return Effect
---@overload fun(fields: {[1]: number?, strength: number?}): Effect
function effect.bloom(strength) end

---Darkens toward the corners.
---@param strength? number The share that they lose. Default 0.5.
---@return Effect
---@overload fun(fields: {[1]: number?, strength: number?}): Effect
function effect.vignette(strength) end

---A Gaussian blur.
---@param pixels number Its standard deviation.
---@return Effect
---@overload fun(fields: {[1]: number?, pixels: number?}): Effect
function effect.blur(pixels) end

---Noise that differs from frame to frame.
---@param strength? number Its standard deviation, as a share of the colour. Default 0.05.
---@param seed? number Gives another pattern.
---@return Effect
---@overload fun(fields: {[1]: number?, [2]: number?, strength: number?, seed: number?}): Effect
function effect.grain(strength, seed) end

---@class effect.overlay.fields
---@field [1] Image|string?
---@field [2] number?
---@field [3] number?
---@field image? Image|string
---@field x? number
---@field y? number

---Blends an image in by its alpha, with exact colours and its top left pixel at (x, y).
---@param image Image|string
---@param x? number
---@param y? number
---@return Effect
---@overload fun(fields: effect.overlay.fields): Effect
function effect.overlay(image, x, y) end

---@class effect.text.fields
---@field [1] string?
---@field [2] number?
---@field [3] number?
---@field [4] number?
---@field [5] Color?
---@field [6] string?
---@field string? string
---@field x? number
---@field y? number
---@field size? number The em, in pixels. Default 32.
---@field color? Color Default white.
---@field font? string A file, or a family's name.
---@field align? "left"|"center"|"right" Which part of each line is at x.

---Writes on the picture in an exact colour. (x, y) is the top left of the first line.
---@param string string
---@param x? number
---@param y? number
---@param size? number
---@param color? Color
---@param font? string
---@return Effect
---@overload fun(fields: effect.text.fields): Effect
function effect.text(string, x, y, size, color, font) end
