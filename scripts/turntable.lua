-- turntable{subject}: a film of a shape from all sides.
local rt = ...
---@type Support
local support = select(2, ...)

local OWNER, VFOV = "turntable", 30

---@param name string
---@param value any
---@return any shape
local function as_shape(name, value)
  if support.kind(value) == "shape" then return value end
  support.check(OWNER, name, value, type(value) == "table", "a shape or a list of shapes")
  return rt.group(value)
end

---Frames a ball around the subject, which looks the same from every side: so the distance is too.
---@param ball any
---@param elevation number
---@param azimuth number
---@return any camera
local function camera_at(ball, elevation, azimuth)
  local up, around = math.rad(elevation), math.rad(azimuth)
  local level = rt.vec3(math.sin(around), 0, math.cos(around))
  return rt.camera {
    frame = ball,
    lookfrom = level * math.cos(up) + rt.vec3.up * math.sin(up),
    vup = rt.vec3.up * math.cos(up) - level * math.sin(up),
    vfov = VFOV,
  }
end

---@param ... any
---@return table<string, any>
local function read_fields(...)
  local fields = support.read_film(OWNER, 1, { "subject", "frames", "turns", "elevation", "spin", "shutter" }, ...)
  for name, default in pairs { frames = 120, turns = 1, elevation = 20, spin = "subject", shutter = 0, world = {} } do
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

function rt.turntable(...)
  local fields = read_fields(...)
  local subject, world = as_shape("subject", fields.subject), as_shape("world", fields.world)
  local center, radius = subject:bounding_sphere()
  if not center then support.fail(OWNER, "'subject' is empty (planes and lamps do not count)") end
  local ball, at_rest = rt.sphere(center, radius), rt.group { subject, world }

  ---@param shape any
  ---@param angle number
  ---@return any
  local function turned(shape, angle)
    local blur = 360 * fields.turns / fields.frames * fields.shutter
    shape = shape:translate(-center):rotate(rt.vec3.up, angle)
    return (blur == 0 and shape or shape:spin(rt.vec3.up, blur)):translate(center)
  end

  support.play(OWNER, fields, true, function(t)
    local angle = 360 * fields.turns * t
    if fields.spin == "subject" then
      local camera = fields.camera or camera_at(ball, fields.elevation, 0)
      return { world = { turned(subject, angle), world }, camera = camera }
    end
    -- A camera that moves while the shutter is open sees what it would if all else turned the other way.
    local scene = fields.shutter > 0 and turned(at_rest, 0) or at_rest
    return { world = scene, camera = camera_at(ball, fields.elevation, -angle) }
  end)
end
