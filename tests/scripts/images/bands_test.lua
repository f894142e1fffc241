-- Files of many bands, which threads encode side by side. ffmpeg reads them back.
local t = require "harness"

-- More bands than one thread holds at a time, and a short one at the end.
local WIDTH, HEIGHT = 61, 9000

-- Levels of 16 bits: noise, and some plain rows, where the encoders find runs.
local function level(x, y, channel)
  return y % 100 < 20 and 1000 * channel or (x * 7919 + y * 104729 + channel) ^ 2 // 7 % 65536
end

local function painted(has_alpha)
  local picture = image(WIDTH, HEIGHT)
  for y = 1, HEIGHT do
    for x = 1, WIDTH do
      local light = vec3(level(x, y, 1), level(x, y, 2), level(x, y, 3)) / 65535
      picture:set(x, y, light, has_alpha and level(x, y, 4) / 65535 or 1)
    end
  end
  return picture
end

local opaque, clear = painted(false), painted(true)

local function decoded(picture, name, settings, layout)
  picture:save(t.folder .. "/" .. name, settings)
  local run = t.shell("ffmpeg -v error -err_detect crccheck -i " .. name .. " -f rawvideo -pix_fmt " .. layout .. " -")
  t.equal(run.err, "")
  return run.out
end

local function holds_levels(raw, channels, size)
  t.equal(#raw, WIDTH * HEIGHT * channels * size)
  local format, at, got = ">I" .. size, 1
  for y = 1, HEIGHT do
    for x = 1, WIDTH do
      for channel = 1, channels do
        got, at = format:unpack(raw, at)
        t.equal(got, (level(x, y, channel) / (size == 1 and 257 or 1) + 0.5) // 1)
      end
    end
  end
end

t.test("PNG and PPM hold every level", function()
  holds_levels(decoded(opaque, "a.png", { gamma = 1 }, "rgb24"), 3, 1)
  holds_levels(decoded(clear, "b.png", { gamma = 1, bits = 16 }, "rgba64be"), 4, 2)
  holds_levels(decoded(opaque, "a.ppm", { gamma = 1, bits = 16 }, "rgb48be"), 3, 2)
  t.near(image.load(t.folder .. "/b.png", { linear = true }):get(WIDTH, HEIGHT), clear:get(WIDTH, HEIGHT))
end)

t.test("OpenEXR holds every float, premultiplied", function()
  local raw = decoded(clear, "a.exr", {}, "gbrapf32le")
  for plane, channel in ipairs { 2, 3, 1, 4 } do
    for i = 0, WIDTH * HEIGHT - 1, 7 do
      local x, y = i % WIDTH + 1, i // WIDTH + 1
      local expected = level(x, y, 4) / 65535 * (channel == 4 and 1 or level(x, y, channel) / 65535)
      assert(math.abs(("<f"):unpack(raw, 4 * ((plane - 1) * WIDTH * HEIGHT + i) + 1) - expected) < 2e-7)
    end
  end
end)

t.test("a PFM has its rows from the bottom up", function()
  opaque:save(t.folder .. "/a.pfm")
  local raw = t.read("a.pfm"):match("^PF\n61 9000\n%-1.0\n(.*)")
  t.equal(#raw, 12 * WIDTH * HEIGHT)
  for y = 1, HEIGHT do
    local x = y % WIDTH + 1
    local blue = ("<f"):unpack(raw, 12 * ((HEIGHT - y) * WIDTH + x - 1) + 9)
    t.near(blue, level(x, y, 3) / 65535, 1e-7)
  end
end)

t.test("each format has the same bytes with any number of threads", function()
  opaque:save(t.folder .. "/a.pfm")
  t.write("s.lua", [[
    local picture = image.load("a.pfm")
    for _, format in ipairs { "png", "jpg", "ppm", "hdr", "exr", "pfm" } do picture:save(arg[1] .. "/a." .. format) end
    picture:save(arg[1] .. "/deep.png", { bits = 16, tonemap = "agx" })]])
  t.succeeds("s.lua one -j 1")
  t.succeeds("s.lua five -j 5")
  t.equal(t.contents("one"), t.contents("five"))
  assert(t.difference(image.load(t.folder .. "/five/a.hdr"), opaque) < 1 / 256)
end)

t.finish()
