---@meta _

---A background, which lights the scene.
---@class Sky

---@alias Radiance fun(direction: Vec3): Color

---@alias Background Sky|Color|Radiance

---Backgrounds. A colour or a function of the direction serves too.
---@class rtlua.sky
sky = {}

---Linear in the y of a ray's direction. By default from white to pale blue.
---@param bottom? AnyVec3|number|string
---@param top? Color
---@return Sky
---@overload fun(bottom: Color, top: Color): Sky
---@overload fun(fields: {[1]: Color?, [2]: Color?, bottom: Color?, top: Color?}): Sky
function sky.gradient(bottom, top) end

---@class sky.image.fields
---@field [1] (string|Image|Sky)?
---@field [2] number?
---@field [3] number?
---@field path? string|Image|Sky
---@field rotate? number Degrees about +y.
---@field strength? number Default 1.
---@field backdrop? Color|false What the camera sees in place of the sky.
---@field image? Image|Sky In place of `path`.

---An equirectangular picture, such as an HDR panorama.
---@param path string|Image|Sky
---@param rotate? number Degrees about +y.
---@param strength? number Default 1.
---@return Sky
---@overload fun(path: string|Image|Sky, options: sky.image.fields): Sky
---@overload fun(fields: sky.image.fields): Sky
function sky.image(path, rotate, strength) end

---@class sky.studio.fields
---@field rotate? number Degrees about +y.
---@field strength? number Scales the lamps. Default 1.
---@field backdrop? Color|false The colour of the sweep, by default 0.9. `false` shows the studio itself.

---Soft boxes around a light grey sweep, for a camera that looks along -z.
---@param fields? sky.studio.fields
---@return Sky
function sky.studio(fields) end

---@class sky.daylight.fields
---@field [1] (Vector|number)?
---@field direction? Vector Points at the sun, in place of `elevation` and `azimuth`.
---@field elevation? number Of the sun, in degrees above the horizon. Default 40.
---@field azimuth? number Degrees from +z toward +x. Default -50.
---@field haze? number From 0 to 1. Default 0.1.
---@field ground? Color The albedo of the land. Default 0.25.
---@field strength? number Default 1.
---@field backdrop? Color|false What the camera sees in place of the sky.

---A clear or hazy sky, with its sun.
---@param direction? AnyVec3 Points at the sun, in place of `elevation` and `azimuth`.
---@return Sky
---@overload fun(direction: Vector, options: sky.daylight.fields): Sky
---@overload fun(fields: sky.daylight.fields): Sky
function sky.daylight(direction) end
