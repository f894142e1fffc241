-- turntable{subject}: an animation of a shape from all sides.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local OWNER, VFOV, STUDIO_VFOV = "turntable", 30, 20

-- In a studio, pixels that are clean at once, as most of the backdrop is, leave their time to the subject.
local STUDIO_SAMPLES, STUDIO_NOISE = 256, 0.005

-- The denoiser makes as good a picture of these.
local DENOISED_SAMPLES = 16

-- Of an animation, to frame it by.
local MEASURED_POSES = 16

---@param name string
---@param value any
---@return Shape
local function as_shape(name, value)
  if support.kind(value) == "shape" then return value end
  support.check(OWNER, name, value, type(value) == "table", "a shape or a list of shapes")
  return rt.group(value)
end

---@param frame Shape A ball looks the same from every side, so the distance is the same too.
---@param vfov number
---@param elevation number
---@param azimuth number
---@return Camera
local function camera_at(frame, vfov, elevation, azimuth)
  local up, around = math.rad(elevation), math.rad(azimuth)
  local level = rt.vec3(math.sin(around), 0, math.cos(around))
  return rt.camera {
    frame = frame,
    lookfrom = level * math.cos(up) + rt.vec3.up * math.sin(up),
    vup = rt.vec3.up * math.cos(up) - level * math.sin(up),
    vfov = vfov,
  }
end

---@param ... any
---@return table<string, any>
local function read_fields(...)
  local names = { "subject", "frames", "turns", "elevation", "spin", "shutter", "studio", "floor", "animation" }
  local fields = support.read_animation(OWNER, 1, names, ...)
  for name, default in pairs { frames = 120, turns = 1, elevation = 20, spin = "subject", shutter = 0 } do
    if fields[name] == nil then fields[name] = default end
  end
  local elevation, spin = support.number(OWNER, "elevation", fields.elevation), fields.spin
  support.number(OWNER, "turns", fields.turns)
  support.check(OWNER, "elevation", elevation, math.abs(elevation) <= 90, "from -90 to 90")
  local shutter = support.number(OWNER, "shutter", fields.shutter)
  support.check(OWNER, "shutter", shutter, shutter >= 0 and shutter <= 1, "a share of a frame, from 0 to 1")
  support.check(OWNER, "spin", spin, spin == "subject" or spin == "camera", '"subject" or "camera"')
  if spin == "camera" and fields.camera then support.fail(OWNER, "give 'camera' or spin = \"camera\", not both") end
  return fields
end

---A model from a file, in a call that says nothing of light or surroundings.
---@param subject Shape
---@param fields table<string, any>
---@return boolean
local function is_bare(subject, fields)
  local holds = support.holds(subject)
  return holds.model and not holds.lamp and not holds.plane and fields.background == nil and fields.world == nil
end

---Fills in what the call leaves open.
---@param fields table<string, any>
local function light_studio(fields)
  if fields.background == nil then fields.background = rt.sky.studio() end
  if fields.tonemap == nil then fields.tonemap = "neutral" end
  if fields.samples ~= nil or fields.noise ~= nil or fields.time ~= nil then return end
  if not (fields.denoise or support.overrides.denoise) then
    fields.samples, fields.noise = STUDIO_SAMPLES, STUDIO_NOISE
  elseif not support.overrides.effort then
    fields.samples = DENOISED_SAMPLES
  end
end

---The room that the subject takes as it turns, with the shadow that a studio gives it.
---@param subject Shape
---@param from_all_sides boolean
---@return Shape
local function room_with_shadow(subject, from_all_sides)
  local low, high = subject:bounds()
  local center, height = (low + high) / 2, high.y - low.y
  local reach = select(2, subject:scale(rt.vec3(1, 1e-6, 1)):bounding_sphere())
  if from_all_sides then return rt.sphere(center, rt.vec3(reach + 0.35 * height, height / 2, 0):length()) end
  -- A box is framed by its near corners, but a turning thing is widest half way back, where it looks smaller.
  local half = rt.vec3(0.9 * reach + 0.4 * height, height / 2 + 1e-3 * reach, reach + 0.08 * height)
  return rt.box(center - half, center + half)
end

---A hair below the subject, so that it does not lie in a flat base.
---@param subject Shape
---@return Shape
local function floor_under(subject)
  local center, radius = subject:bounding_sphere()
  local level = subject:bounds().y - 1e-4 * radius
  return rt.plane(rt.vec3(center.x, level, center.z), rt.vec3.up, rt.material.shadow_catcher())
end

---The subject at each share of the film, and a shape that fills the room which it takes meanwhile.
---@param subject Shape
---@param animation any
---@return fun(t: number): Shape
---@return Shape
local function played(subject, animation)
  if not animation then return function() return subject end, subject end
  local duration, poses = support.animation_length(OWNER, subject, animation), {}
  local function at(t) return subject:pose(animation, t * duration) end
  for i = 0, MEASURED_POSES do poses[i + 1] = at(i / MEASURED_POSES) end
  return at, rt.group(poses)
end

function rt.turntable(...)
  local fields = read_fields(...)
  local subject_at, subject = played(as_shape("subject", fields.subject), fields.animation)
  local world = as_shape("world", fields.world == nil and {} or fields.world)
  local center, radius = subject:bounding_sphere()
  if not center then support.fail(OWNER, "'subject' is empty (planes and lamps do not count)") end
  local studio = support.boolean(OWNER, "studio", fields.studio, is_bare(subject, fields))
  if studio then light_studio(fields) end
  -- From below, a floor would only darken what there is to see.
  if support.boolean(OWNER, "floor", fields.floor, studio and fields.world == nil) and fields.elevation >= 0 then
    world = rt.group { world, floor_under(subject) }
  end
  local frame = studio and room_with_shadow(subject, fields.spin == "camera") or rt.sphere(center, radius)
  local vfov = studio and STUDIO_VFOV or VFOV

  ---@param shape Shape
  ---@param angle number
  ---@return Shape
  local function turned(shape, angle)
    local blur = 360 * fields.turns / fields.frames * fields.shutter
    shape = shape:translate(-center):rotate(rt.vec3.up, angle)
    return (blur == 0 and shape or shape:spin(rt.vec3.up, blur)):translate(center)
  end

  support.play(OWNER, fields, true, function(t)
    local angle = 360 * fields.turns * t
    if fields.spin == "subject" then
      local camera = fields.camera or camera_at(frame, vfov, fields.elevation, 0)
      return { world = { turned(subject_at(t), angle), world }, camera = camera }
    end
    local at_rest = rt.group { subject_at(t), world }
    -- A camera that moves while the shutter is open sees what it would if all else turned the other way.
    local scene = fields.shutter > 0 and turned(at_rest, 0) or at_rest
    return { world = scene, camera = camera_at(frame, vfov, fields.elevation, -angle) }
  end)
end
