-- Balls of stone and wood on a table. Every pattern is a function of the point, and so is the light.

-- 0 up to `from`, 1 from `to` on, and smooth between.
local function ramp(from, to, x) return ease.smooth((x - from) / (to - from)) end

-- Veins lie where a sheet of noise crosses zero. More noise drags the sheet about.
local function marble(ground, vein)
  return function(p)
    local drag = noise.fbm(p * 1.3, 6)
    local wide = math.abs(math.sin(2 * p.x + 2.6 * p.y + 6 * drag))
    local fine = noise.cracks(p * 1.7 + 1.6 * drag)
    local share = math.max(ramp(0.45, 0, wide) ^ 2, 0.5 * ramp(0.05, 0, fine), 0.3 * (1 - wide) ^ 3)
    return color(ground):lerp(vein, share)
  end
end

-- A trunk along x: each year's ring darkens toward its end, and pores run with the grain.
local function wood(early, late, rings)
  return function(p)
    local along = p * vec3(0.12, 1, 1)
    local year = (math.sqrt(p.y ^ 2 + p.z ^ 2) + 0.3 * noise.fbm(along * 1.2, 3)) * rings % 1
    local ring = year ^ 2 * ramp(1, 0.85, year)
    return color(early):lerp(late, ring) * (0.85 + 0.35 * noise.perlin(p * vec3(2, 50, 50)))
  end
end

-- Each board is cut from another place in the trunk.
local walnut = wood("#94643e", "#54321c", 6)
local function boards(p)
  local board, across = p.z // 1.8, p.z % 1.8
  if across < 0.04 then return 0.01 end
  local cut = noise.hash(vec3(board))
  return walnut(vec3(p.x + 40 * cut, 0.5 + 0.08 * p.x, across - 1.5 * cut)) * (0.55 + 0.5 * cut)
end

-- Malachite grows in bands around many seeds.
local GREENS = { "#0d4a36", "#1f8f66", "#5fd0a0", "#177a56", "#0a3326", "#35ad80" }
local function malachite(p)
  local depth = noise.voronoi(p * 1.6 + 0.25 * noise.fbm(p * 3, 3))
  return GREENS[math.floor(depth * 26) % #GREENS + 1]
end

-- A dim room with a window of four panes.
local function room(direction)
  local toward = direction:dot(vec3(-0.8, 0, 0.6))
  local x, y = direction:dot(vec3(0.6, 0, 0.8)) / toward, direction.y / toward - 1
  x, y = math.abs(x), math.abs(y)
  if toward > 0 and math.min(x, y) > 0.03 and math.max(x, y) < 0.65 then return color(1, 0.95, 0.88) * 8 end
  return color(0.4, 0.44, 0.52) * (0.6 + 0.4 * direction.y)
end

-- The polish is a skin of glass.
local function ball(x, z, radius, pattern)
  local skin = sphere(vec3.zero, 1, material.dielectric(1.4))
  return group { skin, sphere(vec3.zero, 0.997, material.lambertian(pattern)) }
    :rotate(vec3(1, 2, 3), 50):scale(radius):translate(vec3(x, radius, z))
end

render {
  world = {
    plane(vec3.zero, vec3.up, material.lambertian(boards)):rotate(vec3.up, 25),
    ball(-0.1, -0.4, 1.15, marble("#faf7f2", "#6a7280")),
    ball(-2.1, 0.3, 0.75, marble("#1c1d24", "#f0c878")),
    ball(1.95, 0.1, 0.8, wood("#f0c890", "#a85a28", 8)),
    ball(0.8, 1.6, 0.52, malachite),
    ball(-0.9, 1.75, 0.36, marble("#b8382c", "#fae8d8")),
  },
  camera = camera { lookfrom = vec3(0, 4.2, 10), lookat = vec3(-0.05, 0.7, 0.3), vfov = 22.5, defocus_angle = 0.6 },
  background = room,
  width = 900,
  height = 600,
  samples = 1000,
}
