-- Each test reaches a place where threads share work. It is run by ./run, which looks for the sanitizer's reports.
local t = require "harness"

local function same_on_any_threads(script)
  t.write("s.lua", script)
  t.succeeds("s.lua -j 1 -o one.exr")
  t.succeeds("s.lua -j 4 -o four.exr")
  assert(t.read("one.exr") == t.read("four.exr"))
end

t.test("a crowd is listed, and its tree is built and written", function()
  same_on_any_threads [[
    local world = {}
    for i = 1, 20000 do world[i] = sphere(vec3.random(-9, 9), 0.1) end
    render { world = world, width = 16, samples = 1, max_depth = 2 }]]
end)

t.test("photons are shot into maps that have to grow", function()
  same_on_any_threads [[
    local water = plane({ 0, -0.5, 0 }, vec3.up, material.dielectric(1.33))
    render { world = { water, plane(vec3.down, vec3.up), light.sun(vec3.up), light.point(vec3.up) }, width = 128,
      samples = 2 + 16, max_depth = 5 }]]
end)

t.test("batches are traced adaptively, with lamps, fog, passes and a shadow catcher", function()
  same_on_any_threads [[
    local ball = sphere({ 0, 0, -2 }, 0.8, material.principled { color = texture.noise(4), alpha = 0.8 })
    render {
      world = { ball:tag(1):spin(vec3.up, 1), volume(ball, 1, 0.8), light.point({ 0, 2, 0 }, 3),
        plane({ 0, -1, 0 }, vec3.up, material.shadow_catcher()) },
      width = 32, height = 36, samples = 64, noise = 0.02, max_depth = 3, transparent = true,
      passes = { "depth", "albedo", "id" },
    }]]
end)

t.test("a picture is parted from its backdrop, and goes through effects", function()
  same_on_any_threads [[
    render { world = sphere({ 0, 0, -2 }, 1), width = 400, samples = 1, max_depth = 1, backdrop = image(3, 3),
      effects = { effect.bloom(), effect.grain(), effect.overlay(image(300, 200)), function(c) return c / 2 end } }]]
end)

t.test("a guide is trained, and glints are searched for", function()
  same_on_any_threads [[
    render { world = { sphere(vec3.zero, 1), plane({ 0, 0.99, 0 }, vec3.down, material.light(50)),
      sphere({ 0, 0, -0.8 }, 0.1, material.metal(1, 0)), light.point({ 0.2, 0, 0 }, 0.001, 0.001) },
      width = 128, height = 128, samples = 64, max_depth = 2 }]]
end)

t.test("an sdf and a sky are surveyed", function()
  same_on_any_threads [[
    render {
      world = sdf { function(p) return p:length() - 0.8 end, -1, 1 }:translate { 0, 0, -2 },
      background = function(direction) return direction.y > 0.9 and 50 or 0.2 end,
      width = 16, samples = 1, max_depth = 2,
    }]]
end)

t.test("each format is encoded in bands", function()
  t.succeeds [[-j 4 -e 'render { width = 512, samples = 1, output = { "a.png", "a.jpg", "a.ppm", "a.hdr", "a.exr" } }']]
  t.equal(image.load(t.folder .. "/a.exr").height, 288)
end)

t.test("a signal stops a frame, whose checkpoint and picture are then written at once", function()
  t.write("s.lua", "render { world = sphere({ 0, 0, -2 }, 1), width = 32, samples = 1e8 }")
  t.equal(t.interrupt("s.lua -j 4 --checkpoint 0.01", "[ -e s.png.checkpoint ]").status, 130)
  t.equal(t.files(), "s.lua s.png.checkpoint s.png.partial.png")
end)

t.finish()
