-- The preview of cameras that it must take apart to steer.
local t = require "harness"
local start = require "previews"

t.test("a camera from K that moves is shown as a run traces it, and keeps lens and move when steered", function()
  t.write("a.lua", [[local k = { { 40, 0, 12 }, { 0, 20, 15 }, { 0, 0, 1 } }
    render { world = sphere({ 0, 0, -3 }, 1, material.normal()), width = 32, height = 20, samples = 1,
      camera = camera { k = k, moved = camera { { 0.3, 0, 0 }, { 0.3, 0, -1 }, k = k } }, output = "a.png" }]])
  local preview <close> = start("a.lua")
  local view = preview:shows().picture.camera
  t.succeeds("a.lua")
  t.near(t.difference(preview:image(), image.load(t.folder .. "/a.png")), 0, 1e-4)

  preview:set("pass=flow")
  preview:wait(function(state) return state.picture.done and state.picture.pass == "flow" end)
  t.near(preview:pixel(12, 15), { -40 * 0.3 / 2, 0, 0 }, 0.01)

  preview:set(("camera=0,0,1,0,0,-3,0,1,0,%.17g,0,4"):format(view.span))
  view = preview:wait(function(state) return state.picture.moved end).picture.camera
  t.near({ view.shift[1], view.shift[2], view.pixel_aspect }, { 0.2, 0.25, 0.5 })

  -- From the side and 3 from the ball, it still moves to its own right.
  preview:set(("camera=4,0,-3,0,0,-3,0,1,0,%.17g,0,4"):format(view.span))
  preview:wait(function(state) return state.picture.done and state.picture.camera.lookfrom[1] == 4 end)
  t.near(preview:pixel(12, 15), { -40 * 0.3 / 3, 0, 0 }, 0.01)
end)

t.finish()
