-- A valve body with a corner cut away, and a gear: solids that are added, subtracted and repeated.
local function rod(bottom, top, radius) return sdf.cylinder(vec3(0, bottom, 0), vec3(0, top, 0), radius) end

-- A disk with round edges and a ring of bolt holes.
local function flange(height, radius, bolts)
  local hole = sdf.translate(sdf.cylinder(0.09, 0.5), vec3(radius - 0.2, 0, 0))
  local plate = sdf.difference(sdf.round(sdf.cylinder(radius - 0.03, 0.12), 0.03), sdf.around(hole, bolts))
  return sdf.translate(plate, vec3(0, height, 0))
end

local function sideways(solid) return sdf.translate(sdf.rotate(solid, vec3.backward, 90), vec3(0, 1.05, 0)) end

local casting = sdf.smooth_union {
  rod(0.1, 2.1, 0.48), sdf.sphere(vec3(0, 1.05, 0), 0.72), sideways(rod(0, 1.3, 0.34)),
  flange(0.09, 1.1, 8), flange(2.1, 0.9, 6), sideways(flange(1.3, 0.72, 6)),
  radius = 0.09,
}
local bore = sdf.smooth_union(rod(-1, 3, 0.33), sdf.sphere(vec3(0, 1.05, 0), 0.56), sideways(rod(0, 2, 0.22)), 0.06)
local corner = sdf.box(vec3(0, 0.6, 0), vec3(2, 3, 2))

-- A distance also serves to paint by: the cut faces are red, and the bore is bare.
local function finish(p)
  if corner(p) < 0.002 then return "#d8401f" end
  return bore(p) < 0.002 and "#d8d4cc" or "#98a0aa"
end

local body = sdf {
  distance = sdf.difference(casting, bore, corner),
  low = vec3(-1.45, 0, -1.15),
  high = vec3(1.15, 2.25, 1.15),
  material = material.lambertian(finish),
}

local tooth = sdf.scale(sdf.cylinder(0.07, 2), vec3(2, 1, 1))
local blank = sdf.union(sdf.cylinder(0.78, 2), sdf.around(sdf.translate(tooth, vec3(0.78, 0, 0)), 22))
local wheel = sdf.smooth_difference {
  sdf.smooth_intersection(sdf.twist(blank, 25), sdf.cylinder(0.9, 0.3), 0.03),
  sdf.around(sdf.cylinder(vec3(0.46, -1, 0), vec3(0.46, 1, 0), 0.17), 6),
  sdf.cylinder(0.16, 1), sdf.box(vec3(0, -1, -0.04), vec3(0.22, 1, 0.04)),
  radius = 0.025,
}
local gear = sdf { wheel, vec3(-1, -0.16, -1), vec3(1, 0.16, 1), material.metal("#e8bc68", 0.35) }

render {
  world = {
    body:rotate(vec3.up, -8),
    gear:translate(vec3(2.05, 0.15, -0.35)),
    plane(vec3.zero, vec3.up, material.lambertian(function(p)
      return math.min(p.x % 0.5, p.z % 0.5) < 0.012 and "#50749c" or "#1c385a"
    end)),
    light.sun { direction = vec3(-0.15, 0.9, 0.8), color = color(1, 0.93, 0.82) * 3.4, angle = 45 },
  },
  camera = camera { lookfrom = vec3(3.4, 4.6, 8), lookat = vec3(0.7, 0.95, 0), vfov = 21.5 },
  background = function(direction) return 0.25 + ease.smooth(0.1 - direction.z + noise.perlin(direction * 3)) end,
  width = 900,
  height = 600,
  samples = 64,
  max_depth = 6,
}
