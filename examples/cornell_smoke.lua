-- The Cornell box of "Ray Tracing: The Next Week", with one block of smoke and one of mist.
local red = material.lambertian(color(0.65, 0.05, 0.05))
local green = material.lambertian(color(0.12, 0.45, 0.15))
local white = material.lambertian(0.73)

local x, y, z = vec3(555, 0, 0), vec3(0, 555, 0), vec3(0, 0, 555) -- the edges of the room
local tall = box(vec3.zero, vec3(165, 330, 165)):rotate(vec3.up, 15):translate(vec3(265, 0, 295))
local short = box(vec3.zero, vec3(165, 165, 165)):rotate(vec3.up, -18):translate(vec3(130, 0, 65))

render {
  world = {
    quad(x, y, z, green),
    quad(vec3.zero, y, z, red),
    quad(vec3.zero, x, z, white), -- the floor
    quad(y, x, z, white), -- the ceiling
    quad(z, x, y, white), -- the back
    quad(vec3(113, 554.99, 127), vec3(330, 0, 0), vec3(0, 0, 305), material.light(7)),
    -- At this density, light goes 100 units on average before it meets a particle.
    volume { tall, density = 0.01, albedo = 0 },
    volume { short, density = 0.01, albedo = 1 },
  },
  camera = camera { lookfrom = vec3(278, 278, -800), lookat = vec3(278, 278, 0), vfov = 40 },
  background = color(0),
  width = 600,
  height = 600,
  samples = 200,
}
