-- Surface normals as colours: x is red, y is green, z is blue. One ray a pixel leaves jagged edges.
local normals = material.normal()

render {
  world = { sphere(vec3(0, 0, -1), 0.5, normals), sphere(vec3(0, -100.5, -1), 100, normals) },
  width = 400,
  samples = 1,
  antialias = false,
  gamma = 1,
}
