std = "lua54"
max_line_length = 120
read_globals = {
  "vec3", "color", "ray", "image", "material", "texture", "noise", "light", "sky", "camera", "render",
  "sphere", "quad", "triangle", "box", "plane", "disk", "cylinder", "cone", "tube", "mesh", "group", "volume",
  "sdf", "model", "json", "ease", "keyframes", "animate", "turntable", "outline", "text",
  "lathe", "torus", "surface", "heightfield", "curve", "points", "effect",
}

-- It stands in for the API under stock Lua.
files["bench/race/peers/export.lua"] = { globals = read_globals }

-- Under `require "rtlua"` the API has no globals, so the built-in scripts may use none.
files["scripts"] = { new_read_globals = {} }
