-- A nebula: gas that glows around young stars, and dust that hides and reddens it.
local function ramp(from, to, x) return ease.smooth((x - from) / (to - from)) end

-- The stars have blown a ragged bubble. This is the distance from its centre, in times its wall's.
local function radius(p) return (p * vec3(0.72, 1.05, 1)):length() + 0.75 * noise.fbm(p * 1.3 + 4, 6) end

local function gas(p)
  local r = radius(p)
  local threads = 0.06 + 2.4 * ramp(0.07, 0, math.abs(noise.fbm(p * 2, 5))) ^ 2
  local oxygen = color("#28b4dc") * 0.5 * ramp(0.95, 0.2, r)
  local hydrogen = color("#ffc080"):lerp("#d84058", ramp(0.8, 1, r)) * threads * ramp(0.16, 0, math.abs(r - 0.9))
  return (oxygen + hydrogen + color("#503860") * 0.3 * ramp(1.3, 0.8, r)) * ramp(1.9, 1.6, p:length())
end

-- It stops blue more than red.
local function dust(p)
  return color(6, 8, 10) * ramp(0, 0.25, noise.fbm(p * vec3(3.5, 2, 1), 5) + 0.3 - 0.7 * p:dot(p))
end

-- A star is a Voronoi site that lies close to the sphere of directions.
local function stars(direction)
  local q = direction * 150
  return color("#ffd9b0"):lerp("#b0ccff", noise.hash(q)) * ramp(0.14, 0, noise.voronoi(q)) * 9 * noise.patches(q) ^ 8
end

local function star(place, size)
  local function halo(p) return color.kelvin(12000) * 0.03 / (size * (0.02 + p:length()) ^ 2) * (1 - p:length()) ^ 2 end
  return volume { sphere(vec3.zero, 1), density = 0, emit = halo }:scale(size):translate(place)
end

render {
  world = {
    volume { sphere(vec3.zero, 1.9), density = 0, emit = gas },
    volume { sphere(vec3.zero, 1), density = dust, max_density = 10, albedo = 0.3 }
      :scale { 1.9, 0.4, 0.3 }:rotate(vec3(0, 0, 1), -18):translate(vec3(-0.2, -0.3, 0.9)),
    star(vec3(0.05, 0.15, 0), 0.4), star(vec3(-0.3, 0.32, 0.2), 0.22), star(vec3(0.38, 0.02, -0.2), 0.16),
  },
  camera = camera { lookfrom = vec3(0, 0, 7), lookat = vec3.zero, vfov = 22 },
  background = stars,
  width = 900, height = 600, samples = 256, tonemap = "neutral",
}
