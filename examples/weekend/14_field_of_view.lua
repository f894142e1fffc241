-- Two touching spheres, through a wide lens. vfov is the angle from the top edge to the bottom.
local radius = math.cos(math.pi / 4)

render {
  world = {
    sphere(vec3(-radius, 0, -1), radius, material.lambertian(color(0, 0, 1))),
    sphere(vec3(radius, 0, -1), radius, material.lambertian(color(1, 0, 0))),
  },
  camera = camera { vfov = 90 },
  width = 400,
  gamma = 2,
}
