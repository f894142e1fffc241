-- Integrates the tables that src/kernel/materials/albedos.h describes, in about a minute:
--
--     rtlua -q tools/integrate_albedos.lua > src/device/albedos.c
local LEAST_IOR, MOST_IOR, LEAST_ROUGHNESS, LEAST_SHEEN_ROUGHNESS = 1.001, 4, 0.02, 0.07
local CLEAREST_HAZE, HAZE_ONSET = 0.15, 0.4
local RINGS, SECTORS, WALKS = 48, 32, 4000
local sqrt, pi, random = math.sqrt, math.pi, math.random

-- The area that all microfacets show to a direction. `along` and `across` are their widths in x and y.
local function shown_area(along, across, x, y, z) return sqrt((along * x) ^ 2 + (across * y) ^ 2 + z * z) end

-- The normal of a microfacet in view, for a point of the unit square.
local function visible_normal(along, across, x, y, z, u, v)
  local shown = shown_area(along, across, x, y, z)
  local height = 1 - u * (1 + z / shown)
  local radius = sqrt(math.max(1 - height * height, 0))
  x = along * (along * x / shown + radius * math.cos(2 * pi * v))
  y = across * (across * y / shown + radius * math.sin(2 * pi * v))
  z = z / shown + height
  local length = sqrt(x * x + y * y + z * z)
  return x / length, y / length, z / length
end

-- The share of a ray's light that gets past the other microfacets.
local function unshadowed(near, cosine, far, out)
  return out > 0 and (cosine + near) * out / (near * out + far * cosine) or 0
end

-- Each has its share of the view, its height, its cosine to the view, and the share that it would mirror
-- away from the surface. The rings crowd toward the rare steep ones.
local function visible_microfacets(along, across, x, y, z)
  local near, all = shown_area(along, across, x, y, z), {}
  for ring = 0.5, RINGS do
    local rest = ring / RINGS
    for sector = 0.5, SECTORS do
      local nx, ny, nz = visible_normal(along, across, x, y, z, 1 - rest ^ 2, sector / SECTORS)
      local share, facing = 2 * rest / (RINGS * SECTORS), nx * x + ny * y + nz * z
      local out = 2 * facing * nz - z
      local far = shown_area(along, across, 2 * facing * nx - x, 2 * facing * ny - y, out)
      all[#all + 1] = { share = share, height = nz, facing = facing, mirrored = share * unshadowed(near, z, far, out) }
    end
  end
  return all
end

-- Also gives eta times the refracted ray's cosine.
local function fresnel(cosine, eta)
  local far = sqrt(math.max(cosine * cosine + eta * eta - 1, 0))
  local s, p = (cosine - far) / (cosine + far), (eta * eta * cosine - far) / (eta * eta * cosine + far)
  return (s * s + p * p) / 2, far
end

-- What a dielectric reflects and refracts at one microfacet.
local function first_bounce(microfacets, width, cosine, eta)
  local function area(z) return sqrt(width ^ 2 + (1 - width ^ 2) * z * z) end
  local near, reflected, refracted = area(cosine), 0, 0
  for _, m in ipairs(microfacets) do
    local kept, far = fresnel(m.facing, eta)
    local out = (cosine + (far - m.facing) * m.height) / eta
    reflected = reflected + m.mirrored * kept
    if far > 0 then refracted = refracted + m.share * (1 - kept) * unshadowed(near, cosine, area(out), out) end
  end
  return reflected, refracted
end

-- Whether a ray ends on the far side, after Heitz et al., "Multiple-Scattering Microfacet BSDFs with the
-- Smith Model". `level` is the share of the surface that lies below it. The last three numbers decide its
-- first bounce.
local function walk(width, cosine, eta, u, v, choice)
  local x, y, z, level, is_through = sqrt(1 - cosine ^ 2), 0, -cosine, 1, false
  while true do
    level = level / (1 - random()) ^ (2 / (shown_area(width, width, x, y, z) / z - 1))
    if level >= 1 and z > 0 then return is_through end
    local nx, ny, nz = visible_normal(width, width, -x, -y, -z, u, v)
    local facing = -(nx * x + ny * y + nz * z)
    local kept, far = fresnel(facing, eta)
    if choice < kept then
      x, y, z = x + 2 * facing * nx, y + 2 * facing * ny, z + 2 * facing * nz
    else
      local bend = facing - far
      x, y, z = (x + bend * nx) / eta, (y + bend * ny) / eta, -(z + bend * nz) / eta
      level, eta, is_through = 1 - level, 1 / eta, not is_through
    end
    u, v, choice = random(), random(), random()
  end
end

local function transmittance(width, cosine, eta)
  local through = 0
  for i = 0.5, WALKS do
    if walk(width, cosine, eta, i / WALKS, i * 0.7548777 % 1, i * 0.5698403 % 1) then through = through + 1 end
  end
  return through / WALKS
end

-- The share of the haze that must go through, beside the first bounce, for the whole to be right.
local function passing_haze(roughness, cosine, eta, reflected, refracted)
  local first = reflected + refracted
  local haze = (1 - first) * math.min((roughness - CLEAREST_HAZE) / HAZE_ONSET, 1)
  if haze < 1e-3 then return refracted / first end
  local missing = transmittance(roughness ^ 2, cosine, eta) - refracted * (1 - haze) / first
  return math.min(math.max(missing / haze, 0), 1)
end

-- The places from 0 to 1 of a table's entries along one axis.
local function steps(count)
  local i = -1
  return function()
    i = i + 1
    if i < count then return i / (count - 1) end
  end
end

local function print_table(name, row_length, entries)
  print(("\nconst float %s[][4] = {"):format(name))
  for i, numbers in ipairs(entries) do
    for k, number in ipairs(numbers) do numbers[k] = math.floor(1000 * number + 0.5) end
    io.write("{", table.concat(numbers, ","), "},", i % row_length == 0 and "\n" or "")
  end
  print("};")
end

local function albedos()
  local entries, page_size, side_size, at = {}, 16 * 16, 13 * 16 * 16, 0
  for roughness in steps(16) do
    for root in steps(16) do
      local width, cosine, mirror = roughness ^ 2, math.max(root ^ 2, 1e-4), 0
      local microfacets = visible_microfacets(width, width, sqrt(1 - cosine ^ 2), 0, cosine)
      for _, m in ipairs(microfacets) do mirror = mirror + m.mirrored end
      at = at + 1
      for page = 0, 12 do
        local contrast = (page / 12) ^ 2 * (MOST_IOR - LEAST_IOR) / (MOST_IOR + 1)
        local ior, gloss = (LEAST_IOR + contrast) / (1 - contrast), nil
        for side, eta in ipairs { ior, 1 / ior } do
          local reflected, refracted = first_bounce(microfacets, width, cosine, eta)
          gloss = gloss or reflected
          entries[(side - 1) * side_size + page * page_size + at] =
            { mirror, gloss, reflected + refracted, passing_haze(roughness, cosine, eta, reflected, refracted) }
        end
      end
    end
  end
  return entries
end

-- Gauss's rule of two points in (1 - facing)^2, of which Fresnel's curves are nearly cubics.
local function facings(microfacets, cosine)
  local function moment(about, power)
    local sum = 0
    for _, m in ipairs(microfacets) do sum = sum + m.mirrored * ((1 - m.facing) ^ 2 - about) ^ power end
    return sum
  end
  local mirror = moment(0, 0)
  local mean = moment(0, 1) / mirror
  local variance = moment(mean, 2) / mirror + 1e-12
  local skew = moment(mean, 3) / mirror / variance / 2
  local reach = sqrt(skew ^ 2 + variance)
  local function turn(place) return 1 - sqrt(math.max(mean + skew + place, 0)) - cosine end
  return { mirror, turn(-reach), turn(reach), (reach - skew) / (2 * reach) }
end

local function all_facings()
  local entries = {}
  for roughness in steps(8) do
    for anisotropy in steps(8) do
      local across = math.max(roughness, LEAST_ROUGHNESS) ^ 2
      local along = across + (1 - across) * anisotropy ^ 2
      for root_of_size in steps(8) do
        for root in steps(10) do
          local size, cosine = math.max(root_of_size ^ 2, 0.01), math.max(root ^ 2, 0.01)
          local x, y, z = size * sqrt(1 - cosine ^ 2), sqrt(1 - size ^ 2), size * cosine
          entries[#entries + 1] = facings(visible_microfacets(along, across, x, y, z), z)
        end
      end
    end
  end
  return entries
end

-- As in src/kernel/materials/sheen.h. The rings crowd toward the horizon.
local function sheen_albedo(roughness, cosine)
  local power = 1 / roughness ^ 2
  local width, sine, sum = (2 + power) * sqrt(2 / (pi * (power + 2.5))), sqrt(1 - cosine ^ 2), 0
  local near = shown_area(width, width, sine, 0, cosine)
  for ring = 0.5, 4 * RINGS do
    local root = ring / (4 * RINGS)
    local out, radius = root ^ 2, sqrt(1 - root ^ 4)
    local seen = out / (2 * (near * out + shown_area(width, width, radius, 0, out) * cosine))
    for sector = 0.5, SECTORS do
      local upright = (cosine + out) ^ 2 / (2 + 2 * (sine * radius * math.cos(pi * sector / SECTORS) + cosine * out))
      sum = sum + (2 + power) * (1 - upright) ^ (power / 2) * seen * 2 * root / (4 * RINGS * SECTORS)
    end
  end
  assert(sum < 1, "sheen must not make light")
  return sum
end

local function sheen_albedos()
  local entries = {}
  for place in steps(16) do
    for root in steps(24) do
      local roughness = LEAST_SHEEN_ROUGHNESS + (1 - LEAST_SHEEN_ROUGHNESS) * place ^ 2
      entries[#entries + 1] = { sheen_albedo(roughness, math.max(root ^ 2, 1e-4)) }
    end
  end
  return entries
end

print([[
/* Written by tools/integrate_albedos.lua. Each line runs along the first axis of its table. */
#include "kernel/materials/albedos.h"

/* clang-format off */]])
math.randomseed(1)
print_table("SHEEN_ALBEDOS", 24, sheen_albedos())
print_table("MICROFACET_FACINGS", 10, all_facings())
print_table("ALBEDOS", 16, albedos())
