-- same_world.lua group|list: two views of a million spheres.
local list = {}
for i = 1, 1000000 do list[i] = sphere(vec3.random(-100, 100), 0.3) end
local world = arg[1] == "group" and group(list) or list

for frame = 1, 2 do
  local view = camera { lookfrom = vec3(10 * frame, 0, 300) }
  render { world = world, camera = view, width = 64, samples = 1, output = "####.png" }
end
