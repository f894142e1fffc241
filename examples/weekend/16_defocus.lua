-- A wide lens is sharp only at its focus distance.
render {
  world = {
    sphere(vec3(0, -100.5, -1), 100, material.lambertian(color(0.8, 0.8, 0))),
    sphere(vec3(0, 0, -1.2), 0.5, material.lambertian(color(0.1, 0.2, 0.5))),
    sphere(vec3(-1, 0, -1), 0.5, material.dielectric(1.5)),
    sphere(vec3(-1, 0, -1), 0.4, material.dielectric(1 / 1.5)),
    sphere(vec3(1, 0, -1), 0.5, material.metal(color(0.8, 0.6, 0.2), 1)),
  },
  camera = camera {
    lookfrom = vec3(-2, 2, 1),
    lookat = vec3(0, 0, -1),
    vfov = 20,
    defocus_angle = 10,
    focus_dist = 3.4,
  },
  width = 400,
  gamma = 2,
}
