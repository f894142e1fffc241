-- The final scene of "Ray Tracing: The Next Week". In place of the Earth, it has a planet that the script paints.

local function paving()
  local mint, blocks = material.lambertian(color(0.48, 0.83, 0.53)), {}
  for x = -1000, 900, 100 do
    for z = -1000, 900, 100 do
      table.insert(blocks, box(vec3(x, 0, z), vec3(x + 100, 1 + 100 * math.random(), z + 100), mint))
    end
  end
  return blocks
end

local function foam()
  local white, balls = material.lambertian(0.73), {}
  for i = 1, 1000 do balls[i] = sphere(vec3.random(0, 165), 10, white) end
  return group(balls)
end

-- A map of the whole planet. Its heights are a sum of waves that cross the globe, so the map has no seam.
local function planet_map(width, height)
  local waves = {}
  for i = 1, 32 do
    waves[i] = { across = vec3.random_unit() * 2.5 * 1.1 ^ i, phase = 7 * math.random(), size = 0.92 ^ i }
  end

  local deep, shallow, grass, desert = color "#0b2f6b", color "#2a7fb8", color "#3f7d35", color "#c9ad72"
  local function color_at(point)
    local level = -0.3
    for _, wave in ipairs(waves) do level = level + wave.size * math.sin(point:dot(wave.across) + wave.phase) end
    if math.abs(point.y) + 0.03 * level > 0.9 then return color(0.9) end -- ice
    if level < 0 then return deep:lerp(shallow, math.exp(3 * level)) end
    return desert:lerp(grass, math.exp(-0.2 * level ^ 2))
  end

  local map = image(width, height)
  for y = 1, height do
    for x = 1, width do
      local around, down = 2 * math.pi * (x - 0.5) / width, math.pi * (y - 0.5) / height
      local ring = math.sin(down)
      map:set(x, y, color_at(vec3(-ring * math.cos(around), math.cos(down), ring * math.sin(around))))
    end
  end
  return map
end

local glass = material.dielectric(1.5)
local gem = sphere(vec3(360, 150, 145), 70, glass)

render {
  world = {
    paving(),
    quad(vec3(123, 554, 147), vec3(300, 0, 0), vec3(0, 0, 265), material.light(7)),
    sphere(vec3(400, 400, 200), 50, material.lambertian(color(0.7, 0.3, 0.1))):move(vec3(30, 0, 0)),
    sphere(vec3(260, 150, 45), 50, glass),
    sphere(vec3(0, 150, 145), 50, material.metal(color(0.8, 0.8, 0.9), 1)),
    sphere(vec3(400, 200, 400), 100, material.lambertian(texture.image(planet_map(320, 160)))),
    sphere(vec3(220, 280, 300), 80, material.lambertian(texture.noise(0.2))),
    foam():rotate(vec3.up, 15):translate(vec3(-100, 270, 395)),
    gem, -- glass on the outside,
    volume { gem, density = 0.2, albedo = color(0.2, 0.4, 0.9) }, -- and thick blue fog within
    volume { sphere(vec3.zero, 5000), density = 0.0001, albedo = 1 }, -- a thin mist over everything
  },
  camera = camera { lookfrom = vec3(478, 278, -600), lookat = vec3(278, 278, 0), vfov = 40 },
  background = color(0),
  width = 600,
  height = 600,
  samples = 600,
}
