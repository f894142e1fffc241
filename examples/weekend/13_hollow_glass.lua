-- Hollow glass is a ball of air inside a ball of glass: an index is relative to what is around it.
render {
  world = {
    sphere(vec3(0, -100.5, -1), 100, material.lambertian(color(0.8, 0.8, 0))),
    sphere(vec3(0, 0, -1.2), 0.5, material.lambertian(color(0.1, 0.2, 0.5))),
    sphere(vec3(-1, 0, -1), 0.5, material.dielectric(1.5)),
    sphere(vec3(-1, 0, -1), 0.4, material.dielectric(1 / 1.5)),
    sphere(vec3(1, 0, -1), 0.5, material.metal(color(0.8, 0.6, 0.2), 1)),
  },
  width = 400,
  gamma = 2,
}
