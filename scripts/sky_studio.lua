-- sky.studio{}: soft boxes around a white sweep, laid out for a camera that looks along -z.
---@type rtlua
local rt = ...
---@class Support
local support = select(2, ...)
local vec3 = rt.vec3

local OWNER = "sky.studio"

-- Sizes are tangents of half the angle that a box takes up. The key is high, so that shadows stay near the subject.
-- The strips behind outline dark and shiny things, and are too narrow to cast much shadow toward the camera.
local BOXES = {
  { azimuth = -42, elevation = 46, width = 0.42, height = 0.34, radiance = 5.6 }, -- key
  { azimuth = 58, elevation = 18, width = 0.32, height = 0.45, radiance = 1.2 }, -- fill
  { azimuth = 170, elevation = 72, width = 0.55, height = 0.28, radiance = 2 }, -- overhead
  { azimuth = 128, elevation = 20, width = 0.11, height = 0.5, radiance = 2.4 },
  { azimuth = -122, elevation = 18, width = 0.09, height = 0.45, radiance = 1.6 },
}
local WALLS, BACKDROP = 0.16, 0.9

---The unit vector so many degrees above the horizon, and from +z toward +x.
---@param azimuth number
---@param elevation number
---@return Vec3
function support.bearing(azimuth, elevation)
  local around, up = math.rad(azimuth), math.rad(elevation)
  return vec3(math.sin(around) * math.cos(up), math.sin(up), math.cos(around) * math.cos(up))
end

---From 0 at `from` to 1 at `to`.
---@param from number
---@param to number
---@param x number
---@return number
local function fade(from, to, x) return rt.ease.smooth((x - from) / (to - from)) end

---@param box table<string, number>
---@param rotate number
---@return fun(direction: Vec3): number
local function soft_box(box, rotate)
  local azimuth = box.azimuth + rotate
  local axis, right = support.bearing(azimuth, box.elevation), support.bearing(azimuth + 90, 0) / box.width
  local up = support.bearing(azimuth, box.elevation + 90) / box.height
  return function(direction)
    local nearness = 1 / math.max(direction:dot(axis), 1e-3)
    local x, y = (direction:dot(right) * nearness) ^ 2, (direction:dot(up) * nearness) ^ 2
    -- Round corners, a soft rim and a brighter middle, as cloth over a lamp has.
    return box.radiance * fade(1.3, 0.5, x * x * x + y * y * y) * (1 - 0.2 * (x + y))
  end
end

function rt.sky.studio(...)
  local fields = support.read_arguments(OWNER, 0, { "rotate", "strength", "backdrop" }, ...)
  local rotate = support.number(OWNER, "rotate", fields.rotate or 0)
  local strength = support.size(OWNER, "strength", fields.strength or 1)
  local sweep = support.color(OWNER, "backdrop", fields.backdrop or BACKDROP)
  local boxes, back = {}, support.bearing(180 + rotate, 0)
  for i, box in ipairs(BOXES) do boxes[i] = soft_box(box, rotate) end

  local function radiance(direction)
    local lamps = WALLS * (1 + 0.6 * direction.y)
    for _, box in ipairs(boxes) do lamps = lamps + box(direction) end
    -- The sweep curves up behind the subject, where it is as bright as the backdrop, so that glass looks clear.
    -- In front it is dimmer, or its light would flatten a white subject.
    local behind = fade(-0.5, 0.8, direction:dot(back))
    local on_sweep = fade(0.06 + 0.45 * behind, -0.12 + 0.2 * behind, direction.y)
    return rt.color(strength * lamps):lerp(sweep * (0.47 + 0.53 * behind), on_sweep)
  end
  return support.compose_sky(OWNER, radiance, fields.backdrop ~= false and sweep, false)
end
