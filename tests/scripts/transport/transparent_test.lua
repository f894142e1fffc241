-- transparent = true: coverage against closed forms, and what each kind of file makes of it.
local t = require "harness"

local RED, SKY = color(0.8, 0.1, 0.2), color(0.1, 0.3, 0.6)

-- An orthographic view, 8 units and pixels a side.
local function picture(world, fields)
  local all = { world = world, camera = camera { lookfrom = { 0, 0, 9 }, lookat = vec3.zero, ortho = 8 },
    background = SKY, width = 8, height = 8, samples = 256, transparent = true, output = false }
  for name, value in pairs(fields or {}) do all[name] = value end
  return render(all)
end

-- It covers the first four columns, and a quarter of the fifth.
local card = quad({ -9, -9, 0 }, { 9.25, 0, 0 }, { 0, 18, 0 }, material.light(RED))
local CARD = [[render{world = quad({-9, -9, -1}, {9.25, 0, 0}, {0, 18, 0}, material.light{0.8, 0.1, 0.2}),
  camera = camera{ortho = 8}, background = color(0.1, 0.3, 0.6), width = 8, height = 8, samples = 64,
  transparent = true, output = %s}]]

local function alpha_at(image, x, y) return (select(2, image:get(x, y))) end

-- What ffmpeg reads at a pixel of an 8x8 file.
local function decoded(file, x, y, format, layout, decoder)
  local bytes = t.shell(("ffmpeg -v error %s -i %s -f rawvideo -pix_fmt %s -"):format(decoder or "", file, format)).out
  return { layout:unpack(bytes, 1 + (8 * (y - 1) + x - 1) * layout:packsize()) }
end

t.test("alpha is the share of a pixel that is covered, and its colour has no fringe", function()
  local image = picture(card)
  t.equal(alpha_at(image, 4, 3), 1)
  t.near(alpha_at(image, 5, 3), 0.25)
  t.equal(alpha_at(image, 6, 3), 0)
  t.near(image:get(5, 3), RED, 1e-5)
end)

t.test("the background still lights the scene, and is seen in mirrors", function()
  for _, surface in ipairs { material.lambertian(1), material.metal(1) } do
    local light, alpha = picture(sphere(vec3.zero, 3, surface)):get(4, 4)
    t.near(light, SKY, 1e-3)
    t.equal(alpha, 1)
  end
end)

-- The mean of the premultiplied colours, and of alpha.
local function mean_of(image)
  local light, cover = vec3.zero, 0
  for i = 0, 63 do
    local seen, alpha = image:get(i % 8 + 1, i // 8 + 1)
    light, cover = light + seen * alpha / 64, cover + alpha / 64
  end
  return light, cover
end

local function slab(fields)
  fields.transmission, fields.roughness, fields.color = 1, fields.roughness or 0, fields.color or 1
  local glass = material.principled(fields)
  if fields.thin then return quad({ -9, -9, 0 }, { 18, 0, 0 }, { 0, 18, 0 }, glass) end
  return box({ -9, -9, 0 }, { 9, 9, 1 }, glass)
end

-- Two faces that each reflect 4%, with all the ways between them.
local PASSED = 0.96 / 1.04

t.test("a pane covers what it reflects", function()
  for _, pane in ipairs { slab {}, slab { dispersion = 0.3 }, slab {}:with(material.dielectric(1.5)) } do
    local light, alpha = mean_of(picture(pane))
    t.near(alpha, 1 - PASSED, 0.004)
    t.near(light, SKY * (1 - PASSED), 0.004)
  end
  t.near(select(2, mean_of(picture(slab { thin = true }))), 0.04, 0.004) -- it has one face
end)

t.test("tinted glass passes its weakest colour, and over the sky looks as it does in an opaque picture", function()
  local tint = color(0.3, 0.8, 0.5)
  local light, alpha = mean_of(picture(slab { ior = 1, absorb = tint }))
  t.near(alpha, 0.7, 1e-3)
  t.near(light + (1 - alpha) * SKY, tint * SKY, 1e-3)
end)

t.test("given a backdrop, it looks so over that", function()
  local tint, page = color(0.3, 0.8, 0.5), color(0.02, 0, 0.1)
  local light, alpha = mean_of(picture(slab { ior = 1, absorb = tint }, { backdrop = page }))
  t.near(alpha, 0.7, 1e-3)
  t.near(light + (1 - alpha) * page, tint * page, 1e-4)
end)

t.test("glass is opaque before a thing or frosted, and has the alpha that holds its highlights", function()
  local wall = quad({ -9, -9, -1 }, { 18, 0, 0 }, { 0, 18, 0 })
  t.equal(alpha_at(picture { slab {}, wall }, 4, 4), 1)
  t.equal(alpha_at(picture(slab { roughness = 0.5 }), 4, 4), 1)
  local light, alpha = mean_of(picture(slab {}, { background = function(d) return d.z > 0 and 5 or 0 end }))
  t.near({ light.r, alpha, 0 }, 5 * (1 - PASSED) * vec3(1, 1, 0), 0.02)
end)

t.test("fog covers as Beer's law says", function()
  local image = picture(volume(box({ -9, -9, 0 }, { 9, 9, 2 }), 0.4, 1), { samples = 1024 })
  t.near(alpha_at(image, 4, 4), 1 - math.exp(-0.8), 0.005)
  t.near(image:get(4, 4), SKY, 1e-3)
end)

t.test("a PNG's alpha is straight, and an EXR's premultiplied", function()
  t.succeeds("-e " .. t.quote(CARD:format('{"a.png", "a.exr"}')))
  local edge = decoded("a.png", 5, 3, "rgba", "BBBB")
  t.equal(table.concat(edge, " ", 1, 4), "231 89 124 64")
  local planes = t.shell("ffmpeg -v error -i a.exr -f rawvideo -pix_fmt gbrapf32le -").out
  t.near(("<f"):unpack(planes, 17), 0.25 * RED.g)
  t.near(("<f"):unpack(planes, 17 + 3 * 256), 0.25)
end)

t.test("formats without alpha show the background", function()
  t.succeeds("-e " .. t.quote(CARD:format('{"a.pfm", "a.mp4", "a.webm"}') .. ':save("b.pfm")'))
  for _, name in ipairs { "a.pfm", "b.pfm" } do
    local image = image.load(t.folder .. "/" .. name)
    t.near(image:get(5, 3), SKY:lerp(RED, 0.25), 1e-5)
    t.near(image:get(8, 3), SKY, 1e-5)
  end
  local r, g, b = table.unpack(decoded("a.mp4", 8, 3, "rgb24", "BBB"))
  t.near({ r, g, b }, { 89, 149, 203 }, 20)
  local function webm_alpha(x) return decoded("a.webm", x, 3, "rgba", "BBBB", "-c:v libvpx-vp9")[4] end
  assert(webm_alpha(1) > 250 and webm_alpha(8) < 5)
end)

t.test("--resume does not take an opaque frame for a transparent one", function()
  local code = CARD:format('"a.png"')
  t.succeeds("-e " .. t.quote((code:gsub("transparent = true", "transparent = false"))))
  t.contains(t.succeeds("--resume -e " .. t.quote(code)).err, "the settings have changed")
end)

t.finish()
