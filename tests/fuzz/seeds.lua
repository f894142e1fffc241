-- Writes the inputs that the fuzzers start from, into a folder for each.
local grammar = dofile("../scripts/support/grammar.lua")
local files = dofile("../scripts/support/image_files.lua")
local gltf = dofile("../scripts/support/gltf_files.lua")
local samples = dofile("../scripts/support/gltf_samples.lua")(gltf)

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
write("images/a.tga", "\0\0\10\0\0\0\0\0\0\0\0\0\3\0\1\0\24\0\x81abc\0def")
write("images/palette.tga", "\0\1\1\0\0\2\0\24\0\0\0\0\2\0\1\0\8\0abcdef\0\1")
for coding, bits in pairs { [0] = 24, 8, 4, 16 } do
  write("images/" .. coding .. ".bmp", "BM" .. string.pack("<I8I4I4i4i4I2I2I4", 0, 66, 40, 2, 1, 1, bits, coding)
    .. ("\0"):rep(20) .. string.pack("<I4I4I4", 0xF800, 0x7E0, 0x1F) .. "\2\1\0\0\0\1\0\0")
end
write("images/a.gif", "GIF89a\1\0\1\0\x80\0\0abcdef,\0\0\0\0\1\0\1\0\0\2\2D\1\0;")
write("images/a.webp", "RIFF\x1A\0\0\0WEBPVP8L\x0D\0\0\0/\0\0\0\x10\7\x10\x11\x11\x88\x88\xFE\7\0")

local profile = files.profile(files.DISPLAY_P3, files.SRGB_CURVE)
local jpeg <close> = assert(io.open("images/a.jpg", "rb"))
write("images/profile.jpg", files.with_segments(jpeg:read("a"), files.app2(profile, 1, 1)))
write("images/profile.png", files.png { "abc", width = 1, kind = 2, extra = files.iccp(profile) })

-- Draco's own decoder is not what is tried.
for _, name in ipairs { "house", "puppet", "meshopt" } do
  write("models/" .. name, table.concat({ gltf.parts(samples[name]) }, "\0"))
end
write("models/house.glb", gltf.glb(samples.house))

for i = 1, 200 do write("functions/" .. i, grammar.generate(i % 3):match("^[^\n]*\n(.*)end$")) end

write("outlines/path", "M0 0H4V4l-4 0Zm1 1q1 2 2 0t1 1C0 1 1 1 1 0s1-1 1e0.5a2 1 30 012 0z")
write("outlines/a.svg", [[<!DOCTYPE svg [<!ENTITY c "#f00">]>
<svg width="9mm" viewBox="0 0 9 9" preserveAspectRatio="xMinYMax slice"><style>g .a,#b{fill:hsl(9,50%,50%)}/**/</style>
<symbol id="s" viewBox="0 0 2 2"><circle r="1" fill="url(#g)"/></symbol>
<linearGradient id="g"><stop stop-color="&c;"/></linearGradient>
<clipPath id="c"><rect width="8" height="50%" rx="1"/></clipPath>
<g transform="rotate(9 1 1)scale(1.5)" clip-path="url(#c)"><use href="#s" width="3" height="3"/>
<polygon class="a" points="0,0 4,4 4,0 0,4" style="fill-rule:evenodd;stroke:rgb(0,9,0);stroke-linecap:round"/>
<path d="M1 1h3v3z" fill="teal" mask="url(#m)"/></g>
<mask id="m"><circle r="5" fill="#fff"/><circle r="2"/></mask></svg>]])
