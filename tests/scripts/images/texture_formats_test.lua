-- WebP, TGA, BMP and GIF, which are only read: written by ffmpeg, or here from their specifications.
local files = require "image_files"
local t = require "harness"

local function load_bytes(bytes, linear)
  t.write("picture", bytes)
  return image.load(t.folder .. "/picture", { linear = linear ~= false })
end

local function ffmpeg(words)
  local run = t.shell("ffmpeg -nostdin -v error -y " .. words)
  assert(run.status == 0, run.err)
  return run.out
end

-- A channel's levels, as "1 2 / 3 4".
local function levels(picture, channel)
  local rows = {}
  for y = 1, picture.height do
    local row = {}
    for x = 1, picture.width do
      local c, alpha = picture:get(x, y)
      row[x] = ("%.0f"):format(255 * (channel == "a" and alpha or c[channel]))
    end
    rows[y] = table.concat(row, " ")
  end
  return table.concat(rows, " / ")
end

local function write_source()
  local picture = image(13, 5)
  for y = 1, 5 do
    for x = 1, 13 do picture:set(x, y, color(x // 3 / 5, y / 5, 0.3), y / 5) end
  end
  picture:save(t.folder .. "/source.png")
end

local WRITTEN = {
  ["a.webp"] = "-lossless 1 -pix_fmt bgra",
  ["plain.tga"] = "-rle 0 -pix_fmt bgra", ["runs.tga"] = "-pix_fmt bgr24",
  ["grey.tga"] = "-pix_fmt gray", ["palette.tga"] = "-pix_fmt pal8",
  ["32.bmp"] = "-pix_fmt bgra", ["24.bmp"] = "-pix_fmt bgr24", ["8.bmp"] = "-pix_fmt gray",
    ["1.bmp"] = "-pix_fmt monob",
  ["a.gif"] = "-pix_fmt rgb8",
}

t.test("each has the pixels that ffmpeg reads from it, and is refused when cut", function()
  write_source()
  local words = "-i source.png"
  for name, options in pairs(WRITTEN) do words = ("%s %s %s"):format(words, options, name) end
  ffmpeg(words)
  for name in pairs(WRITTEN) do
    ffmpeg(("-i %s -frames:v 1 -pix_fmt rgba back.png"):format(name))
    local ours, theirs = image.load(t.folder .. "/" .. name), image.load(t.folder .. "/back.png")
    for _, channel in ipairs { "r", "g", "b", "a" } do
      assert(levels(ours, channel) == levels(theirs, channel), name .. " differs in " .. channel)
    end
    local bytes = t.read(name)
    for size = 12, #bytes - (name:find("tga") and 27 or 4), 7 do -- less a TGA's footer, or padding
      local ok, message = pcall(load_bytes, bytes:sub(1, size))
      assert(not ok, ("%s loaded at %d bytes"):format(name, size))
      t.contains(message, "cut short")
    end
  end
end)

t.test("WebP: lossy, the first frame of several, a profile and an orientation", function()
  t.write("1.ppm", "P6 16 16 255\n" .. ("\200\100\50"):rep(256))
  t.write("2.ppm", "P6 16 16 255\n" .. ("\0\0\255"):rep(256))
  ffmpeg("-i 1.ppm lossy.webp")
  ffmpeg("-i %d.ppm -c:v libwebp_anim -lossless 1 film.webp")
  for _, name in ipairs { "lossy.webp", "film.webp" } do
    t.near(load_bytes(t.read(name)):get(8, 8), color(200, 100, 50) / 255, 0.02)
  end
  t.write("pair.ppm", "P6 2 1 255\n\200\100\50\0\0\0")
  ffmpeg("-i pair.ppm -lossless 1 -pix_fmt bgra pair.webp")
  local function chunk(name, body) return name .. string.pack("<s4", body) .. ("\0"):rep(#body % 2) end
  local profile = files.profile(files.DISPLAY_P3, files.SRGB_CURVE)
  local tagged = load_bytes(chunk("RIFF", "WEBP" .. chunk("VP8X", string.pack("<I4I3I3", 0x28, 1, 0))
    .. chunk("ICCP", profile) .. t.read("pair.webp"):sub(13)
    .. chunk("EXIF", "II*\0" .. string.pack("<I4I2I2I2I4I4I4", 8, 1, 0x112, 3, 1, 6, 0))), false)
  t.equal(tagged.height, 2)
  local png = files.png { "\200\100\50", width = 1, kind = 2, extra = files.iccp(profile) }
  t.near(tagged:get(1, 1), (load_bytes(png, false):get(1, 1)), 1e-6)
end)

t.test("TGA: any corner first, and alpha that is all 0 is none", function()
  local function tga(corner)
    return load_bytes(string.pack("<BBBI5I4I2I2BB", 0, 0, 2, 0, 0, 2, 2, 32, corner)
      .. "\0\0\1\0\0\0\2\0\0\0\3\0\0\0\4\0")
  end
  for corner, reds in pairs { [0] = "3 4 / 1 2", [16] = "4 3 / 2 1", [32] = "1 2 / 3 4", [48] = "2 1 / 4 3" } do
    t.equal(levels(tga(corner), "r"), reds)
  end
  t.equal(levels(tga(0), "a"), "255 255 / 255 255")
end)

t.test("BMP: every header, rows from the top, and runs", function()
  local function bmp(header, pixels)
    return load_bytes("BM" .. string.pack("<I8I4", 0, 14 + #header) .. header .. pixels)
  end
  local function header(size, width, height, bits, coding)
    return string.pack("<I4i4i4I2I2I4", size, width, height, 1, bits, coding) .. ("\0"):rep(20)
  end
  t.equal(levels(bmp(string.pack("<I4I2I2I2I2", 12, 2, 1, 1, 1) .. "\0\0\7\0\0\9", "\x80\0\0\0"), "r"), "9 7")
  t.equal(levels(bmp(header(40, 1, -2, 24, 0) .. "a gap", "\0\0\1\0\0\0\2\0"), "r"), "1 / 2")
  local masked = bmp(header(56, 1, 1, 32, 3) .. string.pack("<I4I4I4I4", 0xFF000000, 0xFF0000, 0xFF00, 0xFF),
    "\4\3\2\1")
  t.equal(levels(masked, "r") .. levels(masked, "a"), "14")
  local palette = "\0\0\0\0\0\0\1\0\0\0\2\0\0\0\3\0"
  t.equal(levels(bmp(header(40, 5, 2, 8, 1) .. palette, "\2\3\0\3\1\2\1\0\0\0\0\2\3\0\2\2\0\1"), "r"),
    "0 0 0 2 2 / 3 3 1 2 1")
  t.equal(levels(bmp(header(40, 6, 1, 4, 2) .. palette, "\3\x12\0\3\x32\x10\0\1"), "r"), "1 2 1 3 2 1")
end)

t.finish()
