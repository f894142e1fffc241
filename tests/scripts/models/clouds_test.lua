-- Model files without faces.
local t, m, files, gltf = require "harness", require "measure", require "model_files", require "gltf_files"

-- A grid with steps of 0.5, whose balls must close up and stay within a step.
local GRID = {}
for i = 0, 99 do GRID[i + 1] = { i % 10 / 2, i // 10 / 2, 0 } end

local function with_each(...)
  local rows = {}
  for i, row in ipairs(GRID) do rows[i] = { row[1], row[2], row[3], ... } end
  return rows
end

local function grid_of(name, bytes)
  t.write(name, bytes)
  local cloud = model(t.folder .. "/" .. name)
  local low, high = cloud:bounds()
  t.near((low + high) / 2, { 2.25, 2.25, 0 })
  assert(high.z < 0.5 and cloud:hit(ray({ 1.25, 1.25, 5 }, vec3.forward)))
  return m.mean(m.render { world = cloud, camera = m.beam({ 1, 1, 5 }, vec3.forward), background = 1 })
end

t.test("a cloud has its colours, and balls that close up", function()
  local srgb = color "#ff8000"
  t.near(grid_of("a.ply", files.ply("<", with_each(255, 128, 0), {})), srgb, 0.02)
  t.near(grid_of("a.obj", files.obj(with_each(1, 128 / 255, 0), {})), srgb, 0.02)
  t.near(grid_of("b.ply", files.ply(nil, GRID, {})), 0.5, 0.02)
  local attributes = { POSITION = gltf.data(GRID), COLOR_0 = gltf.data(gltf.times(#GRID, { 1, 0.25, 0 })) }
  t.near(grid_of("a.glb", gltf.glb {
    meshes = { { primitives = { { attributes = attributes, mode = 0 } } } },
    nodes = { { mesh = 0 } }, scenes = { { nodes = { 0 } } },
  }), { 1, 0.25, 0 }, 0.02)
end)

t.test("points that a scanner missed are left out", function()
  local rows = with_each()
  rows[#rows + 1] = { 0 / 0, 0 / 0, 0 / 0 }
  grid_of("a.ply", files.ply("<", rows, {}))
end)

t.finish()
