local t, m = require "harness", require "measure"

-- Both the kernel and a call in the script must give it.
local function reads(look, u, v, expected)
  t.near(look(u, v), expected, 1e-5)
  local world = plane(vec3.zero, vec3.backward, material.light(look))
  local eye = m.beam({ u, v, 1 }, vec3.forward)
  t.near(m.render { world = world, camera = eye, width = 1, height = 1, samples = 1 }:get(1, 1), expected, 1e-3)
end

local pair = image(2, 1)
pair:set(1, 1, color(0, 1, 0.5), 0.25)
pair:set(2, 1, color(4, 1, 0.5), 0.75)

t.test("each way to wrap", function()
  m.each({ tile = { 0, 0, 4 }, ["repeat"] = { 1.2, 1.2, 3.6 }, clamp = { 0, 4, 0 }, mirror = { 0, 4, 0 } },
    function(values, wrap)
      local look = texture.image { pair, channel = "r", wrap = wrap }
      for i, u in ipairs { 0.1, 1.1, -0.2 } do reads(look, u, 0.5, values[i]) end
    end)
  reads(texture.image { pair, channel = "r", wrap = "mirror" }, 1.625, 0.5, 1)
end)

t.test("channels, factors, tiles, the nearest pixel and a cutoff", function()
  reads(texture.image { pair, channel = "a" }, 0.5, 0.5, 0.5)
  reads(texture.image { pair, channel = "g", factor = { 1, 2, 3 }, offset = 1 }, 0.5, 0.5, { 2, 3, 4 })
  reads(texture.image { pair, tiles = { 4, 1 } }, 0.25 + 0.375 / 4, 0.5, { 1, 1, 0.5 })
  reads(texture.image { pair, nearest = true }, 0.51, 0.5, { 4, 1, 0.5 })
  reads(texture.image { pair, cutoff = 0.75 }, 0.3, 0.5, { 0, 1, 0 })
  reads(texture.image { texture.image { pair, factor = 9 }, channel = "b" }, 0.5, 0.5, 0.5)
end)

t.test("files of 8 and 16 bits keep their levels, decoded unless linear", function()
  for most, levels in pairs { [255] = { 3, 11, 100, 200, 255 }, [65535] = { 30001 } } do
    for _, level in ipairs(levels) do
      t.write("a.ppm", ("P2 1 1 %d %d\n"):format(most, level))
      local x, path = level / most, t.folder .. "/a.ppm"
      reads(texture.image(path), 0.5, 0.5, x <= 0.04045 and x / 12.92 or ((x + 0.055) / 1.055) ^ 2.4)
      reads(texture.image { path, linear = true }, 0.5, 0.5, x)
    end
  end
end)

t.test("a bad view is refused by name", function()
  t.raises("'wrap' must be \"tile\"", texture.image, { pair, wrap = "loop" })
  t.raises("'tiles' must be", texture.image, { pair, tiles = { 1, "x" } })
  t.raises("cutoff", texture.image, { pair, cutoff = -1 })
  t.raises("not an image", texture.image, { texture.noise(), channel = "r" })
end)

t.test("a file that is named again is held once, and read afresh when it has changed", function()
  image(1000, 1000):save(t.folder .. "/a.png")
  t.write("s.lua", [[
    local function megabytes() return io.open("/proc/self/status"):read("a"):match("VmRSS:%s*(%d+)") / 1024 end
    local held = { material.light(texture.image("a.png")) }
    local before = megabytes()
    for i = 2, 50 do held[i] = material.light(texture.image("a.png")) end
    assert(megabytes() - before < 40) -- each would take 4
    for level = 0, 1 do
      local dot = image(1, 1)
      dot:set(1, 1, level)
      dot:save("dot.pfm")
      held[level] = sphere(vec3.zero, 9, material.light(texture.image("dot.pfm")))
      assert(render { held[level], width = 1, output = false }:get(1, 1) == vec3(level))
    end]])
  t.succeeds("s.lua")
end)

t.finish()
