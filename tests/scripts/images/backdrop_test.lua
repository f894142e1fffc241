-- Backdrops, by the bytes of the files that they end in.
local t, m = require "harness", require "measure"

local NAVY, DISPLAYS = "#203050", { {}, { exposure = 3, tonemap = "neutral" }, { exposure = -4, tonemap = "agx" },
  { gamma = 1 }, { gamma = 2, tonemap = "agx", bits = 16 } }
local FRONT = camera { lookfrom = { 0, 0, 5 }, lookat = vec3.zero, ortho = 4 }
local function ball(paint) return sphere(vec3.zero, 1, paint) end

local function with(fields, more)
  local all = {}
  for _, source in ipairs { fields, more } do
    for name, value in pairs(source) do all[name] = value end
  end
  return all
end

local function draw(fields) return m.render(with({ width = 24, height = 24, samples = 32, camera = FRONT }, fields)) end

-- The picture as its file shows it, in linear light.
local function saved(picture, display, name)
  local path = t.folder .. "/" .. (name or "a.png")
  picture:save(path, display)
  return image.load(path)
end

local function shown(fields, display) return saved(draw(with(fields, display)), display) end

local function photograph(width, height)
  local photo = image(width, height)
  for i = 0, width * height - 1 do photo:set(i % width + 1, i // width + 1, vec3.random()) end
  return saved(photo, nil, "photo.png")
end

t.test("a colour is exact under any display, from render and from a sky", function()
  for _, display in ipairs(DISPLAYS) do
    for _, hex in ipairs { NAVY, "#ffffff", "#ff0000", "#000000" } do
      t.near(shown({ world = ball(), backdrop = hex }, display):get(1, 1), color(hex))
    end
    t.near(shown({ world = ball(), background = sky.studio { backdrop = NAVY } }, display):get(1, 1), color(NAVY))
    t.near(shown({ backdrop = NAVY, world = light.sun(vec3.forward, 9, 20) }, display):get(1, 1), color(NAVY))
  end
end)

t.test("linear files and the returned image hold the colour itself, beside unexposed light", function()
  local picture = draw { world = ball(material.unlit(3)), backdrop = NAVY, exposure = 5, tonemap = "agx" }
  for _, copy in ipairs { picture, saved(picture, nil, "a.exr") } do
    t.near(copy:get(1, 1), color(NAVY))
    t.near(copy:get(12, 12), 3, 1e-5)
    t.equal(select(2, copy:get(1, 1)), 1)
  end
end)

t.test("a photograph of the frame's size comes back byte for byte, and another covers the frame", function()
  local photo = photograph(24, 24)
  for _, display in ipairs(DISPLAYS) do t.near(t.difference(shown({ backdrop = photo }, display), photo), 0) end
  t.near(t.difference(draw { backdrop = t.folder .. "/photo.png" }, photo), 0)
  local wide = photograph(48, 24)
  t.near(t.difference(draw { backdrop = wide }, wide:crop(13, 1, 24, 24)), 0)
  t.near(m.mean(draw { backdrop = wide, width = 6, height = 3 }), m.mean(wide), 1e-5)
end)

t.test("an edge is the mix of what the file shows on its two sides", function()
  local world = ball(material.unlit(0.1))
  local cover = draw { world = world, transparent = true }
  for _, display in ipairs { DISPLAYS[1], DISPLAYS[2], { exposure = 2, tonemap = "agx" } } do
    local picture = shown({ world = world, backdrop = "#ffffff" }, with(display, { bits = 16 }))
    for x = 1, 24 do
      t.near(picture:get(x, 8), vec3(1):lerp(picture:get(12, 12), select(2, cover:get(x, 8))), 1e-3)
    end
  end
end)

t.test("it lights nothing and is in no mirror", function()
  for _, paint in ipairs { m.white, material.metal(1, 0) } do
    t.near(draw { world = ball(paint), background = 0.25, backdrop = "#ff0000" }:get(12, 8), 0.25, 1e-5)
  end
end)

t.test("a catcher darkens it by the share of the light that is lost, in each colour", function()
  local world = { plane(vec3.zero, vec3.up, material.shadow_catcher()), light.sun(vec3.up, 1, 0),
    volume(box({ -1, 2, -1 }, { 1, 3, 1 }), color(math.log(4), math.log(2), 0), 0) }
  local picture = shown({ world = world, backdrop = 0.8, camera = m.beam({ 0, 1, 0 }, vec3.down), samples = 256 },
    { exposure = 2, tonemap = "agx", bits = 16 })
  t.near(m.mean(picture), 0.8 * vec3(1 / 4, 1 / 2, 1), 0.01)
end)

t.test("glass lets it through, less what Fresnel reflects, and a lens turns it over", function()
  local slab = box({ -9, -9, 0 }, { 9, 9, 0.1 }, material.dielectric(1.5))
  t.near(m.mean(shown({ world = slab, backdrop = 0.5 }, { tonemap = "agx", exposure = 3 })), 0.5 * 0.96 / 1.04, 0.01)
  local halves = image(2, 2)
  for y = 1, 2 do halves:set(1, y, 1) end
  local lens = draw { world = ball(material.dielectric(1.5)), backdrop = halves,
    camera = camera { lookfrom = { 0, 0, 5 }, lookat = vec3.zero, vfov = 40 } }
  assert(lens:get(1, 12).r > 0.99 and lens:get(9, 12).r < 0.2 and lens:get(16, 12).r > 0.7)
end)

t.test("a transparent picture keeps its alpha, and formats without one show the backdrop", function()
  local display = DISPLAYS[2]
  local picture = draw(with(display, { world = ball(), transparent = true, backdrop = NAVY }))
  t.equal(select(2, saved(picture, display):get(1, 1)), 0)
  t.near(saved(picture, display, "a.ppm"):get(1, 1), color(NAVY))
  t.near(saved(picture:crop(1, 1, 8, 8):resize(4), display, "a.ppm"):get(1, 1), color(NAVY))
end)

t.test("it stays exact through later steps, and a pixel that is set is light again", function()
  local picture, sheet, display = draw { world = ball(), backdrop = NAVY }, image(30, 30), { exposure = -1, bits = 16 }
  sheet:paste(picture, 1, 1)
  for _, later in ipairs { sheet, picture:crop(1, 1, 9, 9), picture:resize(11), picture:apply(effect.blur(0.5)),
    draw { world = ball(), transparent = true }:over(NAVY) } do
    t.near(saved(later, display):get(1, 1), color(NAVY))
  end
  picture:set(1, 1, 0.5)
  t.near(saved(picture, display):get(1, 1), 0.25, 1e-4)
end)

t.test("a region has its part of the backdrop and of the effects", function()
  local fields = { backdrop = photograph(24, 24), effects = { effect.vignette(1), effect.grain(0.3),
    effect.overlay(photograph(4, 4), 8, 9), function(c, u, v) return c * u + v end } }
  t.near(t.difference(draw(with(fields, { region = { 6, 7, 9, 8 } })), draw(fields):crop(6, 7, 9, 8)), 0)
end)

t.test("a file that frames share is seen as it is now, at each one's size", function()
  local path, original = t.folder .. "/plate.pfm", photograph(12, 12)
  for _, size in ipairs { { 12, 12 }, { 6, 12 } } do
    for _, shade in ipairs { 0.25, 0.5, 0.25 } do
      local photo = original:apply(function(c) return c * shade end)
      photo:save(path)
      local picture = render { backdrop = path, width = size[1], height = size[2], samples = 1, output = false }
      t.near(t.difference(picture, photo:crop(1 + (12 - size[1]) // 2, 1, size[1], size[2])), 0, 1e-5)
    end
  end
end)

t.test("--resume notices another backdrop", function()
  local function run(backdrop)
    t.write("s.lua", ("render { width = 8, samples = 1, backdrop = %s }"):format(backdrop))
    return t.said(t.succeeds("s.lua --resume"))
  end
  run("0.5")
  t.contains(run("0.5"), "kept s.png")
  t.contains(run("0.6"), "the settings have changed")
end)

t.test("mistakes are named", function()
  t.raises("render: 'backdrop' must be", draw, { backdrop = true })
  t.raises("render: 'backdrop' must be", draw, { backdrop = "navy" })
  t.raises("'backdrop'", draw, { backdrop = -1 })
  t.raises("cannot read 'none.png'", draw, { backdrop = "none.png" })
end)

t.finish()
