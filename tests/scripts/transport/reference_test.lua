-- Whole pictures, against those that Mitsuba 3 made of the same scenes. See tests/references/make.py.
local t, m = require "harness", require "measure"
local FOLDER, REFERENCE_SAMPLES, BLOCK = t.root .. "/tests/references/", 2048, 4

local function block_mean(picture, left, top)
  local block = image(BLOCK, BLOCK)
  block:paste(picture, 2 - left, 2 - top)
  return m.mean(block)
end

-- Mitsuba's paths bring about 1 or nothing, so a mean v of n of them has a standard deviation of the root of v / n
-- at most. rtlua's have less noise, and are fewer. This allows five such deviations.
local function agrees(got, expected, pixels, where)
  for _, channel in ipairs { "r", "g", "b" } do
    local allowed = 5 * math.sqrt(expected[channel] / (pixels * REFERENCE_SAMPLES))
    assert(math.abs(got[channel] - expected[channel]) <= allowed, ("%s is %s, not %s"):format(where, got, expected))
  end
end

for name, scene in pairs(dofile(FOLDER .. "scenes.lua")) do
  t.test(name .. " looks as it does in Mitsuba", function()
    local reference = image.load(FOLDER .. name .. ".pfm")
    scene.width, scene.height, scene.samples = reference.width, reference.height, 512
    local picture = m.render(scene)
    for top = 1, reference.height, BLOCK do
      for left = 1, reference.width, BLOCK do
        local where = ("the block at %d, %d"):format(left, top)
        agrees(block_mean(picture, left, top), block_mean(reference, left, top), BLOCK ^ 2, where)
      end
    end
    agrees(m.mean(picture), m.mean(reference), reference.width * reference.height, "the whole picture")
  end)
end

t.finish()
