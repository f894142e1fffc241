-- Ripples focus the sun on the floor of a pool.
local CELLS, WIDTH, DEPTH = 240, 6, 1.3
local water = material.principled {
  color = 1, transmission = 1, roughness = 0, ior = 1.33, absorb = color(0.55, 0.88, 0.95),
}

local function ripples(x, z) return -0.2 + 0.05 * noise.fbm(vec3(x, 0, z) * 2, 2) end

local tiles = material.lambertian(texture.checker(0.35, 0.75, 0.62))
local world = {
  heightfield { ripples, -WIDTH / 2, WIDTH / 2, water, steps = CELLS },
  plane(vec3(0, -DEPTH, 0), vec3.up, tiles),
  sphere(vec3(0.6, -0.1, 0.3), 0.4, material.principled { color = "#e0482c", roughness = 0.3 }),
  light.sun { direction = vec3(-0.5, 1, 0.2), color = color(3.4, 3.2, 2.9) },
}
local deck = box(vec3(2.9, -DEPTH, -9), vec3(9, 0, 2.9), material.lambertian("#c4b8a2"))
for side = 0, 3 do world[#world + 1] = deck:rotate(vec3.up, 90 * side) end

render {
  world = world,
  background = color(0.12, 0.18, 0.3),
  camera = camera { lookfrom = vec3(2.5, 4, 5), lookat = vec3(0, -0.7, -0.2), vfov = 32 },
  samples = 64,
}
