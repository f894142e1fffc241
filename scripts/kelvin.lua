-- color.kelvin: Planck's law, summed against the CIE 1931 observer.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local exp, max, min = math.exp, math.max, math.min

---A wavelength in nm, and its X, Y and Z. Steps of 20 nm put the chromaticity within 0.0005 of what steps of 5 give.
local OBSERVER = {
  { 390, 0.00424, 0.00012, 0.02005 }, { 410, 0.04351, 0.00121, 0.2074 }, { 430, 0.2839, 0.0116, 1.3856 },
  { 450, 0.3362, 0.038, 1.77211 }, { 470, 0.19536, 0.09098, 1.28764 }, { 490, 0.03201, 0.20802, 0.46518 },
  { 510, 0.0093, 0.503, 0.1582 }, { 530, 0.1655, 0.862, 0.04216 }, { 550, 0.43345, 0.99495, 0.00875 },
  { 570, 0.7621, 0.952, 0.0021 }, { 590, 1.0263, 0.757, 0.0011 }, { 610, 1.0026, 0.503, 0.00034 },
  { 630, 0.6424, 0.265, 0.00005 }, { 650, 0.2835, 0.107, 0 }, { 670, 0.0874, 0.032, 0 },
  { 690, 0.0227, 0.00821, 0 }, { 710, 0.00579, 0.00209, 0 }, { 730, 0.00144, 0.00052, 0 },
  { 750, 0.00033, 0.00012, 0 },
}

local SECOND_RADIATION_CONSTANT = 1.4388e7 -- nm K

---Beyond these the colour no longer changes, and Planck's law would not fit the kernel's floats.
local COLDEST, HOTTEST = 600, 1e7

---@param degrees number
---@return Vec3
local function black_body(degrees)
  local coldness = SECOND_RADIATION_CONSTANT / min(max(degrees, COLDEST), HOTTEST)
  local x, y, z = 0, 0, 0
  for _, row in ipairs(OBSERVER) do
    local radiance = (560 / row[1]) ^ 5 / (exp(coldness * (1 / row[1])) - 1)
    x, y, z = x + radiance * row[2], y + radiance * row[3], z + radiance * row[4]
  end
  -- Below 1900 K it is redder than Rec.709 can be.
  local r = 3.24097 * x - 1.53738 * y - 0.49861 * z
  local g = max(-0.96924 * x + 1.87597 * y + 0.04156 * z, 0)
  local b = max(0.05563 * x - 0.20398 * y + 1.05697 * z, 0)
  return rt.vec3(r, g, b) / (0.2126 * r + 0.7152 * g + 0.0722 * b)
end

local function kelvin(...)
  local degrees = support.read_arguments("color.kelvin", 1, { "degrees" }, ...).degrees
  return black_body(support.size("color.kelvin", "degrees", degrees))
end

-- What the function compiler runs in its place: see shims.lua.
support.library.shims[kelvin] = function(degrees)
  return black_body(type(degrees) == "table" and (degrees[1] or degrees.degrees) or degrees)
end
support.library.pure[kelvin] = true

rt.color.kelvin = kelvin
