---@meta _

---The fields of `render` that change. `t` runs from 0 to 1, and `frame` counts from 1.
---@alias Scene fun(t: number, frame: integer): render.fields

---@class animate.fields: RenderSettings
---@field [1] number?
---@field [2] Scene?
---@field frames? number
---@field scene? Scene It runs for every frame, skipped or not.
---@field loop? boolean By default `t` stops just short of 1. With `false` it ends at 1.

---Renders an animation, by default to the script's name + .mp4.
---@param frames number
---@param scene Scene It runs for every frame, skipped or not.
---@overload fun(frames: number, scene: Scene, options: animate.fields)
---@overload fun(fields: animate.fields)
function animate(frames, scene) end

---@class turntable.fields: RenderSettings
---@field [1] Shapes?
---@field subject? Shapes It stays in view all the way round.
---@field frames? number Default 120.
---@field turns? number Default 1. Negative turns go clockwise, seen from above.
---@field elevation? number Of the camera, in degrees. Default 20.
---@field spin? "subject"|"camera" Which of them turns. Default "subject".
---@field shutter? number The share of a frame for which the shutter is open. Default 0.
---@field studio? boolean Light and framing for a product video. The default for a bare model.
---@field floor? boolean A shadow catcher under the subject. The default in a studio without `world`.
---@field animation? string|integer One of a model's, which plays once during the film.
---@field margin? number The share of the picture's shorter side that stays free on each side. Default 0.08.

---Renders an animation of a shape from all sides, by default to the script's name + .mp4.
---@param subject AnyShape It stays in view all the way round.
---@overload fun(subject: AnyShape, options: turntable.fields)
---@overload fun(fields: turntable.fields)
function turntable(subject) end

---@class keyframes.fields
---@field [integer] [number, Color|Camera] A time, and the value then.
---@field loop? boolean Repeats smoothly. The last value must equal the first.

---A smooth function of time through keys that are all numbers, all vectors or colours, or all cameras.
---@param fields keyframes.fields
---@return fun(t: number): any
function keyframes(fields) end

---@alias Curve fun(t: number): number

---Curves that take 0 to 0 and 1 to 1, and hold those values outside that range.
---@class rtlua.ease
---@field linear Curve No easing.
---@field smooth Curve Slow at both ends: 3t² - 2t³.
---@field in_quad Curve Eases the start, by t².
---@field out_quad Curve Eases the end, by t².
---@field in_out_quad Curve Eases both ends, by t².
---@field in_cubic Curve Eases the start, by t³.
---@field out_cubic Curve Eases the end, by t³.
---@field in_out_cubic Curve Eases both ends, by t³.
---@field in_sine Curve Eases the start, by a sine.
---@field out_sine Curve Eases the end, by a sine.
---@field in_out_sine Curve Eases both ends, by a sine.
---@field in_expo Curve Eases the start, by an exponential.
---@field out_expo Curve Eases the end, by an exponential.
---@field in_out_expo Curve Eases both ends, by an exponential.
---@field in_back Curve Eases the start, by an overshoot.
---@field out_back Curve Eases the end, by an overshoot.
---@field in_out_back Curve Eases both ends, by an overshoot.
---@field in_elastic Curve Eases the start, by a spring.
---@field out_elastic Curve Eases the end, by a spring.
---@field in_out_elastic Curve Eases both ends, by a spring.
---@field in_bounce Curve Eases the start, by a bouncing ball.
---@field out_bounce Curve Eases the end, by a bouncing ball.
---@field in_out_bounce Curve Eases both ends, by a bouncing ball.
ease = {}
