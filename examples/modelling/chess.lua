-- A chess set from the lathe. A point that is given twice is a corner.
local function turned(top)
  local foot = { { 0, 0 }, { 0.36, 0 }, { 0.36, 0 }, { 0.37, 0.08 }, { 0.3, 0.14 }, { 0.3, 0.14 }, { 0.28, 0.21 } }
  return lathe { table.move(top, 1, #top, #foot + 1, foot), smooth = true }
end

local function stem(y)
  return turned { { 0.17, 0.32 }, { 0.1, y - 0.1 }, { 0.21, y - 0.03 }, { 0.2, y + 0.02 }, { 0, y + 0.05 } }
end

local function around(count, shape)
  local copies = {}
  for i = 1, count do copies[i] = shape:rotate(vec3.up, 360 * i / count) end
  return group(copies)
end

local crown = lathe { { { 0.1, 0 }, { 0.14, 0.18 }, { 0.23, 0.34 }, { 0.23, 0.34 }, { 0, 0.37 } }, smooth = true }
local mitre = lathe { { { 0, 0.85 }, { 0.18, 1.03 }, { 0.1, 1.23 }, { 0, 1.33 }, { 0, 1.33 } }, smooth = true }
local tower = cone { { 0, 0.72, 0 }, { 0, 1.05, 0 }, 0.23, tip_radius = 0.27 }
  - cylinder({ 0, 0.9, 0 }, { 0, 2, 0 }, 0.18) - around(6, box({ -0.04, 0.95, 0 }, { 0.04, 2, 1 }))
local horse = outline.path [[M-22 0 C-26-22-4-34 0-52 Q-10-46-20-46 L-30-38 Q-42-40-40-52 L-12-84 L-10-100 L2-88
  C34-80 34-40 22 0Z]]:scale(0.01):extrude(0.22, { bevel = 0.05 }):translate { 0, 0.2, -0.11 }

local pawn = group(stem(0.62), sphere({ 0, 0.82, 0 }, 0.19)):scale(0.85)
local rook = group(turned { { 0.21, 0.35 }, { 0.18, 0.75 } }, tower)
local knight = group(turned { { 0, 0.25 } }, horse)
local slot = box({ -1, 0, -0.015 }, { 1, 1, 0.015 }):rotate(vec3.right, 35):translate { 0, 1.03, 0 }
local bishop = group(stem(0.85), mitre - slot, sphere({ 0, 1.35, 0 }, 0.05))
local queen = group(stem(1.05), crown:translate { 0, 1.05, 0 }, around(10, sphere({ 0.2, 1.42, 0 }, 0.04)),
  sphere({ 0, 1.48, 0 }, 0.08))
local king = group(stem(1.15), crown:translate { 0, 1.15, 0 }, box({ -0.04, 1.5, -0.03 }, { 0.04, 1.85, 0.03 }),
  box({ -0.13, 1.67, -0.03 }, { 0.13, 1.75, 0.03 }))

local army = {}
for file, piece in ipairs { rook, knight, bishop, queen, king, bishop, knight, rook } do
  army[file] = { piece:translate { file - 4.5, 0, 3.5 }, pawn:translate { file - 4.5, 0, file == 5 and 0.5 or 2.5 } }
end

local function lacquer(paint) return material.principled { color = paint, roughness = 0.3 } end
render {
  world = {
    group(army):with(lacquer "#e6cb9c"),
    group(army):scale { 1, 1, -1 }:with(lacquer "#4a2416"),
    box({ -4, -0.1, -4 }, { 4, 0, 4 }, lacquer(texture.checker(1, "#c9ae84", "#4f3222"))),
    box({ -4.4, -0.3, -4.4 }, { 4.4, -0.02, 4.4 }, lacquer "#2e1b12"),
    plane({ 0, -0.3, 0 }, vec3.up, material.lambertian "#4b5a52"),
    light.area { position = { -5, 10, 7 }, size = 6, color = 380 },
  },
  background = sky.gradient(0.25, color(0.35, 0.38, 0.45)),
  camera = camera { lookfrom = { 9, 5.5, 10.5 }, lookat = { 0, -0.3, 0.3 }, vfov = 26 },
  samples = 64,
  tonemap = "neutral",
}
