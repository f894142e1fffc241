-- --resume on the frames that earlier releases made of fixtures/revised.lua.
local t = require "harness"

local FIXTURES = t.quote(t.root .. "/tests/fixtures")

-- Without a denoiser, a frame that is to be traced again fails, but only after it has said why.
local function resume(release, name)
  t.equal(t.shell(("cp %s/%s/%s.png ."):format(FIXTURES, release, name)).status, 0)
  return t.rtlua(("%s/revised.lua %s --resume --stats -"):format(FIXTURES, name))
end

t.test("frames that this version draws as 0.1.0 did are kept", function()
  for _, name in ipairs { "plain", "gauze", "denoised", "block", "glass_ball", "sunlit", "thin_fog",
    "limited_fog", "caught" } do
    local run = resume("0.1.0", name)
    assert(run.status == 0 and #t.traced(run) == 0, name .. ": " .. run.err)
  end
end)

t.test("the others are traced again, and it says what has changed", function()
  for name, what in pairs {
    denoised_gauze = "denoised glass", smooth = "smooth meshes", leaf = "the edges of cut-outs",
    tinted = "vertex colours", clear_lamp = "the shadows of a light", far = "a subject that is far",
    nested = "things in glass", glass_block = "surfaces in one place", rug = "surfaces in one place",
    dense_fog = "dense fog", white_room = "light that bounces", caustic = "caustics",
    sunny_function = "caustics", caught_caustic = "caustics", frosted = "rough glass", varnished = "a coat over",
    caught_sky = "the sky's shadows", caught_sdf = "the shadows of an sdf",
    backed = "a sky's backdrop",
    caught_gradient = "the sky's shadows", caught_slope = "the sky's shadows", clear_ball = "glass in a transparent",
  } do
    t.contains(resume("0.1.0", name).err, "another version of rtlua made it, which draws " .. what)
  end
end)

t.finish()
