-- Integrates the table that src/kernel/materials/albedos.h describes:
--
--     rtlua -q tools/integrate_albedos.lua > src/device/albedos.c
local IORS, ROUGHNESSES, COSINES = 13, 16, 16
local LEAST_IOR, MOST_IOR = 1.001, 4
local RINGS, SECTORS = 48, 16
local sqrt = math.sqrt

-- The facets in view, each with its share, its height, and its cosine to the view. The view lies in
-- the plane y = 0, so half of them do. The rings crowd toward the rare steep facets.
local function visible_facets(width, cosine)
  local sine, facets = sqrt(1 - cosine ^ 2), {}
  local view = vec3(width * sine, 0, cosine):unit()
  for ring = 0.5, RINGS do
    local rest = ring / RINGS
    local z = 1 - (1 - rest ^ 2) * (1 + view.z)
    for sector = 0.5, SECTORS do
      local angle, radius = math.pi * sector / SECTORS, sqrt(1 - z * z)
      local half = view + vec3(radius * math.cos(angle), radius * math.sin(angle), z)
      local facet = vec3(width * half.x, width * half.y, half.z):unit()
      facets[#facets + 1] = { 2 * rest / (RINGS * SECTORS), facet.z, facet.x * sine + facet.z * cosine }
    end
  end
  return facets
end

-- What the facets reflect and refract, less what other facets then stop. At eta = 0 they are mirrors.
local function albedos(facets, width, cosine, eta)
  local squared = width ^ 2
  local near = sqrt(squared + (1 - squared) * cosine ^ 2)
  local function unshadowed(out)
    if out <= 0 then return 0 end
    return (cosine + near) * out / (near * out + sqrt(squared + (1 - squared) * out * out) * cosine)
  end
  local reflected, refracted = 0, 0
  for _, facet in ipairs(facets) do
    local share, height, facing = facet[1], facet[2], facet[3]
    local far, fresnel = facing * facing + eta * eta - 1, 1
    if far > 0 and eta > 0 then
      far = sqrt(far)
      local s, p = (facing - far) / (facing + far), (eta * eta * facing - far) / (eta * eta * facing + far)
      fresnel = (s * s + p * p) / 2
      refracted = refracted + share * (1 - fresnel) * unshadowed((cosine + (far - facing) * height) / eta)
    end
    reflected = reflected + share * fresnel * unshadowed(2 * facing * height - cosine)
  end
  return reflected, refracted
end

local entries = {}
for row = 0, ROUGHNESSES - 1 do
  for column = 0, COSINES - 1 do
    local width, cosine = (row / (ROUGHNESSES - 1)) ^ 2, math.max((column / (COSINES - 1)) ^ 2, 1e-4)
    local facets = visible_facets(width, cosine)
    local mirror = albedos(facets, width, cosine, 0)
    for page = 0, IORS - 1 do
      local contrast = (page / (IORS - 1)) ^ 2 * (MOST_IOR - LEAST_IOR) / (MOST_IOR + 1)
      local ior = (LEAST_IOR + contrast) / (1 - contrast)
      local gloss, entering = albedos(facets, width, cosine, ior)
      local trapped, leaving = albedos(facets, width, cosine, 1 / ior)
      entries[(page * ROUGHNESSES + row) * COSINES + column + 1] = ("{%.0f,%.0f,%.0f,%.0f},"):format(
        1000 * mirror, 1000 * gloss, 1000 * (gloss + entering), 1000 * (trapped + leaving))
    end
  end
end

print([[
/* Written by tools/integrate_albedos.lua. Each line is one index and one roughness. */
#include "kernel/materials/albedos.h"

/* clang-format off */
const float ALBEDOS[][4] = {]])
for first = 1, #entries, COSINES do print(table.concat(entries, "", first, first + COSINES - 1)) end
print("};")
