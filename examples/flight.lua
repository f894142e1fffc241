-- A flight through the book's cover. Only the camera moves, so the world is built once.

-- Runs final_scene.lua with a render() of our own, to borrow its world and its camera.
local cover
local borrower = setmetatable({ render = function(fields) cover = fields end }, { __index = _G })
assert(loadfile("final_scene.lua", "t", borrower))()

local function view(lookfrom, lookat, vfov)
  return camera { lookfrom = lookfrom, lookat = lookat, vfov = vfov, defocus_angle = 0.6 }
end

local path = keyframes {
  { 0, cover.camera },
  { 2, view({ 6.5, 1.1, 5 }, { 2, 0.8, 0 }, 34) },
  { 4, view({ -1, 0.8, 4.5 }, { 0, 0.9, 0 }, 44) },
  { 6, view({ -8.5, 1.6, 1.5 }, { -2, 0.8, 0 }, 38) },
  { 8, view({ -2, 4.5, -9 }, { 0, 0.5, 0 }, 32) },
  { 10, view({ 10, 3, -6 }, { 1, 0.5, 0 }, 24) },
  { 12, cover.camera },
  loop = true,
}

animate {
  frames = 12 * 30,
  fps = 30,
  world = cover.world,
  scene = function(t) return { camera = path(12 * t) } end,
  width = 960,
  height = 540,
  samples = 64,
}
