-- Caffeine, as balls and sticks. Each atom bears its symbol, which faces the camera.
local ATOMS = {
  { "N", -1.21, 0.70 }, { "C", -1.21, -0.70 }, { "N", 0, -1.40 }, { "C", 1.21, -0.70 }, { "C", 1.21, 0.70 },
  { "C", 0, 1.40 }, { "N", 2.54, 1.13 }, { "CH", 3.37, 0 }, { "N", 2.54, -1.13 }, { "O", 0, 2.65 },
  { "O", -2.29, -1.33 }, { "CH₃", -2.48, 1.43 }, { "CH₃", 0, -2.86 }, { "CH₃", 3, 2.52 },
}
local BONDS = { -- from, to, and 2 for a double bond
  { 1, 2 }, { 2, 3 }, { 3, 4 }, { 4, 5, 2 }, { 5, 6 }, { 6, 1 }, { 5, 7 }, { 7, 8 }, { 8, 9, 2 }, { 9, 4 },
  { 6, 10, 2 }, { 2, 11, 2 }, { 1, 12 }, { 3, 13 }, { 7, 14 },
}
local COLORS = { C = "#2b2e35", N = "#2457d6", O = "#d92b2b", CH = "#59616e", ["CH₃"] = "#59616e" }
local white, grey = material.lambertian(0.9), material.lambertian("#9aa0a8")

local function place(index) return vec3(ATOMS[index][2], ATOMS[index][3], 0) end

local world = {
  plane(vec3(0, 0, -0.55), vec3(0, 0, 1), material.lambertian("#e9e2d4")),
  text { "Caffeine\nC₈H₁₀N₄O₂", size = 0.62, depth = 0.1, bevel = 0.012, font = "serif:bold",
    material = material.lambertian("#5b3a24") }:translate(vec3(2.4, -2.5, -0.55)),
  light.sun { direction = vec3(-0.5, 0.7, 1), color = color(1.7), angle = 25 },
}
for i, atom in ipairs(ATOMS) do
  local radius = #atom[1] > 1 and 0.55 or 0.42
  local symbol = text { atom[1], size = 0.42, depth = 0.2, align = "center", material = white }
  world[#world + 1] = {
    sphere(place(i), radius, material.principled { color = COLORS[atom[1]], roughness = 0.35 }),
    symbol:translate(place(i) + vec3(0, -0.15, radius - 0.19)),
  }
end
for _, bond in ipairs(BONDS) do
  local a, b = place(bond[1]), place(bond[2])
  local aside = (b - a):cross(vec3(0, 0, 1)):unit() * 0.12
  for _, shift in ipairs(bond[3] and { aside, -aside } or { vec3.zero }) do
    world[#world + 1] = cylinder(a + shift, b + shift, 0.08, grey)
  end
end

render {
  world = world,
  camera = camera { lookfrom = vec3(1.5, -3, 22), lookat = vec3(1.5, -0.1, 0), vfov = 20 },
  background = color(0.5),
  width = 900,
  height = 600,
}
