---@meta _

---A view. A setting that it does not have reads as `nil`, and so does the place of one that frames a shape.
---@class Camera
---@field lookfrom Vec3
---@field lookat Vec3
---@field vup Vec3
---@field vfov number
---@field defocus_angle number
---@field focus_dist number
---@field hfov number
---@field fov number
---@field ortho number|true
---@field panorama boolean
---@field frame nil
---@field margin number
---@field shift number[]
---@field k number[][]
---@field moved Camera
local Camera = {}

---The same camera, which becomes another while the shutter is open.
---@param moved Camera
---@return Camera
---@overload fun(self: Camera, fields: {[1]: Camera?, moved: Camera?}): Camera
function Camera:move(moved) end

---@class Camera.project.fields
---@field [1] Vector?
---@field [2] number?
---@field [3] number?
---@field point? Vector
---@field width? number
---@field height? number

---Where a point is in a picture of this size. (0, 0) is its top left corner.
---@param point Vector
---@param width number
---@param height number
---@return number x
---@return number y
---@return number depth
---@overload fun(self: Camera, fields: Camera.project.fields): number, number, number
function Camera:project(point, width, height) end

---@class Camera.matrices.fields
---@field [1] number?
---@field [2] number?
---@field width? number
---@field height? number

---K (3×3) and world-to-camera (4×4, with OpenCV's axes), as lists of rows.
---@param width number
---@param height number
---@return number[][] k
---@return number[][] world_to_camera
---@overload fun(self: Camera, fields: Camera.matrices.fields): number[][], number[][]
function Camera:matrices(width, height) end

---@class camera.fields
---@field [1] (Vector|number)?
---@field [2] (Vector|number)?
---@field [3] (Vector|number)?
---@field [4] number?
---@field [5] number?
---@field [6] number?
---@field lookfrom? Vector Default the origin. With `frame`, a direction from the shape.
---@field lookat? Vector Default (0, 0, -1).
---@field vup? Vector Up in the picture. Default +y.
---@field vfov? number Degrees across the height. Default 90.
---@field defocus_angle? number What the lens spans, seen from a point in focus. Default 0.
---@field focus_dist? number Default the distance to `lookat`.
---@field hfov? number Degrees across the width.
---@field fov? number Degrees across the longer side.
---@field ortho? number|boolean Parallel rays: the height of the view, or `true` with `frame` or `k`.
---@field panorama? boolean 360 by 180 degrees, equirectangular.
---@field frame? Shapes In place of `lookat`: looks at this, from far enough to fit it in the picture.
---@field margin? number Fits `frame` by its outline, with this share of the shorter side free on each side.
---@field shift? number[] Slides the view right and up, in heights of the picture.
---@field k? number[][] In place of an angle and `shift`: K as `:matrices` gives it, in the picture's pixels.
---@field moved? Camera The camera at the end of the shutter.

---Makes a camera. Give at most one of `vfov`, `hfov`, `fov`, `ortho` and `panorama`.
---@param lookfrom? AnyVec3 Default the origin. With `frame`, a direction from the shape.
---@param lookat? Vector Default (0, 0, -1).
---@param vup? Vector Up in the picture. Default +y.
---@param vfov? number Degrees across the height. Default 90.
---@param defocus_angle? number What the lens spans, seen from a point in focus. Default 0.
---@param focus_dist? number Default the distance to `lookat`.
---@return Camera
---@overload fun(lookfrom: Vector, lookat: Vector, vup?: Vector, vfov?: number, defocus_angle?: number, focus_dist?: number): Camera
---@overload fun(lookfrom: Vector, lookat: Vector, options: camera.fields): Camera
---@overload fun(fields: camera.fields): Camera
function camera(lookfrom, lookat, vup, vfov, defocus_angle, focus_dist) end
