-- An exploded view: each part moves away from the middle of the model.
local robot = model((require "robot"))
local middle = robot:bounding_sphere()

local parts = {}
for i, part in ipairs(robot:parts()) do
  parts[i] = part.shape:translate((part.shape:bounding_sphere() - middle) * vec3(0.9, 0.6, 1.6))
end

render {
  world = parts, background = sky.studio(), tonemap = "neutral",
  camera = camera { frame = parts, lookfrom = vec3(2, 0.7, 3), vfov = 20 },
  width = 600, height = 720, samples = 128,
}
