-- new_worlds.lua FRAMES: every frame has spheres and materials of its own.
for _ = 1, tonumber(arg[1]) do
  local world = {}
  for i = 1, 1000 do world[i] = sphere(vec3.random(-5, 5), 0.1, material.lambertian(vec3.random())) end
  render { world = world, width = 64, samples = 1, output = "frames/####.png" }
end
