-- A forest around a mountain lake, in the evening. Each kind of tree is made once, and stands in thousands of places.
-- For another landscape, give it a number: rtlua examples/forest.lua 7
math.randomseed(tonumber(arg[1]) or 1)

local SIZE, CELLS, TREE_LINE = 1600, 200, 95

local function between(low, high) return low + (high - low) * math.random() end

-- The land is a winding valley, roughened by waves that get shorter and lower. The lake is at height 0.
local waves = {}
for i = 1, 24 do
  local heading, span = between(0, 2 * math.pi), 110 * 0.88 ^ i
  waves[i] = { x = math.cos(heading) / span, z = math.sin(heading) / span, phase = between(0, 7), size = span / 9 }
end

local function height_at(x, z)
  local inland = math.sqrt((x - 50 * math.sin(z / 110)) ^ 2 + (0.45 * (z - 350)) ^ 2) / 300
  local bumps = 0
  for _, wave in ipairs(waves) do bumps = bumps + wave.size * math.sin(wave.x * x + wave.z * z + wave.phase) end
  return 85 * inland ^ 1.5 - 22 + bumps * (0.15 + 0.55 * inland)
end

local sand, grass, rock, snow = color "#a89878", color "#66702f", color "#625e5c", color "#b8bec8"

local function ground_color(height)
  if height < 1 then return sand end
  local bare = grass:lerp(rock, ease.smooth((height - 70) / 50))
  return bare:lerp(snow, ease.smooth((height - between(125, 150)) / 40))
end

local function terrain()
  local vertices, colors, faces = {}, {}, {}
  for row = 0, CELLS do
    for column = 0, CELLS do
      local x, z = SIZE * (column / CELLS - 0.5), SIZE * (row / CELLS - 0.5)
      local height, n = height_at(x, z), #vertices + 1
      vertices[n], colors[n] = vec3(x, height, z), ground_color(height)
      if row > 0 and column > 0 then table.insert(faces, { n, n - CELLS - 1, n - CELLS - 2, n - 1 }) end
    end
  end
  return mesh { vertices = vertices, faces = faces, colors = colors, smooth = true }
end

-- Both kinds of tree are one unit high.
local trunk = cone(vec3(0, -0.1, 0), vec3(0, 0.9, 0), 0.025, material.lambertian "#54402f")

local function fir()
  local boughs = {}
  for i = 1, 300 do
    local up = between(0.15, 1)
    local reach = 0.26 * (1.05 - up) * between(0.7, 1.1)
    boughs[i] = cone(vec3(0, up, 0), vec3(reach, up - 0.5 * reach, 0), 0.015):rotate(vec3.up, between(0, 360))
  end
  return group(boughs)
end

local function birch()
  local leaves = {}
  for i = 1, 900 do
    local place = vec3.random_unit() * vec3(0.22, 0.36, 0.22) * between(0.5, 1)
    leaves[i] = disk(place + vec3(0, 0.62, 0), vec3.random_unit(), 0.022)
  end
  return group(leaves)
end

local firs, birches = { fir(), fir(), fir() }, { birch(), birch(), birch() }

-- Birches keep to the low ground. Every crown has a colour of its own.
local function tree_for(height)
  local crown, tint = firs[math.random(#firs)], color.hsv(between(85, 140), 0.55, between(0.3, 0.5))
  if height < between(-30, 35) then
    crown, tint = birches[math.random(#birches)], color.hsv(between(18, 52), 0.85, between(0.75, 0.95))
  end
  return group { trunk, crown:with(material.lambertian(tint)) }
end

local land, forest = terrain(), {}
for _ = 1, 40000 do
  local above = vec3(between(-SIZE, SIZE) / 2, 1000, between(-SIZE, SIZE) / 2)
  local hit = land:hit(ray(above, vec3.down))
  local height = hit and hit.point.y
  if hit and height > 1 and height < TREE_LINE * between(0.7, 1.2) and hit.normal.y > 0.75 then
    table.insert(forest, tree_for(height):scale(between(9, 19)):rotate(vec3.up, between(0, 360)):translate(hit.point))
  end
end

render {
  world = {
    land,
    forest,
    plane(vec3.zero, vec3.up, material.metal(color(0.35, 0.45, 0.5), 0.015)), -- the lake
    light.sun { direction = vec3(-1, 0.5, 0.15), color = color(1, 0.78, 0.52) * 6, angle = 2 },
  },
  camera = camera { lookfrom = vec3(-30, 18, 480), lookat = vec3(20, 38, 0), vfov = 30 },
  background = sky.gradient(color(1.1, 0.95, 0.8), color(0, 0.25, 0.8)),
  width = 1280,
  height = 720,
  samples = 64,
}
