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

-- AgX as Sobotka defines it, in linear light.
local function agx(light)
  local function half(x, span, power)
    return 2 * x / (1 + ((4 * span) ^ power - 1) * (x / span) ^ power) ^ (1 / power)
  end
  local function curve(row)
    local x = math.min(math.max(math.log(light:dot(row) / 0.18, 2), -10), 6.5) / 16.5
    return x < 0 and 0.5 - half(-x, 10 / 16.5, 3) or 0.5 + half(x, 6.5 / 16.5, 3.25)
  end
  local shade = vec3(curve { 0.842479, 0.078434, 0.079224 }, curve { 0.042328, 0.878469, 0.079166 },
    curve { 0.042376, 0.078434, 0.879143 })
  local function out(row) return math.max(shade:dot(row), 0) ^ 2.2 end
  return vec3(out { 1.196879, -0.098021, -0.099030 }, out { -0.052897, 1.151903, -0.098961 },
    out { -0.052972, -0.098043, 1.151074 })
end

t.test("over 40 stops, each level is the one that its curves give", function()
  local picture = image(2000, 1)
  for x = 1, picture.width do picture:set(x, 1, vec3.random(0.2, 1) * 2 ^ (x / 50 - 32)) end
  local function encoded(x, gamma)
    if gamma ~= "srgb" then return math.min(x, 1) ^ (1 / gamma) end
    return x <= 0.0031308 and 12.92 * x or 1.055 * math.min(x, 1) ^ (1 / 2.4) - 0.055
  end
  for tonemap, shown in pairs { none = function(light) return light end, agx = agx } do
    for _, case in ipairs { { 8, "srgb" }, { 8, 2 }, { 16, "srgb" }, { 16, 0.5 }, { 16, 2.2 }, { 16, 4 } } do
      picture:save(t.folder .. "/a.ppm", { tonemap = tonemap, bits = case[1], gamma = case[2] })
      local levels = t.read("a.ppm"):gmatch("(%d+) (%d+) (%d+)\n")
      for x = 1, picture.width do
        local light = { shown(picture:get(x, 1)):unpack() }
        for i, level in ipairs { levels() } do
          assert(math.abs(level - (2 ^ case[1] - 1) * encoded(light[i], case[2])) < 0.56, tonemap .. " at " .. x)
        end
      end
    end
  end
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
