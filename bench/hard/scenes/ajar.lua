-- A room whose only light comes round the edge of a door, after bouncing in the next room.
local plaster, wood = material.lambertian(color(0.7, 0.68, 0.62)), material.lambertian(color(0.45, 0.25, 0.12))
local x, y, z, corner = vec3(6, 0, 0), vec3(0, 3, 0), vec3(0, 0, 9), vec3(-3, 0, -6)

render {
  world = {
    quad(corner, x, z, material.lambertian(color(0.4, 0.4, 0.45))), quad(corner + y, x, z, plaster),
    quad(corner, y, z, plaster), quad(corner + x, y, z, plaster),
    quad(corner, x, y, plaster), quad(corner + z, x, y, plaster),
    box(vec3(-3, 0, -3.1), vec3(0.8, 3, -3), plaster), box(vec3(1.9, 0, -3.1), vec3(3, 3, -3), plaster),
    box(vec3(0.8, 2.2, -3.1), vec3(1.9, 3, -3), plaster),
    box(vec3(-1.1, 0, 0), vec3(0, 2.2, 0.04), wood):rotate(vec3.up, 14):translate(vec3(1.9, 0, -3)),
    sphere(vec3(-2, 2.4, -5), 0.15, material.light(color(5000, 4600, 4000))),
    box(vec3(-1.8, 0, -1.8), vec3(0, 0.7, -0.8), wood),
    sphere(vec3(-1.4, 0.95, -1.3), 0.25, material.lambertian(color(0.7, 0.15, 0.1))),
    sphere(vec3(-0.5, 0.95, -1.3), 0.25, material.metal(color(0.9, 0.8, 0.5), 0)),
  },
  background = color(0, 0, 0),
  camera = camera { lookfrom = vec3(-0.6, 1.5, 2.8), lookat = vec3(0, 1.1, -3), vfov = 42 },
  width = 640, height = 480, samples = 256, max_depth = 16,
}
