-- torus(), which is a circle on the lathe.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local FIELDS = { "center", "radius", "tube_radius", "material", "steps" }

---The part of the tube's circle that is clear of the axis. A thin tube needs fewer steps to look as round.
---@param radius number
---@param tube_radius number
---@param steps integer
---@return number[][]
local function profile_of(radius, tube_radius, steps)
  local reach = math.acos(-math.min(radius / tube_radius, 1))
  local pieces = 4 * math.ceil(steps * math.max(math.sqrt(tube_radius / (radius + tube_radius)), 0.125) / 4)
  local profile = {}
  for i = 0, pieces do
    local angle = reach * (2 * i / pieces - 1)
    profile[i + 1] = { radius + tube_radius * math.cos(angle), tube_radius * math.sin(angle) }
  end
  return profile
end

-- A fine mesh takes megabytes, so the links of a chain share one.
local meshes = setmetatable({}, { __mode = "v" })

function rt.torus(...)
  local given = support.read_with_options("torus", 4, FIELDS, ...)
  local center = support.factors("torus", "center", given.center)
  local radius = support.size("torus", "radius", given.radius)
  local tube_radius = support.size("torus", "tube_radius", given.tube_radius)
  local steps, material = support.count("torus", "steps", given.steps or 256), given.material
  support.check("torus", "steps", steps, steps >= 3 and steps <= 4096, "from 3 to 4096")
  support.check("torus", "material", material, material == nil or support.kind(material) == "material", "a material")
  if tube_radius == 0 then return rt.group {} end
  local key = string.pack("ddd", radius, tube_radius, steps)
  local shape = meshes[key] or rt.lathe { profile_of(radius, tube_radius, steps), steps = steps }
  meshes[key] = shape
  return (material and shape:with(material) or shape):translate(center)
end
