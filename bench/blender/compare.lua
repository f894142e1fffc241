-- Renders scene.glb and scene.obj as scene.py had Cycles render their source, and writes the three side
-- by side, over their differences: rtlua compare.lua SAMPLES OUTPUT
local GOAL = 0.02
local cycles = image.load("cycles.exr")
local width, height = cycles.width, cycles.height
local sheet = image(3 * width, 2 * height)
sheet:paste(cycles, 1, 1)

local function shown(light)
  local r, g, b = light:max(0):min(1):unpack()
  return color(r ^ (1 / 2.2), g ^ (1 / 2.2), b ^ (1 / 2.2))
end

local all_met = true
for i, name in ipairs { "scene.glb", "scene.obj" } do
  local own = render {
    world = { model(name), light.sun { direction = vec3(-2, 3, 1.5), color = 2.5, angle = 5 } },
    camera = camera { lookfrom = vec3(0, 4, 8), lookat = vec3(0, 0.6, 0), hfov = 44 },
    background = color(0.3, 0.35, 0.4),
    width = width, height = height, samples = tonumber(arg[1]), output = false,
  }
  sheet:paste(own, i * width + 1, 1)
  local sum = 0
  for y = 1, height do
    for x = 1, width do
      local gap = (shown(own:get(x, y)) - shown(cycles:get(x, y))):abs()
      sum = sum + gap:dot(vec3(1 / 3))
      sheet:set(i * width + x, height + y, 16 * gap * gap)
    end
  end
  local mean = sum / (width * height)
  all_met = all_met and mean < GOAL
  local verdict = mean < GOAL and "met" or "MISSED"
  print(("%s differs from Cycles by %.4f of white  (goal < %g: %s)"):format(name, mean, GOAL, verdict))
end
sheet:save(arg[2])
os.exit(all_met)
