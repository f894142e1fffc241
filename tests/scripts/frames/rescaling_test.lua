-- What a script measures in pixels follows --width and --height.
local t = require "harness"

-- The picture that a script makes at 40x20, if all its lengths in pixels are multiplied by N.
local SCRIPT = [[
  local N = tonumber(arg[1])
  local logo = image(4 * N, 2 * N):apply(function() return color(1, 0, 0) end)
  local view = camera { k = { { 30 * N, 0, 14 * N }, { 0, 36 * N, 9 * N }, { 0, 0, 1 } } }
  local picture = render {
    world = sphere(vec3(1, 0.2, -5), 1, material.light(1)), camera = view, background = 0,
    width = 40 * N, height = 20 * N, samples = 4, output = arg[2],
    effects = { effect.blur(N), effect.overlay(logo, 36 * N + 1, 18 * N + 1), effect.text("H", 2 * N + 1, 1, 10 * N) },
  }
  local x, y = view:project(vec3(1, 0.2, -5), picture.width, picture.height)
  print(("%.3f %.3f %.3f"):format(x, y, view:matrices(picture.width, picture.height)[2][2]))]]

local function load_picture(name) return image.load(t.folder .. "/" .. name) end

t.test("K, its labels, overlays, text and blur are those of a script for that size", function()
  t.write("s.lua", SCRIPT)
  for from, to in pairs { [1] = 3, [2] = 1 } do
    t.succeeds(("s.lua %d expected.pfm"):format(to))
    local run = t.succeeds(("s.lua %d scaled.pfm --width %d"):format(from, 40 * to))
    t.equal(run.out, ("%.3f %.3f %.3f\n"):format(20 * to, (9 - 36 * 0.04) * to, 36 * to))
    t.near(t.difference(load_picture("scaled.pfm"), load_picture("expected.pfm")), 0, 1e-4)
  end
end)

t.test("--resume tells a scaled overlay from one that is not", function()
  t.write("s.lua", 'render { width = tonumber(arg[1]), samples = 1, effects = effect.text("H", 1, 1, 10) }')
  t.succeeds("s.lua 32")
  t.contains(t.succeeds("s.lua 64 --width 32 --resume").err, "the settings have changed")
end)

t.finish()
