-- One model in each of its file's variants, and in one more that is made here.
local robot = model((require "robot"))

local lineup = {}
for i, name in ipairs(robot:variants()) do lineup[i] = robot:pose { variant = name } end
lineup[#lineup + 1] = robot:with {
  Shell = { color = 0.8, iridescence = 1 },
  Head = material.principled { color = "#302060", roughness = 0.9, sheen = "#c0a0ff" },
  Lamp = { emit = color(2, 0.6, 0.2) },
}

local world = { plane(vec3.zero, vec3.up, material.shadow_catcher { reflect = 0.1 }) }
for i, toy in ipairs(lineup) do
  world[i + 1] = toy:pose("Walk", 0.2 * i):rotate(vec3.up, 50 - 20 * i):translate(vec3(1.4 * i - 3.5, 0, 0))
end

render {
  world = world, background = sky.studio(), tonemap = "neutral",
  camera = camera { lookfrom = vec3(0, 2.4, 11), lookat = vec3(0, 1, 0), vfov = 15 },
  width = 960, height = 420, samples = 128,
}
