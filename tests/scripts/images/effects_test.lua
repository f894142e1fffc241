-- Effects, and the methods that make one image from another.
local t, m = require "harness", require "measure"

local function painted(width, height, paint)
  local picture = image(width, height)
  for y = 1, height do
    for x = 1, width do picture:set(x, y, paint(x, y)) end
  end
  return picture
end

local function plain(width, height, shade, alpha) return painted(width, height, function() return shade, alpha end) end

local function spot(width, height, at_x, at_y)
  return painted(width, height, function(x, y) return x == at_x and y == at_y and 1 or 0 end)
end

local function sum(picture, weigh)
  local total = 0
  for y = 1, picture.height do
    for x = 1, picture.width do
      local shade, alpha = picture:get(x, y)
      total = total + shade.r * alpha * (weigh and weigh(x, y) or 1)
    end
  end
  return total
end

local function saved(picture, display)
  picture:save(t.folder .. "/a.png", display)
  return image.load(t.folder .. "/a.png")
end

t.test("bloom and blur add no light and lose none, even from a corner, and leave an even picture alone", function()
  for _, spread in ipairs { effect.bloom(0.7), effect.blur(0), effect.blur(1.5), effect.blur(7), effect.blur(9999) } do
    for _, size in ipairs { { 101, 53 }, { 1, 1 }, { 2, 9 } } do
      local width, height = table.unpack(size)
      t.near(sum(spot(width, height, width, 1):apply { spread }), 1, 1e-4)
      local even = plain(width, height, 0.5):apply { spread }
      t.near(t.difference(even, plain(width, height, 0.5)), 0, 1e-5)
      t.equal(select(2, even:get(1, 1)), 1)
    end
  end
end)

t.test("a blur has the standard deviation that was asked for", function()
  for _, pixels in ipairs { 1, 3, 9 } do
    local blurred = spot(101, 5, 51, 3):apply(effect.blur(pixels))
    t.near(math.sqrt(sum(blurred, function(x) return (x - 51) ^ 2 end)) / pixels, 1, 0.03)
  end
end)

t.test("bloom spreads its share, ever more faintly, and over clear pixels too", function()
  local lamp = painted(99, 99, function(x, y) return 100, x == 50 and y == 50 and 1 or 0 end):apply(effect.bloom(0.2))
  t.near(sum(lamp), 100, 0.01)
  t.near(lamp:get(50, 50).r / 80, 1, 0.01)
  for x = 52, 68, 4 do assert(select(2, lamp:get(x, 50)) > select(2, lamp:get(x + 4, 50)), x) end
end)

t.test("a backdrop gives no bloom, and gets a lamp's as the exposure shows it", function()
  local function lit(lamp, backdrop)
    return m.render { world = sphere({ 0, 0, -9 }, 0.5, material.light(lamp)), width = 48, height = 48, samples = 4,
      backdrop = backdrop, effects = effect.bloom(0.5) }
  end
  t.near(lit(0, 1):get(28, 24), 1)
  local glowing = lit(1, 0)
  assert(glowing:get(28, 24).r > 1e-3)
  t.near(saved(glowing, { exposure = 2, bits = 16 }):get(28, 24), 4 * glowing:get(28, 24), 1e-4)
  local on_white = lit(30, 1)
  for _, picture in ipairs { on_white, on_white:apply(function(c) return c end) } do
    for _, exposure in ipairs { 0, -4 } do
      t.near(saved(picture, { tonemap = "agx", exposure = exposure }):get(28, 24), 1)
    end
  end
end)

t.test("a vignette spares the middle, and takes its strength from the corners", function()
  local picture = plain(200, 100, 1):apply(effect.vignette(0.4))
  t.near(picture:get(100, 50), 1)
  t.near(picture:get(1, 1), 0.6, 1e-3)
  t.near(picture:get(1, 1), picture:get(200, 100))
end)

t.test("grain has its strength and no bias, and changes with the frame and the seed alone", function()
  local grey = plain(100, 100, 1)
  local grainy = grey:apply(effect.grain(0.1))
  t.near(m.reading(grainy).mean, 1, 0.008)
  t.near(m.reading(grainy).error * 100, 0.1, 0.005)
  t.near(t.difference(grainy, grey:apply(effect.grain(0.1))), 0)
  assert(t.difference(grainy, grey:apply(effect.grain(0.1, 1))) > 0.1)
  t.write("s.lua", [[animate { 2, function() return {} end, width = 8, samples = 1, effects = { effect.grain(0.1) } }]])
  t.succeeds("s.lua -o a####.ppm")
  t.succeeds("s.lua -o b####.ppm --frames 2")
  assert(t.read("a0001.ppm") ~= t.read("a0002.ppm") and t.read("a0002.ppm") == t.read("b0002.ppm"))
end)

t.test("an overlay is a copy that is blended by alpha, and exact", function()
  local logo = plain(2, 2, "#203050")
  logo:set(2, 2, 1, 0.25)
  local overlay = effect.overlay(logo, 3, 4)
  logo:set(1, 1, 0)
  local picture = plain(4, 5, 0.1):apply { overlay, effect.overlay(logo, -9, 1), effect.overlay(logo, 0, 0) }
  t.near(picture:get(4, 5), 0.25 + 0.75 * 0.1)
  t.near(picture:get(1, 1), 0.25 + 0.75 * 0.1)
  t.near(picture:get(2, 4), 0.1)
  t.near(saved(picture, { exposure = 2, tonemap = "agx" }):get(3, 4), color "#203050")
  t.near(saved(picture, { exposure = 2, bits = 16 }):get(4, 5), 0.25 + 0.75 * 0.4, 1e-4)
end)

-- DejaVu Sans's I is the box from 201 to 403 across and 1493 up, in an em of 2048.
t.test("text covers the area of its letters where it was put, in an exact colour", function()
  local letter = effect.text { "I", 11.5, 6, 64, "#203050", "DejaVu Sans" }
  local picture = plain(40, 70, 0, 0):apply(letter)
  local area = sum(picture) / color "#203050".r
  t.near(area, 202 * 1493 / 32 ^ 2, 0.01)
  t.near(sum(picture, function(x) return x - 0.5 end) / sum(picture), 10.5 + 302 / 32, 0.02)
  t.near(sum(picture, function(_, y) return y - 0.5 end) / sum(picture), 5 + 51 - 1493 / 64, 0.02)
  t.near(saved(plain(40, 70, 9):apply(letter), { tonemap = "agx" }):get(20, 30), color "#203050")
  t.near(plain(40, 70, 0):apply(effect.text { "O", size = 48, font = "DejaVu Sans" }):get(19, 22), 0)
  t.near(sum(plain(4, 4, 0):apply(effect.text " ")), 0)
  t.raises("effect.text: it is too large", effect.text, { "I", size = 1e6 })
end)

t.test("a function gets each colour and its place, in the list's order, and keeps alpha", function()
  local picture = plain(300, 4, color(1, 2, 3), 0.5):apply {
    function(c, u, v) return color(c.b, u, v) end, false, function(c) return c * c end }
  t.near(picture:get(299, 1), vec3(3, 298.5 / 300, 3.5 / 4) ^ 2, 1e-5)
  t.equal(select(2, picture:get(299, 1)), 0.5)
  t.near(plain(1, 1, 9):apply(function(c) return math.sqrt(3 - c.r) end):get(1, 1), 0)
  local inverted = m.render { backdrop = "#ffff00", samples = 1, effects = function(c) return vec3(1) - c end }
  t.near(saved(inverted, { tonemap = "agx" }):get(1, 1), color "#0000ff")
end)

t.test("effects leave the passes alone, and --resume notices a change in them", function()
  local picture = m.render { world = plane({ 0, 0, -2 }, vec3.backward), samples = 1, passes = "depth",
    effects = effect.grain(1) }
  t.near(picture:crop(2, 2, 3, 3):pass("depth"):get(3, 3), 2, 1e-5)
  local function run(effects)
    t.write("s.lua", ("render { width = 8, samples = 1, effects = { %s } }"):format(effects))
    return t.said(t.succeeds("s.lua --resume"))
  end
  run("")
  for _, effects in ipairs { "effect.bloom()", "effect.bloom(0.1)", "effect.overlay(image(1, 1))",
    "effect.overlay(image(1, 2))", "function(c) return c * 2 end", "function(c) return c * 3 end" } do
    t.contains(run(effects), "the settings have changed")
    t.contains(run(effects), "kept s.png")
  end
end)

t.test("the bytes do not depend on the threads", function()
  t.write("s.lua", [[render { world = sphere({ 0, 0, -2 }, 1), width = 400, samples = 1, backdrop = 0.3,
    effects = { effect.bloom(), effect.blur(5), effect.grain(), function(c, u) return c * u end } }]])
  t.succeeds("s.lua -j 1 -o one.pfm")
  t.succeeds("s.lua -j 3 -o three.pfm")
  assert(t.read("one.pfm") == t.read("three.pfm"))
end)

t.test("resizing keeps the mean, does not alias, and weighs colours by alpha", function()
  local stripes = painted(60, 6, function(x) return x % 2 end)
  t.near(stripes:resize(7, 3):get(4, 2), 0.5, 0.02)
  for _, width in ipairs { 7, 59, 131 } do t.near(m.mean(stripes:resize(width, 5)), 0.5, 1e-5) end
  t.near(t.difference(stripes:resize(60, 6), stripes), 0)
  t.equal(stripes:resize(30).height, 3)
  t.equal(stripes:resize { height = 2 }.width, 20)
  local shade, alpha = painted(2, 1, function(x) return x == 1 and "#ff0000" or "#00ff00", 2 - x end)
    :resize(1, 1):get(1, 1)
  t.near(shade, color "#ff0000")
  t.near(alpha, 0.5)
end)

t.test(":crop takes a part, and :over is Porter and Duff's", function()
  local ramp = painted(9, 9, function(x, y) return color(x, y, 0) end)
  t.near(ramp:crop(3, 4, 7, 2):get(7, 2), vec3(9, 5, 0))
  local both = plain(1, 1, 1, 0.5):over(plain(3, 3, 0.25, 0.5), 2, 3)
  t.near(both:get(2, 3), (0.5 + 0.25 * 0.25) / 0.75)
  t.near(select(2, both:get(2, 3)), 0.75)
  t.near(both:get(1, 1), 0.25)
end)

t.test("mistakes are named", function()
  local picture = image(4, 4)
  t.raises("effect.bloom: 'strength' must be", effect.bloom, 2)
  t.raises("effect.blur: 'pixels'", effect.blur)
  t.raises("effect.overlay: 'image' must be", effect.overlay, 3)
  t.raises("apply: 'effects' must be", picture.apply, picture, { 3 })
  t.raises("call it, as in effect.bloom()", picture.apply, picture, { effect.bloom })
  t.raises("must be a list without names or gaps", m.render, { effects = { bloom = 0.1 } })
  t.raises("the function must return a color", picture.apply, picture, function() end)
  t.raises("do not lie within the image's 4x4", picture.crop, picture, 2, 2, 4, 1)
  t.raises("resize: 'width'", picture.resize, picture)
end)

t.finish()
