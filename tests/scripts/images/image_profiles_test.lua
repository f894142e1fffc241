-- PNGs and JPEGs with ICC profiles, against the published matrices from their primaries to Rec.709's.
local files, models = require "image_files", require "model_files"
local t, m = require "harness", require "measure"

local function srgb(x) return x <= 0.04045 and x / 12.92 or ((x + 0.055) / 1.055) ^ 2.4 end

local P3 = {
  profile = files.profile(files.DISPLAY_P3, files.SRGB_CURVE),
  curve = srgb,
  { 1.22494, -0.22494, 0 }, { -0.04206, 1.04206, 0 }, { -0.01964, -0.07864, 1.09827 },
}
local ADOBE = {
  profile = files.profile(files.ADOBE_RGB, files.gamma_curve(563 / 256)),
  curve = function(x) return x ^ (563 / 256) end,
  { 1.39836, -0.39836, 0 }, { 0, 1, 0 }, { 0, -0.04293, 1.04293 },
}
local GREY = files.profile(nil, files.gamma_curve(1.8))
local ORANGE = "\200\120\60"

local function expected(space, encoded)
  local linear, out = vec3(space.curve(encoded.x), space.curve(encoded.y), space.curve(encoded.z)), {}
  for i, row in ipairs(space) do out[i] = math.min(math.max(linear:dot(vec3(row)), 0), 1) end
  return vec3(out)
end

local function saved(bytes, name)
  t.write(name or "picture", bytes)
  return t.folder .. "/" .. (name or "picture")
end

local function pixel(samples, profile, kind, bits)
  return files.png { samples, width = 1, kind = kind or 2, bits = bits, extra = profile and files.iccp(profile) }
end

local function loaded(bytes, linear) return image.load(saved(bytes), { linear = linear }):get(1, 1) end

-- One block without coefficients, which is level 128.
local function grey_jpeg()
  local one_code = "\1" .. ("\0"):rep(16)
  return "\xFF\xD8" .. files.segment(0xDB, "\0" .. ("\1"):rep(64)) .. files.segment(0xC0, "\8\0\1\0\1\1\1\x11\0")
    .. files.segment(0xC4, "\0" .. one_code .. "\16" .. one_code) .. files.segment(0xDA, "\1\1\0\0\63\0")
    .. "\x3F\xFF\xD9"
end

local function seen(material, fields)
  fields = fields or {}
  fields.world, fields.camera = plane(vec3.zero, vec3.backward, material), m.beam({ 0.5, 0.5, 1 }, vec3.forward)
  fields.width, fields.height, fields.samples = 1, 1, 16
  return m.render(fields)
end

t.test("Display P3 and Adobe RGB become Rec.709, cut off at its edge", function()
  local rows = {}
  for y = 0, 63 do
    local row = {}
    for x = 0, 63 do row[x + 1] = string.char(x % 16 * 17, y % 16 * 17, (x // 16 + y // 16 * 4) * 17) end
    rows[y + 1] = table.concat(row)
  end
  for _, space in ipairs { P3, ADOBE } do
    rows.width, rows.kind, rows.extra = 64, 2, files.iccp(space.profile)
    local path = saved(files.png(rows))
    local picture, raw = image.load(path), image.load { path, linear = true }
    t.near(raw:get(2, 3), vec3(17, 34, 0) / 255)
    for i = 0, 4095 do
      local x, y = i % 64 + 1, i // 64 + 1
      t.near(picture:get(x, y), expected(space, vec3(raw:get(x, y):unpack())), 1e-3)
    end
  end
  t.equal(loaded(pixel("\255\0\0", P3.profile)), color(1, 0, 0))
end)

t.test("grey, a palette, 16 bits and alpha", function()
  t.near(loaded(pixel("\102", GREY, 0)), 0.4 ^ 1.8, 1e-4)
  t.near(loaded(files.with_segments(grey_jpeg(), files.app2(GREY, 1, 1))), (128 / 255) ^ 1.8, 1e-4)
  local grey, alpha = loaded(pixel("\x12\x34\x33\x33", GREY, 4, 16))
  t.near(grey, (0x1234 / 65535) ^ 1.8, 2e-5)
  t.near(alpha, 0.2)
  local extra = files.iccp(P3.profile) .. files.chunk("PLTE", ORANGE)
  t.near(loaded(files.png { "\0", width = 1, kind = 3, extra = extra }), expected(P3, vec3(200, 120, 60) / 255), 1e-3)
end)

t.test("a JPEG's profile may be in parts, in any order, but must be whole", function()
  image.load(saved(pixel(ORANGE))):save(t.folder .. "/a.jpg")
  local plain = t.read("a.jpg")
  local colour = expected(ADOBE, vec3(loaded(plain, true):unpack()))
  local first, second = files.app2(ADOBE.profile:sub(1, 200), 1, 2), files.app2(ADOBE.profile:sub(201), 2, 2)
  for _, segments in ipairs { files.app2(ADOBE.profile, 1, 1), first .. second, second .. first } do
    t.near(loaded(files.with_segments(plain, segments)), colour, 1e-3)
  end
  for _, segments in ipairs { first, second, files.app2(ADOBE.profile, 1, 0), files.app2(GREY, 1, 1) } do
    t.equal(loaded(files.with_segments(plain, segments)), loaded(plain))
  end
end)

t.test("a texture and a sky have the profile's colours", function()
  local colour = expected(P3, vec3(200, 120, 60) / 255)
  -- An 8-bit texture is rounded to the levels of sRGB.
  for bits, case in pairs { [8] = { ORANGE, 4e-3 }, [16] = { "\200\201\120\120\60\60", 1e-3 } } do
    local path = saved(pixel(case[1], P3.profile, 2, bits))
    local look = texture.image(path)
    local function sampled(_, _, u, v) return look(u, v) end
    t.near(look(0.5, 0.5), colour, case[2])
    for _, paint in ipairs { look, texture.image { look, tiles = 2 }, sampled } do
      t.near(seen(material.light(paint)):get(1, 1), colour, case[2])
    end
    t.near(m.render { world = {}, background = sky.image(path), samples = 1 }:get(1, 1), colour, 1e-3)
  end
end)

t.test("amounts, normals, alpha and a linear view have the file's numbers", function()
  local with, without = texture.image(saved(pixel(ORANGE, P3.profile))), texture.image(saved(pixel(ORANGE)))
  for _, field in ipairs { "metallic", "roughness", "normal", "alpha" } do
    local function picture(look) return seen(material.principled { [field] = look }, { background = 1 }):get(1, 1) end
    t.equal(picture(with), picture(without))
  end
  t.near(seen(material.light(texture.image { with, linear = true })):get(1, 1), vec3(200, 120, 60) / 255, 1e-5)
end)

t.test("a model's textures heed it, except in a glTF", function()
  saved(pixel(ORANGE, P3.profile), "a.png")
  t.write("a.mtl", "newmtl m\nKd 0 0 0\nKs 0\nKe 1 1 1\nmap_Ke a.png\n")
  local card = models.load("a.obj", "mtllib a.mtl\nusemtl m\nv -9 -9 -1\nv 9 -9 -1\nv 0 9 -1\nvt 0 0\nf 1/1 2/1 3/1\n")
  t.near(m.render { world = card, samples = 1 }:get(4, 4), loaded(pixel(ORANGE, P3.profile)), 0.01)
  card = models.load("a.glb", models.glb {
    POSITION = { { -9, -9, -1 }, { 9, -9, -1 }, { 0, 9, -1 } }, TEXCOORD_0 = { { 0, 0 }, { 0, 0 }, { 0, 0 } },
    faces = { { 1, 2, 3 } }, images = { "a.png" },
    material = { pbrMetallicRoughness = { baseColorFactor = { 0, 0, 0, 1 } }, emissiveFactor = { 1, 1, 1 },
      emissiveTexture = { index = 0 } },
  })
  t.near(m.render { world = card, samples = 1 }:get(4, 4), loaded(pixel(ORANGE)), 1e-4)
end)

t.test("a profile that is sRGB in effect, damaged or for other pixels changes no byte and no digest", function()
  t.write("s.lua", [[render { world = sphere(vec3(0, 0, -2), 1, material.lambertian(texture.image "picture")),
    background = sky.image "picture", width = 4, samples = 1, output = "out.png" }]])
  local function rendered(extra)
    saved(files.png { ORANGE, width = 1, kind = 2, extra = extra })
    t.succeeds("-q s.lua")
    return t.read("out.png")
  end
  local plain, whole = rendered(""), files.iccp(P3.profile)
  assert(rendered(whole) ~= plain)
  for i, extra in ipairs {
    files.iccp(files.profile(files.SRGB, files.SRGB_CURVE)),
    files.iccp(files.profile(files.SRGB, files.sampled_curve(1024, srgb))),
    files.iccp(files.profile(files.SRGB, files.sampled_curve(20, srgb))),
    files.iccp(files.profile(files.SRGB, files.sampled_curve(256, function(x) return 0.0125 + 0.9875 * srgb(x) end))),
    files.iccp(GREY),
    files.iccp(""),
    files.iccp(P3.profile:sub(1, 300)),
    files.iccp((P3.profile:gsub("acsp", "oops"))),
    files.iccp((P3.profile:gsub("RGB ", "CMYK"))),
    files.chunk("iCCP", "name\0\0not zlib"),
    files.chunk("iCCP", whole:sub(9, 100)),
    whole:sub(1, -5) .. "oops",
  } do
    assert(rendered(extra) == plain, i)
  end
  t.equal(loaded(pixel("\102", P3.profile, 0)), loaded(pixel("\102", nil, 0)))
  t.near(loaded(pixel("\26\26\26", files.profile(files.SRGB, files.gamma_curve(2.2)))), (26 / 255) ^ 2.2, 1e-4)
end)

t.finish()
