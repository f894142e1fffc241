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

local MARGIN = 0.08

-- The sides from which a subject is measured.
local AZIMUTHS = 24

---@param name string
---@param value any
---@return Shape
local function as_shape(name, value)
  if support.kind(value) == "shape" then return value end
  support.check(OWNER, name, value, type(value) == "table", "a shape or a list of shapes")
  return rt.group(value)
end

---@param frame Shape It looks the same from every side, so the distance is the same too.
---@param vfov number
---@param fields table<string, any>
---@param azimuth number
---@return Camera
local function camera_at(frame, vfov, fields, azimuth)
  local up, around = math.rad(fields.elevation), math.rad(azimuth)
  local level = rt.vec3(math.sin(around), 0, math.cos(around))
  return rt.camera {
    frame = frame,
    lookfrom = level * math.cos(up) + rt.vec3.up * math.sin(up),
    vup = rt.vec3.up * math.cos(up) - level * math.sin(up),
    vfov = vfov,
    margin = fields.margin,
  }
end

---@param ... any
---@return table<string, any>
local function read_fields(...)
  local names = { "subject", "frames", "turns", "elevation", "spin", "shutter", "studio", "floor", "animation",
    "margin" }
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
  if fields.camera and fields.margin then support.fail(OWNER, "give 'camera' or 'margin', not both") end
  local margin = support.number(OWNER, "margin", fields.margin or MARGIN)
  support.check(OWNER, "margin", margin, margin >= 0 and margin < 0.5, "at least 0 and below 0.5")
  fields.margin = margin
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

---How far a shape reaches as it turns about the y axis, in directions of some elevations.
---@param shape Shape
---@param tilts integer[] For each of these, along and across a plane that leans by so many degrees.
---@return table<integer, number> reaches By degrees from -90 to 90.
local function reaches_of(shape, tilts)
  local reaches = {}
  local function note(elevation, low, high)
    local nearest = 90 - math.abs((elevation + 90) % 360 - 180)
    reaches[nearest] = math.max(reaches[nearest] or high, high)
    reaches[-nearest] = math.max(reaches[-nearest] or -low, -low)
  end
  for side = 1, AZIMUTHS do
    for _, tilt in ipairs(tilts) do
      local low, high = shape:rotate(rt.vec3.up, 360 * side / AZIMUTHS):rotate(rt.vec3.right, tilt):bounds()
      note(0, low.x, high.x)
      note(90 - tilt, low.y, high.y)
      note(tilt, low.z, high.z)
    end
  end
  local low, high = shape:bounds()
  note(90, low.y, high.y)
  return reaches
end

---Disks whose convex hull holds a shape all the way round the y axis. It is tight at the `tilts`.
---@param shape Shape
---@param tilts integer[]
---@return Shape
local function swept(shape, tilts)
  local reaches, disks, below = reaches_of(shape, tilts), {}, -90
  local between_sides = reaches[0] * (1 / math.cos(math.pi / AZIMUTHS) - 1)
  for above = -89, 90 do
    if reaches[above] then
      -- Where the two tangents of the profile meet.
      local a, b = math.rad(below), math.rad(above)
      local radius = (reaches[below] * math.sin(b) - reaches[above] * math.sin(a)) / math.sin(b - a)
      local height = (reaches[above] * math.cos(a) - reaches[below] * math.cos(b)) / math.sin(b - a)
      disks[#disks + 1], below = rt.disk(rt.vec3(0, height, 0), rt.vec3.up, math.abs(radius) + between_sides), above
    end
  end
  return rt.group(disks)
end

---@param subject Shape
---@param vfov number
---@param fields table<string, any>
---@return Shape
local function frame_for(subject, vfov, fields)
  local center, half = subject:bounding_sphere(), vfov * (0.5 - fields.margin)
  -- The top and the bottom of the view are planes that lean so far from the level.
  local tilts = { math.floor(fields.elevation - half + 0.5), math.floor(fields.elevation + half + 0.5) }
  return swept(subject:translate(-center), tilts):translate(center)
end

---A hair below the subject, so that it does not lie in a flat base.
---@param subject Shape
---@param margin number
---@return Shape
local function floor_under(subject, margin)
  local center, radius = subject:bounding_sphere()
  local level = subject:bounds().y - 1e-4 * radius
  local catcher = rt.material.shadow_catcher { fade = math.min(math.max(1.5 * margin, MARGIN), 0.5) }
  return rt.plane(rt.vec3(center.x, level, center.z), rt.vec3.up, catcher)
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
  local center = subject:bounding_sphere()
  if not center then support.fail(OWNER, "'subject' is empty (planes and lamps do not count)") end
  local studio = support.boolean(OWNER, "studio", fields.studio, is_bare(subject, fields))
  if studio then light_studio(fields) end
  -- From below, a floor would only darken what there is to see.
  if support.boolean(OWNER, "floor", fields.floor, studio and fields.world == nil) and fields.elevation >= 0 then
    world = rt.group { world, floor_under(subject, fields.margin) }
  end
  local vfov = studio and STUDIO_VFOV or VFOV
  local frame = fields.camera and subject or frame_for(subject, vfov, fields)
  local camera = fields.camera or camera_at(frame, vfov, fields, 0)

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
    if fields.spin == "subject" then return { world = { turned(subject_at(t), angle), world }, camera = camera } end
    local at_rest = rt.group { subject_at(t), world }
    -- A camera that moves while the shutter is open sees what it would if all else turned the other way.
    local scene = fields.shutter > 0 and turned(at_rest, 0) or at_rest
    return { world = scene, camera = camera_at(frame, vfov, fields, -angle) }
  end)
end
