-- turning.lua mesh|group: two frames of a large shape, which turns between them above a floor.
local function spheres(count)
  local list = {}
  for i = 1, count do list[i] = sphere(vec3.random(-0.7, 0.7), 0.003) end
  return group(list)
end

local subject = arg[1] == "mesh" and require "torus"(1000, 500) or spheres(1000000)
local floor, view = plane(vec3(0, -1, 0), vec3.up), camera { lookfrom = vec3(0, 1, 3), lookat = vec3.zero }

for frame = 1, 2 do
  local world = { subject:rotate(vec3.up, 10 * frame), floor }
  render { world = world, camera = view, width = 64, samples = 1, output = "####.png" }
end
