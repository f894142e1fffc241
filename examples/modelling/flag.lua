-- A flag in the wind, for one second that loops. `moved` blurs it where it flaps.
local ACROSS, UP, FRAMES = 90, 60, 30

local function cloth(time)
  local vertices = {}
  for j = 0, UP do
    for i = 0, ACROSS do
      local u, v, turn = i / ACROSS, j / UP, 2 * math.pi * time
      local wave = 0.26 * math.sin(9 * u + 3 * v - turn) + 0.07 * u * math.sin(21 * u - 6 * v - 3 * turn)
      vertices[#vertices + 1] = vec3(2.8 * u, 2 * v - 0.3 * u * u + 0.25 * u * wave, u ^ 0.7 * wave)
    end
  end
  return vertices
end

local faces, uvs = {}, {}
for k = 1, (ACROSS + 1) * (UP + 1) do
  local i, j = (k - 1) % (ACROSS + 1), (k - 1) // (ACROSS + 1)
  uvs[k] = { i / ACROSS, j / UP }
  if i < ACROSS and j < UP then faces[#faces + 1] = { k, k + 1, k + ACROSS + 2, k + ACROSS + 1 } end
end

local function emblem(_, _, u, v)
  if vec3(1.4 * u - 0.5, v - 0.64, 0):length() < 0.2 then return color "#ffc233" end
  local stripe = 15 * v + 0.4 * math.sin(25 * u)
  return stripe < 5 and stripe % 2 < 1 and color "#f4f0e6" or color "#0b5f62"
end

local silk = material.principled { emblem, roughness = 0.5, sheen = 0.15, translucency = 0.25 }
local brass = material.metal("#e0b878", 0.25)
local pole = { cylinder(vec3(0, -3, 0), vec3(0, 2.1, 0), 0.035, brass), sphere(vec3(0, 2.16, 0), 0.08, brass) }

for frame = 0, FRAMES - 1 do
  local now, later = cloth(frame / FRAMES), cloth((frame + 1) / FRAMES)
  local flag = mesh { now, faces, silk, uvs = uvs, smooth = true, moved = later }
  render {
    world = { flag, pole, light.sun { direction = vec3(-3, 2, 2), color = 2.6 } },
    camera = camera { lookfrom = vec3(3, 0, 7), lookat = vec3(1.3, 0.95, 0), vfov = 24 },
    background = sky.gradient("#e4eefa", "#2f74d0"),
    width = 900, height = 600, samples = 32, tonemap = "neutral", output = "flag.mp4",
  }
end
