-- The first diffuse model: a ray bounces anywhere above the surface, and loses half its light.
local grey = material.hemisphere(0.5)

render {
  world = { sphere(vec3(0, 0, -1), 0.5, grey), sphere(vec3(0, -100.5, -1), 100, grey) },
  width = 400,
  gamma = 1,
}
