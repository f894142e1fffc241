-- A planet. Its land, its clouds, its air and the stars behind it are four functions.
-- For another world, give it a number: rtlua examples/procedural/planet.lua 7
local ELSEWHERE = vec3(17, 5, 11) * (tonumber(arg[1]) or 1)

-- 0 up to `from`, 1 from `to` on, and smooth between.
local function ramp(from, to, x) return ease.smooth((x - from) / (to - from)) end

local function land(p)
  local height = noise.fbm(p * 1.5 + ELSEWHERE, 8) - 0.03
  if math.abs(p.y) + 0.4 * height > 0.93 then return "#eef3f8" end
  if height < 0 then return color("#0a2858"):lerp("#1f8fa0", ramp(-0.07, 0.02, height) ^ 2) end
  local dry = ramp(-0.1, 0.2, noise.fbm(p * 3 - ELSEWHERE, 5) + 0.15 - 0.4 * math.abs(p.y))
  return color("#2f5a24"):lerp("#c9a468", dry):lerp("#6b5a4a", ramp(0.12, 0.3, height))
end

-- Winds stretch the clouds from east to west, and a slower noise curls them.
local function clouds(p)
  local q = p:unit() * vec3(3, 5, 3) - ELSEWHERE
  local curl = vec3(noise.perlin(q), noise.perlin(q + 31), noise.perlin(q + 57))
  return 300 * ramp(-0.12, 0.36, noise.fbm(q + 0.9 * curl, 6) + 0.25 * noise.fbm(q * 6, 3)) ^ 2
end

local function air(p) return 5 * math.exp((1 - p:length()) / 0.016) end

-- A star is a Voronoi site that lies close to the sphere of directions.
local function stars(direction)
  local q = direction * 170
  local star = ramp(0.16, 0, noise.voronoi(q)) * 4 * noise.patches(q) ^ 7
  local tint = color("#ffd9b0"):lerp("#b0ccff", noise.hash(q))
  local dust = ramp(-0.2, 0.6, noise.fbm(direction * 7, 6)) * ramp(0.25, 0, math.abs(direction.y - 0.6 * direction.x))
  return tint * star + color("#2a3470"):lerp("#7a3f68", dust) * dust * 0.4
end

local function moon(p) return 0.3 + 0.25 * noise.fbm(p * 2, 5) - 0.1 * ramp(0.35, 0.25, noise.voronoi(p * 4)) end

local function layer(low, high) return { sphere(vec3.zero, high), sphere(vec3.zero, -low) } end

render {
  world = {
    group {
      sphere(vec3.zero, 1, material.lambertian(land)),
      volume { layer(1.006, 1.018), density = clouds, max_density = 300, albedo = 0.99 },
      volume { sphere(vec3.zero, 1.08), density = air, max_density = 5, albedo = color(0.2, 0.5, 1) },
    }:rotate(vec3(1, 0, -1), 28),
    sphere(vec3.zero, 1, material.lambertian(moon)):scale(0.2):translate(vec3(1.95, 0.75, -2)),
    light.sun { direction = vec3(-1, 0.45, 0.7), color = color(1, 0.96, 0.9) * 5 },
  },
  camera = camera { lookfrom = vec3(0.22, 0, 6), lookat = vec3(0.22, 0, 0), vfov = 22 },
  background = stars,
  width = 900,
  height = 600,
  samples = 128,
}
