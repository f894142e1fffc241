-- Rays that hit nothing. Each takes its colour from how far up it points.
render {
  background = sky.gradient(color(1, 1, 1), color(0.5, 0.7, 1)), -- also the default
  width = 400,
  gamma = 1,
}
