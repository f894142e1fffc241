---@meta rtlua

---The whole API. Its names are also globals.
---@class rtlua
local rtlua = {
  vec3 = vec3,
  color = color,
  ray = ray,
  image = image,
  material = material,
  texture = texture,
  noise = noise,
  light = light,
  sky = sky,
  camera = camera,
  render = render,
  sphere = sphere,
  quad = quad,
  triangle = triangle,
  box = box,
  plane = plane,
  disk = disk,
  cylinder = cylinder,
  cone = cone,
  tube = tube,
  mesh = mesh,
  outline = outline,
  text = text,
  lathe = lathe,
  torus = torus,
  surface = surface,
  heightfield = heightfield,
  group = group,
  volume = volume,
  sdf = sdf,
  model = model,
  json = json,
  ease = ease,
  keyframes = keyframes,
  animate = animate,
  turntable = turntable,
}

return rtlua
