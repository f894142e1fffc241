---@meta _

---@alias Pass "depth"|"normal"|"albedo"|"id"|"flow"

---The named fields of `render`, which `animate` and `turntable` pass on.
---@class RenderSettings
---@field world? Shapes A shape or a list. Lamps and volumes go here too.
---@field camera? Camera Default `camera{}`.
---@field background? Background It lights the scene. Default `sky.gradient()`.
---@field width? number Default 800.
---@field height? number By default it follows from the width.
---@field aspect_ratio? number Default 16/9.
---@field region? number[]|{x: number, y: number, width: number, height: number}|false Traces only these pixels.
---@field samples? number Paths a pixel. Default 100. With `noise` or `time`, the most.
---@field noise? number|false Stops each pixel at this standard error, such as 0.01.
---@field time? number|false Stops the frame after these seconds.
---@field seed? number Changes the noise. Default 0.
---@field max_depth? number The most rays in a path. By default there is no limit.
---@field caustics? boolean `false` starts paths only at the camera. Default `true`.
---@field guiding? boolean `false` learns nothing about where the light comes from. Default `true`.
---@field clamp? number|false The most that one path may add after its first rough bounce.
---@field antialias? boolean `false` sends rays through pixel centres only.
---@field transparent? boolean The background lights the scene, and has an alpha of 0.
---@field passes? Pass|Pass[]|false Written beside the picture, and read with `:pass`.
---@field denoise? boolean Takes the noise out with Open Image Denoise.
---@field backdrop? Color|Image|false A colour, an image or a file's name: behind the world, and exact in the file.
---@field effects? Effects|false Applied in order, after denoising and before tone mapping.
---@field exposure? number In stops. Default 0.
---@field gamma? number|"srgb" Default "srgb". The book's is 2.
---@field tonemap? "none"|"neutral"|"agx"|false What becomes of light above 1. Default "none".
---@field bits? 8|16 For PNG and PPM. Default 8.
---@field quality? number From 1 to 100, for JPEG, WebP, MP4 and WebM.
---@field output? string|string[]|false A file, frames such as "f####.png", or a video. "-" prints, `false` writes none.
---@field fps? number For video. Default 30.

---@class render.fields: RenderSettings
---@field [1] Shapes?
---@field [2] Camera?

---Traces a picture, writes it, and returns it in linear light. The calls with the same `output` are frames of an animation.
---An output whose name is not given in full never replaces a file that the script reads.
---@param world? AnyShape
---@param camera? Camera
---@return Image
---@overload fun(world: Shapes, camera: Camera): Image
---@overload fun(world: Shapes, options: render.fields): Image
---@overload fun(world: Shapes, camera: Camera, options: render.fields): Image
---@overload fun(fields: render.fields): Image
function render(world, camera) end
