-- A knot of beads, from all sides. It writes turntable.mp4; for a quick look, try
--   rtlua examples/turntable.lua --every 4 --width 400 -s 16 -o draft.gif
local BEADS = 240

local knot = { sphere(vec3.zero, 0.62, material.metal(color(0.95, 0.85, 0.6))) }
for i = 1, BEADS do
  local angle = 2 * math.pi * i / BEADS
  local reach = 2.1 + math.cos(3 * angle)
  local center = vec3(reach * math.sin(2 * angle), reach * math.cos(2 * angle), 1.1 * math.sin(3 * angle))
  knot[#knot + 1] = sphere(center, 0.42, material.lambertian(color.hsv(360 * i / BEADS, 0.72, 0.95)))
end

local subject = group(knot)
local low = subject:bounds()
local ground = sphere(vec3(0, low.y - 1000, 0), 1000, material.lambertian(0.75))

turntable {
  subject,
  world = ground,
  background = sky.gradient(color(0.5, 0.55, 0.65), color(1.25, 1.2, 1.1)),
  elevation = 24,
  frames = 120,
  width = 960,
  height = 540,
  samples = 64,
}
