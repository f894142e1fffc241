-- One solid melts into the next as it turns. It writes morph.mp4; for a quick look, try
--   rtlua examples/procedural/morph.lua --every 2 --width 240 -s 16 -o draft.gif
local ring = sdf.torus(0.85, 0.15)
local rings = { ring, sdf.rotate(ring, vec3.right, 90), sdf.rotate(ring, vec3.backward, 90) }
local bead = sdf.union(sdf.sphere(vec3(0.85, 0, 0), 0.26), sdf.capsule(vec3.zero, vec3(0.85, 0, 0), 0.08))

local stages = {
  { solid = sdf.smooth_difference(sdf.round(sdf.box(1.3), 0.1), sdf.sphere(0.88), 0.08), paint = color "#f0623c" },
  { solid = sdf.twist(sdf.round(sdf.box { 0.8, 1.7, 0.8 }, 0.08), 80), paint = color "#f5b83d" },
  {
    solid = sdf.smooth_union(sdf.around(bead, 4), sdf.around(bead, 4, vec3.backward), sdf.sphere(0.35), 0.2),
    paint = color "#2fb8a0",
  },
  { solid = sdf.smooth_union(rings, 0.15), paint = color "#4f7fe8" },
}

local function scene(t)
  local stage = math.floor(t * #stages)
  local from, to = stages[stage + 1], stages[(stage + 1) % #stages + 1]
  local share = ease.smooth((t * #stages - stage - 0.35) / 0.65)

  -- This closure is compiled anew for each frame, with that frame's `share`.
  local function paint(p)
    return from.paint:lerp(to.paint, share):lerp("#fff4e0", ease.smooth(1.3 - 1.8 * p:length()))
  end

  -- Halfway, a blend keeps little more than what both solids have. So it is fattened there.
  local solid = sdf.round(sdf.blend(from.solid, to.solid, share), 0.25 * share * (1 - share))
  local subject = sdf { solid, low = -1.2, high = 1.2, material = material.lambertian(paint) }
  return {
    world = {
      subject:rotate(vec3.up, 360 * t + 30),
      plane(vec3(0, -1.2, 0), vec3.up, material.lambertian "#404858"),
      light.sun { direction = vec3(-0.5, 1, 0.5), color = 2.8, angle = 20 },
    },
  }
end

animate {
  scene = scene,
  frames = 160,
  camera = camera { lookfrom = vec3(0, 3, 7), lookat = vec3(0, -0.12, 0), vfov = 21 },
  background = color(0.32, 0.35, 0.42),
  width = 480,
  height = 480,
  samples = 32,
  max_depth = 5,
}
