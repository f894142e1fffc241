-- Writes the inputs that the fuzzers start from, into a folder for each.
local grammar = dofile("../scripts/support/grammar.lua")
local files = dofile("../scripts/support/image_files.lua")
local gltf = dofile("../scripts/support/gltf_files.lua")
local samples = dofile("../scripts/support/gltf_samples.lua")(gltf)
local zip = dofile("../scripts/support/zip_files.lua")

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

local function ply(format, elements)
  return "ply\nformat " .. format .. " 1.0\ncomment TextureFile a.png\n"
    .. elements:gsub(",", "\nproperty "):gsub(";", "\nelement "):sub(2) .. "\nend_header\n"
end
write("models/faces.ply", ply("ascii", ";vertex 3,float x,float y,float z,float nx,float s,short red;face 1,"
  .. "list uchar int vertex_indices,list uchar float texcoord,int texnumber,char red,uchar alpha;edge 1,int a")
  .. "0 0 0 1 0 9\n1 0 0 1 1 9\n0 1,5 0 1 0 9\n3 0 1 2 6 0 0 1 0 0 1 0 -9 99\n1\n")
write("models/strips.ply", ply("binary_big_endian", ";vertex 3,double x,char y;tristrips 1,list int short vertex_index")
  .. string.pack(">dbdbdbi4hhhhh", 0, 0, 1, 0, 0, 1, 5, 0, 1, 2, 0, -1))
write("models/cloud.ply", ply("binary_little_endian", ";vertex 2,float x,float y,float z,ushort r,ushort g,ushort b")
  .. string.pack("<fffHHHfffHHH", 0, 0, 0, 9, 9, 9, 1, 2, 3, 60000, 0, 0))

local part = [[<model><resources><basematerials id="1"><base name="a & b" displaycolor="#FF000080"/></basematerials>
<m:colorgroup id="2"><m:color color="#00FF00"/><m:color color="#0000FF"/></m:colorgroup><m:texture2d id="3" path="/a"/>
<m:texture2dgroup id="4" texid="3"><m:tex2coord u="0" v="1"/></m:texture2dgroup><object id="5" pid="1" pindex="0"><mesh>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="1"/><triangle v1="0" v2="1" v3="2"/>
<triangle v1="0" v2="2" v3="1" pid="2" p1="0" p2="1"/><triangle v1="1" v2="2" v3="0" pid="4" p1="0"/></mesh></object>
<object id="6" name="&#252;"><component objectid="5" p:path="/b" transform="0 2 0 -1 0 0 0 0 1 0 0 5"/></object>
</resources><build><item objectid="6"/><item objectid="5"/></build></model>]]
local members = { ["_rels/.rels"] = '<Relationship Target="./%62" Type="/3dmodel"/>', b = part, a = "P3 1 1 1 1 0 0\n" }
write("models/part.xml", part)
write("models/a.3mf", zip(members))
write("models/wide.3mf", zip(members, true))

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
