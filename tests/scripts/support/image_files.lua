-- Builds PNGs, parts of JPEGs and ICC profiles from their specifications.
local files = {}

function files.chunk(name, body)
  local crc = 0xFFFFFFFF
  for byte in (name .. body):gmatch(".") do
    crc = crc ~ byte:byte()
    for _ = 1, 8 do crc = crc >> 1 ~ (crc & 1) * 0xEDB88320 end
  end
  return string.pack(">I4", #body) .. name .. body .. string.pack(">I4", crc ~ 0xFFFFFFFF)
end

-- A zlib stream of one stored block.
local function stored(data)
  local low, high = 1, 0
  for i = 1, #data do
    low = (low + data:byte(i)) % 65521
    high = (high + low) % 65521
  end
  return "\x78\1\1" .. string.pack("<I2I2", #data, #data ~ 0xFFFF) .. data .. string.pack(">I2I2", high, low)
end

-- The list holds its rows, unfiltered.
function files.png(fields)
  local header = string.pack(">I4I4BBBBB", fields.width, fields.height or #fields, fields.bits or 8, fields.kind, 0, 0,
    fields.interlace or 0)
  return "\x89PNG\r\n\x1A\n" .. files.chunk("IHDR", header) .. (fields.extra or "")
    .. files.chunk("IDAT", stored("\0" .. table.concat(fields, "\0"))) .. files.chunk("IEND", "")
end

-- Its name says nothing of what a profile does.
function files.iccp(profile) return files.chunk("iCCP", "sRGB\0\0" .. stored(profile)) end

function files.segment(code, body) return string.pack(">BBI2", 0xFF, code, #body + 2) .. body end

function files.with_segments(jpeg, ...) return jpeg:sub(1, 2) .. table.concat { ... } .. jpeg:sub(3) end

function files.app2(part, number, count)
  return files.segment(0xE2, "ICC_PROFILE\0" .. string.char(number, count) .. part)
end

local function fixed(numbers)
  local parts = {}
  for i, number in ipairs(numbers) do parts[i] = string.pack(">i4", math.floor(number * 65536 + 0.5)) end
  return table.concat(parts)
end

-- XYZ of red, green and blue, adapted to D50.
files.SRGB = { { 0.43607, 0.22249, 0.01392 }, { 0.38515, 0.71687, 0.09708 }, { 0.14307, 0.06061, 0.71410 } }
files.DISPLAY_P3 = { { 0.51512, 0.24120, -0.00105 }, { 0.29198, 0.69225, 0.04189 }, { 0.15710, 0.06657, 0.78407 } }
files.ADOBE_RGB = { { 0.60974, 0.31111, 0.01947 }, { 0.20528, 0.62567, 0.06087 }, { 0.14919, 0.06322, 0.74457 } }

files.SRGB_CURVE = "para\0\0\0\0\0\3\0\0" .. fixed { 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045 }

function files.gamma_curve(gamma) return "para\0\0\0\0\0\0\0\0" .. fixed { gamma } end

-- For an even count, which needs no padding.
function files.sampled_curve(count, curve)
  local parts = {}
  for i = 1, count do parts[i] = string.pack(">I2", math.floor(curve((i - 1) / (count - 1)) * 65535 + 0.5)) end
  return "curv\0\0\0\0" .. string.pack(">I4", count) .. table.concat(parts)
end

-- Without primaries it is grey.
function files.profile(primaries, curve)
  local white = fixed { 0.9642, 1, 0.8249 }
  local tags = { { "wtpt", "XYZ \0\0\0\0" .. white }, not primaries and { "kTRC", curve } or nil }
  for i, xyz in ipairs(primaries or {}) do
    local letter = ("rgb"):sub(i, i)
    tags[2 * i], tags[2 * i + 1] = { letter .. "XYZ", "XYZ \0\0\0\0" .. fixed(xyz) }, { letter .. "TRC", curve }
  end
  local start, index, data = 132 + 12 * #tags, string.pack(">I4", #tags), ""
  for _, tag in ipairs(tags) do
    index, data = index .. string.pack(">c4I4I4", tag[1], start + #data, #tag[2]), data .. tag[2]
  end
  local kind = "mntr" .. (primaries and "RGB " or "GRAY") .. "XYZ "
  return string.pack(">I4I4I4c24c32c60", start + #data, 0, 0x04000000, kind, "acsp", white) .. index .. data
end

return files
