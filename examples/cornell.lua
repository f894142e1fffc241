-- The Cornell box, as in "Ray Tracing: The Next Week".
local red = material.lambertian(color(0.65, 0.05, 0.05))
local green = material.lambertian(color(0.12, 0.45, 0.15))
local white = material.lambertian(0.73)

local x, y, z = vec3(555, 0, 0), vec3(0, 555, 0), vec3(0, 0, 555) -- the edges of the room

render {
  world = {
    quad(x, y, z, green),
    quad(vec3.zero, y, z, red),
    quad(vec3.zero, x, z, white), -- the floor
    quad(y, x, z, white), -- the ceiling
    quad(z, x, y, white), -- the back
    -- The lamp shines from both sides. A wider gap would let its upper side scatter bright specks about the room.
    quad(vec3(213, 554.99, 227), vec3(130, 0, 0), vec3(0, 0, 105), material.light(15)),
    box(vec3.zero, vec3(165, 330, 165), white):rotate(vec3.up, 15):translate(vec3(265, 0, 295)),
    box(vec3.zero, vec3(165, 165, 165), white):rotate(vec3.up, -18):translate(vec3(130, 0, 65)),
  },
  camera = camera { lookfrom = vec3(278, 278, -800), lookat = vec3(278, 278, 0), vfov = 40 },
  background = color(0),
  width = 600,
  height = 600,
  samples = 200,
}
