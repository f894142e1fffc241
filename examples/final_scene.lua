-- The cover of "Ray Tracing in One Weekend": three large spheres in a field of small random ones.
-- For another field, give it a number: rtlua examples/final_scene.lua 7
math.randomseed(tonumber(arg[1]) or 1)

local glass = material.dielectric(1.5)

local function random_material()
  local choice = math.random()
  if choice < 0.80 then return material.lambertian(vec3.random() * vec3.random()) end
  if choice < 0.95 then return material.metal(vec3.random(0.5, 1), 0.5 * math.random()) end
  return glass
end

local world = {
  sphere(vec3(0, -1000, 0), 1000, material.lambertian(color(0.5, 0.5, 0.5))), -- the ground
  sphere(vec3(-4, 1, 0), 1, material.lambertian(color(0.4, 0.2, 0.1))),
  sphere(vec3(0, 1, 0), 1, glass),
  sphere(vec3(4, 1, 0), 1, material.metal(color(0.7, 0.6, 0.5))),
}

for x = -11, 10 do
  for z = -11, 10 do
    local center = vec3(x + 0.9 * math.random(), 0.2, z + 0.9 * math.random())
    local clear_of_the_mirror = (center - vec3(4, 0.2, 0)):length() > 0.9
    if clear_of_the_mirror then table.insert(world, sphere(center, 0.2, random_material())) end
  end
end

render {
  world = world,
  camera = camera {
    lookfrom = vec3(13, 2, 3),
    lookat = vec3(0, 0, 0),
    vfov = 20,
    defocus_angle = 0.6,
    focus_dist = 10,
  },
  width = 1200,
  height = 675,
  samples = 500,
}
