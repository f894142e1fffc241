-- A logo from an SVG file, over a name in gold. It writes logo.mp4; for a quick look, try
--   rtlua examples/modelling/logo.lua --every 4 --width 400 -s 16 -o draft.gif
local gold = material.principled { color = "#f2c879", metallic = 1, roughness = 0.25 }

-- The file is 100 pixels square, and hangs down from the origin.
local emblem = outline.svg("logo.svg"):translate(-50, 100):scale(0.02)

turntable {
  {
    emblem:extrude(0.24, { bevel = 0.03 }):translate(vec3(0, 0.7, 0)),
    text { "IRIS", font = "serif:bold", size = 0.8, depth = 0.24, bevel = 0.02, align = "center", material = gold },
  },
  studio = true,
  elevation = 10,
}
