-- Tone mapping and 16-bit files, read back by ffmpeg.
local t = require "harness"

-- The 16-bit values of one colour, saved with these settings.
local function saved(light, settings, name)
  local picture = image(1, 1)
  picture:set(1, 1, light)
  settings.bits, name = 16, name or "a.png"
  picture:save(t.folder .. "/" .. name, settings)
  local raw = t.shell("ffmpeg -v error -i " .. name .. " -f rawvideo -pix_fmt rgb48be -").out
  local r, g, b = (">I2I2I2"):unpack(raw)
  return vec3(r, g, b)
end

local function linear(light, tonemap) return saved(light, { tonemap = tonemap, gamma = 1 }) / 65535 end

t.test("16 bits hold the sRGB curve, in PNG and PPM", function()
  local function srgb(x) return 65535 * (x <= 0.0031308 and 12.92 * x or 1.055 * x ^ (1 / 2.4) - 0.055) end
  for _, name in ipairs { "a.png", "a.ppm" } do
    t.near(saved({ 0.001, 0.2, 7 }, {}, name), { srgb(0.001), srgb(0.2), 65535 }, 0.8)
  end
  t.equal(t.read("a.png"):byte(25), 16)
end)

t.test("neutral shows a base colour as it is, and compresses highlights", function()
  t.near(linear(vec3(0.2, 0.5, 0.7) + 0.04, "neutral"), { 0.2, 0.5, 0.7 }, 1e-4)
  t.near(linear(2.04, "neutral"), 1 - 0.24 ^ 2 / (2 + 0.24 - 0.76), 1e-4)
  t.near(linear(0, "neutral"), 0)
end)

t.test("agx puts middle grey at half, and turns bright colours white", function()
  t.near(linear(0.18, "agx"), 0.5 ^ 2.2, 1e-3)
  t.near(linear(0.18 * 2 ^ 6.5, "agx"), 1, 1e-3)
  t.near(linear(0, "agx"), 0)
  assert(linear({ 0.2, 0, 0 }, "agx").g < 0.02 and linear({ 200, 0, 0 }, "agx").g > 0.8)
end)

t.test("exposure comes before the tone map, and the returned image has neither", function()
  t.near(saved(0.5, { exposure = 2, tonemap = "agx" }), saved(2, { tonemap = "agx" }))
  t.near(render { background = 3, width = 1, height = 1, tonemap = "agx", output = false }:get(1, 1), 3)
end)

t.test("bad settings are named, and a new tone map is traced again", function()
  t.raises([['tonemap' must be "none", "neutral" or "agx"]], render, { tonemap = "aces" })
  t.raises("'bits' must be 8 or 16, not 12", render, { bits = 12 })
  t.succeeds([[-e 'render { width = 4, output = "a.png" }']])
  local again = t.succeeds([[--resume -e 'render { width = 4, output = "a.png", tonemap = "agx" }']])
  t.contains(again.err, "tonemap or bits")
end)

t.finish()
