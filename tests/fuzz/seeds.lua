-- Writes the inputs that the fuzzers start from, into a folder for each.
local grammar = dofile("../scripts/support/grammar.lua")
local files = dofile("../scripts/support/image_files.lua")

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  file:write(text)
end

local picture = image(9, 3)
for x = 1, 9 do picture:set(x, 2, vec3.random(), x / 9) end
for _, extension in ipairs { "png", "jpg", "ppm", "pfm", "hdr", "exr" } do picture:save("images/a." .. extension) end
picture:save("images/deep.png", { bits = 16 })
write("images/binary.ppm", "P6 # comment\n2 1\n255\nabcdef")
write("images/grey.pgm", "P5\r\n1 2\r\n65535\nabcd")

local profile = files.profile(files.DISPLAY_P3, files.SRGB_CURVE)
local jpeg <close> = assert(io.open("images/a.jpg", "rb"))
write("images/profile.jpg", files.with_segments(jpeg:read("a"), files.app2(profile, 1, 1)))
write("images/profile.png", files.png { "abc", width = 1, kind = 2, extra = files.iccp(profile) })

for i = 1, 200 do write("functions/" .. i, grammar.generate(i % 3):match("^[^\n]*\n(.*)end$")) end
