-- A hundred rays spread over each pixel smooth the edges.
local normals = material.normal()

render {
  world = { sphere(vec3(0, 0, -1), 0.5, normals), sphere(vec3(0, -100.5, -1), 100, normals) },
  width = 400,
  samples = 100,
  gamma = 1,
}
