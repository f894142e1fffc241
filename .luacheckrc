std = "lua54"
max_line_length = 120
read_globals = {
  "vec3", "color", "ray", "image", "sphere", "group", "material", "sky", "camera", "render",
  "ease", "keyframes", "animate", "turntable",
}
