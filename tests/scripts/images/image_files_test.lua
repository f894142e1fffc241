-- Image files that are built here from their specifications, or written and read by ffmpeg.
local files = require "image_files"
local t = require "harness"
local chunk, png, segment = files.chunk, files.png, files.segment

local LINEAR = { linear = true }

local function load_bytes(bytes, options)
  local path = t.folder .. "/picture"
  local file = assert(io.open(path, "wb"))
  file:write(bytes)
  file:close()
  return image.load(path, options)
end

local function refuses(bytes, cause)
  local ok, message = pcall(load_bytes, bytes)
  assert(not ok, "it loaded, and should have said: " .. cause)
  t.contains(message, "cannot read '" .. t.folder .. "/picture': ")
  t.contains(message, cause)
end

local function expect(picture, x, y, colour, alpha, tolerance)
  local got, got_alpha = picture:get(x, y)
  t.near(got, colour, tolerance)
  t.near(got_alpha, alpha or 1)
end

-- The red channel times `scale`, rounded, as "1 2 / 3 4".
local function reds(picture, scale)
  local rows = {}
  for y = 1, picture.height do
    local row = {}
    for x = 1, picture.width do row[x] = ("%.0f"):format(picture:get(x, y).r * scale) end
    rows[y] = table.concat(row, " ")
  end
  return table.concat(rows, " / ")
end

local function ffmpeg(words)
  local run = t.shell("ffmpeg -nostdin -v error -y " .. words)
  assert(run.status == 0, run.err)
  return run.out
end

local function exif(orientation, order)
  return (order == ">" and "MM" or "II") .. string.pack(order .. "I2I4I2" .. ("I2I2I4I2I2"):rep(2) .. "I4",
    42, 8, 2, 0x100, 3, 1, 7, 0, 0x112, 3, 1, orientation, 0, 0)
end

-- What "1 2 3 / 4 5 6" looks like under each Exif orientation.
local ORIENTED = { "1 2 3 / 4 5 6", "3 2 1 / 6 5 4", "6 5 4 / 3 2 1", "4 5 6 / 1 2 3",
  "1 4 / 2 5 / 3 6", "4 1 / 5 2 / 6 3", "6 3 / 5 2 / 4 1", "3 6 / 2 5 / 1 4" }

t.test("integer colours are decoded from sRGB whatever the tags say, and alpha never", function()
  for _, extra in ipairs { "", chunk("gAMA", string.pack(">I4", 100000)) } do
    local file = png { "\x80\x0A\xFF\x80", width = 1, kind = 6, extra = extra }
    expect(load_bytes(file), 1, 1, { 0.2158605, 0.0030353, 1 }, 128 / 255)
    expect(load_bytes(file, LINEAR), 1, 1, vec3(128, 10, 255) / 255, 128 / 255)
  end
  expect(load_bytes("P2 2 1 65535 32768 32769"), 2, 1, 0.2140624)
end)

t.test("PNG: every depth and kind", function()
  local function loaded(fields) return load_bytes(png(fields), LINEAR) end
  t.equal(reds(loaded { "\xA0", "\x40", width = 3, kind = 0, bits = 1 }, 1), "1 0 1 / 0 1 0")
  t.equal(reds(loaded { "\x1B", width = 4, kind = 0, bits = 2 }, 3), "0 1 2 3")
  t.equal(reds(loaded { "\x7F", width = 2, kind = 0, bits = 4 }, 15), "7 15")
  expect(loaded { "\x12\x34\x56\x78", width = 1, kind = 4, bits = 16 }, 1, 1, 0x1234 / 65535, 0x5678 / 65535)
  expect(loaded { "\0\1\1\0\xFF\xFF", width = 1, kind = 2, bits = 16 }, 1, 1, vec3(1, 256, 65535) / 65535)
  local palette = loaded { "\x40", width = 2, kind = 3, bits = 2,
    extra = chunk("PLTE", "\xFF\0\0\0\x33\xFF") .. chunk("tRNS", "\x66") }
  expect(palette, 1, 1, { 0, 0.2, 1 })
  expect(palette, 2, 1, { 1, 0, 0 }, 0.4)
  local keyed = loaded { "\x33\x66", width = 2, kind = 0, extra = chunk("tRNS", "\0\x33") }
  expect(keyed, 1, 1, 0.2, 0)
  expect(keyed, 2, 1, 0.4)
  t.equal(reds(loaded { "\1", "\3", "\2", "\4\5\6", width = 3, height = 2, kind = 0, interlace = 1 }, 255), ORIENTED[1])
  t.equal(reds(loaded { "\1\2\3", "\4\5\6", width = 3, kind = 0, extra = chunk("eXIf", exif(6, ">")) }, 255),
    ORIENTED[6])
end)

-- Six flat blocks of 8x8, in greys of 40 to 240.
local function jpeg()
  local function band(levels) return (levels:gsub(".", ("%0"):rep(8))):rep(8) end
  t.write("a.pgm", "P5 24 16 255\n" .. band("\40\80\120") .. band("\160\200\240"))
  return ffmpeg("-i a.pgm -q:v 1 -pix_fmt yuvj444p -f mjpeg -")
end

local function blocks(picture)
  local small = image(picture.width // 8, picture.height // 8)
  for y = 1, small.height do
    for x = 1, small.width do small:set(x, y, picture:get(8 * x, 8 * y)) end
  end
  return reds(small, 255 / 40)
end

t.test("JPEG: as cameras save it", function()
  local plain = jpeg()
  for code, expected in ipairs(ORIENTED) do
    local thumbnail = "\xFF\xD8\xFF\xD9"
    local tags = segment(0xE1, "Exif\0\0" .. exif(code, code % 2 == 0 and "<" or ">") .. thumbnail)
    t.equal(blocks(load_bytes("\xFF\xD8" .. tags .. plain:sub(3), LINEAR)), expected)
  end
  for _, variant in ipairs {
    plain .. "a film of the moment",
    plain:sub(1, -3) .. ("\0"):rep(50) .. "\xFF\xD9",
    (plain:gsub("(\xFF\xDA\0\12.......)\0%?", "%1\0\0")),
    "\xFF\xD8" .. segment(0xE1, "Exif\0\0MM\0*\xFF\xFF\xFF\xFF") .. plain:sub(3),
  } do
    assert(variant ~= plain)
    t.equal(blocks(load_bytes(variant, LINEAR)), ORIENTED[1])
  end
  refuses(plain:sub(1, -10) .. "\xFF\xD9", "premature end")
  refuses(plain:gsub("(\xFF\xC0...)....", "%1\x30\0\x30\0"), "cannot hold its 12288x12288 pixels")
end)

t.test("PPM and PGM: as editors and Windows save them", function()
  for _, file in ipairs {
    "P3\n2 1\n255\n10 20 30\n255 0 13\n",
    "\xEF\xBB\xBFP3\r\n# by hand\r\n2\t1 # small\r\n510\r\n020 40 60#first\r\n510 0 26",
    "P6\n# a comment\n2 1\n255\n\10\20\30\255\0\13",
    "P6\r\n2 1\r\n255\r\n\10\20\30\255\0\13",
    "P6 2 1 255\r\n\10\20\30\255\0\13",
    "P6 2 1 255\r\10\20\30\255\0\13",
    "P6 2 1 1020\n" .. string.pack(">I2I2I2I2I2I2", 40, 80, 120, 1020, 0, 52),
  } do
    local picture = load_bytes(file, LINEAR)
    expect(picture, 1, 1, vec3(10, 20, 30) / 255)
    expect(picture, 2, 1, vec3(255, 0, 13) / 255)
  end
  expect(load_bytes("P5 1 2 4\n\1\3", LINEAR), 1, 2, 0.75)
  refuses("P3 1 1 255 0 256 0", "a sample must be a whole number from 0 to 255, not '256'")
  refuses("P3 1 1 255 0 -2147483648 0", "not '-2147483648'")
  refuses("P5 1 1 4\n\5", "a sample is 5")
  refuses("P5 1 1 0\n\0", "the maximum")
  refuses("P6\r\n1 1\r\n255\r\n\1\r\n\3", "text mode")
end)

t.test("PFM: both byte orders, grey, NaN and infinity", function()
  for order, scale in pairs { ["<"] = "-1.0", [">"] = "1" } do
    local pixels = string.pack(order .. "ffffff", 0.5, -2, 9, 0 / 0, 1 / 0, 3)
    local picture = load_bytes("PF\n1 2\n" .. scale .. "\n" .. pixels)
    expect(picture, 1, 2, { 0.5, -2, 9 })
    t.equal(picture:get(1, 1).r, 0)
    t.equal(picture:get(1, 1).g, math.huge)
    expect(load_bytes("Pf\r\n1 1\r\n" .. scale .. "\r\n" .. string.pack(order .. "f", 7)), 1, 1, 7)
  end
end)

local function hdr(size, pixels, variables)
  return "#?RADIANCE\n" .. (variables or "FORMAT=32-bit_rle_rgbe\n") .. "\n" .. size .. "\n" .. pixels
end

t.test("HDR: flat rows, both kinds of run, orientations and exposure", function()
  local six = ("\1\2\3\4\5\6"):gsub(".", "%0\0\0\136")
  for code, size in ipairs { "-Y 2 +X 3", "-Y 2 -X 3", "+Y 2 -X 3", "+Y 2 +X 3",
    "+X 2 -Y 3", "-X 2 -Y 3", "-X 2 +Y 3", "+X 2 +Y 3" } do
    t.equal(reds(load_bytes(hdr(size, six)), 1), ORIENTED[code])
  end
  local runs = load_bytes(hdr("-Y 1 +X 8", "\2\2\0\8" .. "\133\128\3\1\2\3" .. "\136\64" .. "\136\0" .. "\136\129"))
  t.equal(reds(runs, 128), "128 128 128 128 128 1 2 3")
  expect(runs, 1, 1, { 1, 0.5, 0 })
  local old = load_bytes(hdr("-Y 1 +X 260", "\128\0\0\130" .. "\1\1\1\2\1\1\1\1" .. "\0\128\0\127"))
  expect(old, 259, 1, { 2, 0, 0 })
  expect(old, 260, 1, { 0, 0.25, 0 })
  expect(load_bytes(hdr("-Y 1 +X 1", "\128\128\128\129", "EXPOSURE=2\nEXPOSURE= 4e0\nCOLORCORR=1 2 0.5\n")), 1, 1,
    { 1 / 8, 1 / 16, 1 / 4 })
  expect(load_bytes("#?RGBE\r\n\r\n-Y 1 +X 1\r\n\128\128\128\129"), 1, 1, 1)
  refuses(hdr("-Y 1 +X 1", "\0\0\0\0", "FORMAT=32-bit_rle_xyze\n"), "not RGBE")
  refuses(hdr("-Y 1 +X 1", "\0\0\0\0", "EXPOSURE=-1\n"), "EXPOSURE=-1")
  expect(load_bytes(hdr("-Y 1 +X 1", "\128\128\128\129", "EXPOSURE=0\n")), 1, 1, 1) -- as FreeImage writes it
  refuses(hdr("-Y 1 +X 8", "\2\2\0\8\137\0"), "does not fit")
  refuses(hdr("-Y 1 +X 2", "\9\9\9\9\1\1\1\2"), "does not fit")
end)

t.test("HDR output rounds to nearest, clamps, and packs runs", function()
  local picture = image(8, 1)
  picture:set(1, 1, color(1, 0.507, -3))
  picture:set(2, 1, color(1.999, 0, 0))
  picture:set(3, 1, color(3e38, 0, 0))
  picture:save(t.folder .. "/a.hdr", { exposure = 2 })
  t.equal(t.read("a.hdr"), hdr("-Y 1 +X 8",
    "\2\2\0\8" .. "\3\128\128\255\133\0" .. "\1\65\135\0" .. "\136\0" .. "\3\129\130\255\133\0"))
  for _, width in ipairs { 3, 700 } do
    picture = image(width, 2)
    for x = 1, width do picture:set(x, 2, color(x % 251 + 4, 255, x // 200)) end
    picture:save(t.folder .. "/a.hdr")
    t.equal(t.difference(image.load(t.folder .. "/a.hdr"), picture), 0)
  end
end)

local function attribute(name, kind, value) return string.pack("<zzs4", name, kind, value) end

-- One pixel, stored as it is. `channels` maps names to floats, and pairs gives the order that EXR wants.
local function exr(channels, options)
  options = options or {}
  local list, pixel = "", ""
  for name, value in pairs(channels) do
    list = list .. string.pack("<zi4i4i4i4", name, 2, 0, 1, 1)
    pixel = pixel .. string.pack("<f", value)
  end
  local window = string.pack("<i4i4i4i4", -3, 5, -4 + (options.width or 1), 5)
  local header = string.pack("<I4I4", 20000630, options.version or 2) .. attribute("channels", "chlist", list .. "\0")
    .. attribute("compression", "compression", string.char(options.codec or 0))
    .. attribute("dataWindow", "box2i", window) .. attribute("displayWindow", "box2i", window)
    .. attribute("lineOrder", "lineOrder", "\0") .. attribute("pixelAspectRatio", "float", string.pack("<f", 1))
    .. attribute("screenWindowCenter", "v2f", string.pack("<ff", 0, 0))
    .. attribute("screenWindowWidth", "float", string.pack("<f", 1)) .. (options.extra or "") .. "\0"
  return header .. string.pack("<I8i4s4", #header + 8, 5, pixel)
end

t.test("EXR: floats, alpha and the choice of channels", function()
  for codec = 0, 7 do
    expect(load_bytes(exr({ R = 1 + 2 ^ -20, G = 1e6, B = -1, Z = 9 }, { codec = codec })), 1, 1,
      { 1 + 2 ^ -20, 1e6, -1 }, 1, 0)
  end
  expect(load_bytes(exr { R = 1, G = 0.25, B = 0, A = 0.25 }), 1, 1, { 4, 1, 0 }, 0.25)
  expect(load_bytes(exr { R = 1, G = 2, B = 3, A = 0 }), 1, 1, { 1, 2, 3 }, 0)
  expect(load_bytes(exr { R = 0 / 0, G = 2, B = 3, A = 7 }), 1, 1, { 0, 2, 3 })
  expect(load_bytes(exr { Y = 1, A = 0.5 }), 1, 1, 2, 0.5)
  t.equal(load_bytes(exr { Z = 1 / 0 }):get(1, 1).b, math.huge)
  expect(load_bytes(exr { ["View.AO.R"] = 9, ["View.Combined.R"] = 1, ["View.Combined.G"] = 2 }), 1, 1, { 1, 2, 0 })
  refuses(exr { ["a.R"] = 1, ["b.R"] = 2 }, "2 channels, such as 'a.R'")
  refuses(exr({ Z = 1 }, { codec = 8 }), "save it with ZIP")
  refuses(exr({ Z = 1 }, { width = 30000 }), "too short for its pixels")
  refuses(exr({ Z = 1 }, { version = 0x802, extra = attribute("name", "string", "a")
    .. attribute("type", "string", "deepscanline") .. attribute("version", "int", string.pack("<i4", 1))
    .. attribute("chunkCount", "int", string.pack("<i4", 1)) }), "deep")
end)

t.test("EXR: other primaries become Rec.709's", function()
  local function loaded(rgb, ...)
    local extra = attribute("chromaticities", "chromaticities", string.pack("<ffffffff", ...))
    return load_bytes(exr({ R = rgb[1], G = rgb[2], B = rgb[3] }, { extra = extra }))
  end
  local function aces(rgb) return loaded(rgb, 0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767) end
  -- The columns of the usual matrix from ACES 2065-1, which adapts its white as Bradford's does.
  expect(aces { 1, 0, 0 }, 1, 1, { 2.52169, -0.27648, -0.01538 }, 1, 1e-4)
  expect(aces { 0, 1, 0 }, 1, 1, { -1.13413, 1.37272, -0.15298 }, 1, 1e-4)
  expect(aces { 0, 0, 1 }, 1, 1, { -0.38756, -0.09624, 1.16835 }, 1, 1e-4)
  t.equal(aces({ 1 / 0, 1 / 0, 1 / 0 }):get(1, 1).r, math.huge)
  expect(loaded({ 1, 2, 3 }, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.31271, 0.32902), 1, 1, { 1, 2, 3 }, 1, 0)
  expect(loaded({ 1, 2, 3 }, 0, 0, 0, 0, 0, 0, 0, 0), 1, 1, { 1, 2, 3 }, 1, 0)
end)

t.test("EXR: ffmpeg and rtlua read each other's floats exactly", function()
  local picture, planes = image(40, 20), { "", "", "" }
  for y = 1, 20 do
    for x = 1, 40 do
      picture:set(x, y, color(x / 7, y * 1e5, -1 / 3))
      local c = picture:get(x, y)
      for i, value in ipairs { c.g, c.b, c.r } do planes[i] = planes[i] .. string.pack("<f", value) end
    end
  end
  picture:save(t.folder .. "/a.exr")
  assert(ffmpeg("-i a.exr -f rawvideo -") == table.concat(planes), "ffmpeg read other values")
  ffmpeg("-i a.exr -compression rle rle.exr -compression zip1 zip1.exr -compression zip16 zip16.exr")
  for _, name in ipairs { "rle", "zip1", "zip16" } do
    t.equal(t.difference(image.load(t.folder .. "/" .. name .. ".exr"), picture), 0)
  end
end)

t.test("what cannot be read is named", function()
  for bytes, cause in pairs {
    [""] = "it is empty",
    ["hello"] = "it is not a PNG, JPEG",
    ["GIF89a"] = "cut short",
    ["RIFF\0\0\0\0WEBPVP8 "] = "the WebP is damaged",
    ["II*\0"] = "a TIFF image",
    ["BM\0\0"] = "cut short",
    ["\0\0\0\24ftypheic"] = "a HEIC image",
    ["\0\0\10\0\0\0\0\0\0\0\0\0\1\0\1\0\24\0"] = "cut short",
    ["\x1F\x8B\8"] = "a gzip archive",
    ["\0\5\22\7\0\2\0\0Mac OS X"] = "macOS's notes",
    ["version https://git-lfs.github.com/spec/v1\n"] = "run git lfs pull",
    ["404: Not Found"] = "text that starts '404: Not Found'",
    ["\u{FEFF}\r\n<html>"] = "text that starts '<html>'",
    [png({ "\0", width = 1, kind = 0 }):gsub("\r\n", "\n")] = "its line ends were changed",
    [png({ "\0", width = 1, kind = 0 }):gsub("\n", "\r\n")] = "its line ends were changed",
    ["\x89PNG\r\n\x1A\n" .. chunk("CgBI", "P\0 \2")] = "from an iOS app",
    ["<!DOCTYPE html>"] = "a web page",
    ["\xFF\xFEP\0003\0"] = "UTF-16",
    ["P6 0 5 255\n"] = "no pixels",
    ["P6 40000 1 255\n"] = "40000x1 is too large",
    ["PF 16000 16000 -1\n"] = "cannot hold",
    [hdr("-Y 20000 +X 20000", "")] = "too large",
    [hdr("-Y 16000 +X 16000", "\0\0\0\0")] = "cut short",
    [png { "\0", width = 16000, height = 16000, kind = 0 }] = "cannot hold",
    [png { "\0", width = 1, height = 2, kind = 0 }] = "damaged",
  } do
    refuses(bytes, cause)
  end
end)

t.test("a file is found in the working directory, then beside the script", function()
  t.write("scene/s.lua", "print(image.load('a.ppm').width, image.load { path = 'b.ppm', linear = true }:get(1, 1).r)")
  t.write("a.ppm", "P2 2 1 1 0 0")
  t.write("scene/a.ppm", "P2 1 1 1 0")
  t.write("scene/b.ppm", "P2 1 1 2 1")
  t.equal(t.succeeds("-q scene/s.lua").out, "2\t0.5\n")
end)

t.test("an error has the script's line", function()
  t.shell("mkdir folder.png; mkfifo pipe.png")
  for call, message in pairs {
    ["image.load('none.png')"] = "image.load: cannot read 'none.png': No such file",
    ["image.load('folder.png')"] = "image.load: cannot read 'folder.png': it is a folder",
    ["image.load('pipe.png')"] = "image.load: cannot read 'pipe.png': not a regular file",
    ["image.load('a.png', { linaer = true })"] = "image.load: unknown field 'linaer' (did you mean 'linear'?)",
    ["image.load('a.png', true)"] = "image.load: 'options' must be a table",
    ["image(1, 1):save('a.png', { gamma = '2' })"] = [[save: 'gamma' must be a number or "srgb"]],
  } do
    t.write("s.lua", "\n" .. call)
    t.contains(t.rtlua("s.lua").err, "s.lua:2: " .. message)
  end
end)

t.test("render writes HDR and EXR whole or not at all, and resumes them", function()
  t.write("s.lua", "render { width = 9, samples = 1, background = color(4, 2, 0.5) }")
  for _, extension in ipairs { "hdr", "exr" } do
    local words, name = "s.lua --resume --stats log -o 'a####." .. extension .. "'", "a0001." .. extension
    t.succeeds(words)
    expect(image.load(t.folder .. "/" .. name), 9, 5, { 4, 2, 0.5 })
    t.shell("rm log")
    t.succeeds(words)
    t.equal(t.read("log") or "", "")
    t.write(name, "old")
    local run = t.shell([[ulimit -f 1; "$RTLUA" -s 1 -e 'render { world = sphere({0, 0, -2}, 1) }' -o ]] .. name)
    t.contains(run.err, "cannot write '" .. name .. "': File too large")
    t.equal(t.read(name), "old")
  end
end)

t.finish()
