-- Lambert's law favours bounces near the normal: a deeper shadow, and more of the sky's blue.
local grey = material.lambertian(0.5)

render {
  world = { sphere(vec3(0, 0, -1), 0.5, grey), sphere(vec3(0, -100.5, -1), 100, grey) },
  width = 400,
  gamma = 1,
}
