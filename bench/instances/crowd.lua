-- crowd.lua instances|spheres COUNT: so many shapes in a cube, each in a colour of its own.
local kind, count = arg[1], tonumber(arg[2])
local ring = kind == "instances" and require "torus"(100, 100)
local reach = 2 * count ^ (1 / 3)

local world = {}
for i = 1, count do
  local place, paint = vec3.random(-reach, reach), material.lambertian(vec3.random())
  if kind == "spheres" then
    world[i] = sphere(place, 1, paint)
  else
    world[i] = ring:with(paint):align(vec3.random_unit()):translate(place)
  end
end

local view = camera { lookfrom = vec3(2, 2, 4) * reach, lookat = vec3.zero, vfov = 40 }
render { world = world, camera = view, width = 320, samples = 4, output = "crowd.png" }
