-- Sequences from :save, WebP, ProRes and `quality`.
local t = require "harness"

local function here(name) return t.shell("pwd").out:gsub("\n", "/") .. name end

-- Frame i has a grey of 40 i. `call` gets it as `job`.
local function write_loop(call)
  t.write("s.lua", ([[
    for i = 1, 5 do
      local job = { width = 17, height = 9, samples = 1, background = ("#%%06x"):format(0x282828 * i) }
      local function with(fields) for key, value in pairs(fields) do job[key] = value end return job end
      %s
    end]]):format(call))
end

-- Left to itself, ffmpeg 7 repeats a GIF's frames.
local function decode(name, format)
  return t.shell(("ffmpeg -v error -i %s -fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int"
    .. " -f rawvideo -pix_fmt %s -"):format(name, format)).out
end

local function check_greys(name)
  local pixels = decode(name, "rgb24")
  for i = 1, 5 do t.near(pixels:byte(#pixels // 5 * i), 40 * i, 3) end
end

local function probe(name, entries)
  return (t.shell(("ffprobe -v error -show_entries %s -of csv=p=0 %s"):format(entries, name)).out:gsub("%s+$", ""))
end

t.test(":save writes the next frame of a video or of numbered files", function()
  write_loop [[
    local picture = render(with { output = false })
    picture:save("a.mp4", i == 1 and { fps = 10 } or nil)
    picture:save("f##.png")]]
  t.succeeds("s.lua")
  t.equal(t.files(), "a.mp4 f01.png f02.png f03.png f04.png f05.png s.lua")
  t.equal(probe("a.mp4", "stream=r_frame_rate,nb_frames"), "10/1,5")
  check_greys("a.mp4")
  check_greys("f%02d.png")
  t.fails([[-e 'image(4, 4):save("b.mp4") image(4, 6):save("b.mp4")']], "'b.mp4' began as 4x4")
  t.fails("s.lua -o c.png", "-o c.png was not used")
end)

t.test("shards trace and save only their own frames, and the last run traces none", function()
  write_loop 'render(with { output = "raw##.png" }):save("a.gif", { exposure = 0 })'
  t.equal(#t.traced(t.succeeds("s.lua --shard 2/2 --stats -")), 2)
  t.equal(t.shell("ls a.*").out, "gif-0002.png\ngif-0004.png\n")
  t.equal(#t.traced(t.succeeds("s.lua --frames 3-5 --resume --stats -")), 2)
  t.equal(#t.traced(t.succeeds("s.lua --resume --stats -")), 1)
  check_greys("a.gif")
  t.equal(t.shell("ls -d a.*").out, "a.gif\n")
end)

t.test("--resume does not take an edited picture for the render that it was", function()
  write_loop [[
    local picture = render(with { output = "raw##.png" })
    if arg[1] then picture:set(17, 9, 1) end
    picture:save("f##.png")]]
  t.succeeds("s.lua edit")
  t.succeeds("s.lua --resume")
  check_greys("f%02d.png")
end)

t.test("saving only the frames that are not skipped is refused before one gets a wrong number", function()
  write_loop [[
    local picture = render(with { output = "raw##.png" })
    if not picture.skipped then picture:save(arg[1]) end]]
  t.fails("s.lua f##.png --shard 2/2", "cannot be numbered")
  t.equal(t.files(), "raw02.png s.lua")
  t.succeeds("s.lua a.gif")
  t.shell("rm raw01.png")
  t.fails("s.lua a.gif --resume", "cannot be numbered")
  check_greys("a.gif")
end)

-- The chunks of a RIFF file from `at` on, each with its name and its body.
local function chunks(bytes, at)
  local list = {}
  while at <= #bytes do
    local name, body, after = string.unpack("<c4s4", bytes, at)
    list[#list + 1], at = { name = name, body = body }, after + #body % 2
  end
  t.equal(at, #bytes + 1)
  return list
end

-- Each frame's grey and milliseconds. Each is made a still, to be read on its own.
local function webp_frames(name)
  local bytes, greys, lengths = t.read(name), {}, {}
  t.equal(string.unpack("<I4", bytes, 5), #bytes - 8)
  for _, chunk in ipairs(chunks(bytes, 13)) do
    if chunk.name == "ANMF" then
      t.write("frame", string.pack("<c4s4", "RIFF", "WEBP" .. chunk.body:sub(17)))
      greys[#greys + 1] = ("%.0f"):format(255 * (1.055 * image.load(here("frame")):get(1, 1).r ^ (1 / 2.4) - 0.055))
      lengths[#lengths + 1] = string.unpack("<I3", chunk.body, 13)
    end
  end
  t.shell("rm -f frame")
  return table.concat(greys, " "), table.concat(lengths, " ")
end

t.test("a WebP still keeps alpha, is lossless at quality 100, and is kept by --resume", function()
  t.write("s.lua", [[render { world = sphere(vec3(0, 0, -2), 1), transparent = true, width = 31, samples = 4,
    quality = tonumber(arg[1]), output = { "a.webp", "a.png" } }]])
  for _, quality in ipairs { "", "100" } do
    t.contains(t.succeeds("s.lua --resume " .. quality).err, "wrote a.webp")
    t.contains(t.succeeds("s.lua --resume " .. quality).err, "kept a.webp")
    t.equal(webp_frames("a.webp"), "")
    local webp, png = decode("a.webp", "rgba"), decode("a.png", "rgba")
    t.equal(webp:gsub("...(.)", "%1"), (png:gsub("...(.)", "%1")))
    t.equal(webp:gsub("....", function(p) return p:byte(4) == 0 and "" end)
      == png:gsub("....", function(p) return p:byte(4) == 0 and "" end), quality == "100")
  end
  t.equal(image.load(here("a.webp")).width, 31)
  t.fails("s.lua --width 16384 --height 1", "at most 16383 pixels on a side")
end)

t.test("a second frame makes a WebP an animation, in one run or in shards", function()
  for _, call in ipairs { 'render(with { output = "a.webp", quality = 100 })',
    'render(with { output = false }):save("a.webp", { quality = 100 })' } do
    write_loop(call)
    t.succeeds("s.lua")
    local greys, lengths = webp_frames("a.webp")
    t.equal(greys .. ", " .. lengths, "40 80 120 160 200, 33 34 33 33 34")
    local expected = t.contents(".")
    t.succeeds("s.lua --frames 1")
    t.equal(webp_frames("a.webp"), greys)
    t.shell("rm -r a.*")
    t.succeeds("s.lua --shard 2/2")
    t.succeeds("s.lua --shard 1/2")
    t.contains(t.succeeds("s.lua --resume").err, "5 frames")
    t.equal(t.contents("."), expected)
    t.shell("rm a.webp")
  end
end)

t.test("its first frame's passes are numbered too, and numbered WebPs stay stills", function()
  write_loop 'if i < 3 then render(with { output = { "a.webp", ("b%d.webp"):format(i) }, passes = "id" }) end'
  t.succeeds("s.lua")
  t.equal(t.files(), "a.0001.id.png a.0002.id.png a.webp b1.id.png b1.webp b2.id.png b2.webp s.lua")
end)

t.test("a .mov is ProRes 4444, with the alpha and the colours of the pictures", function()
  t.write("s.lua", [[
    for i = 1, 3 do
      local picture = image(17, 9)
      for y = 1, 9 do for x = 1, 17 do picture:set(x, y, "#c81e28", ({ 1, 0.2, 1 })[i]) end end
      picture:save("a.mov")
      picture:save("a.gif")
    end]])
  t.succeeds("s.lua")
  t.equal(probe("a.mov", "stream=codec_name,profile,width,height,color_space,color_transfer,color_primaries"),
    "prores,4444,17,9,bt709,iec61966-2-1,bt709")
  local pixels = decode("a.mov", "rgba")
  t.equal(#pixels, 3 * 4 * 17 * 9)
  for frame, alpha in ipairs { 255, 51, 255 } do
    local last = frame * 4 * 17 * 9
    t.near({ pixels:byte(last - 3, last - 1) }, { 0xc8, 0x1e, 0x28 }, 2)
    t.near(pixels:byte(last), alpha, 1)
  end
  -- Where a video has no alpha, a fifth of the light of 0xc8 is left, which is 0x5f in sRGB.
  t.near(decode("a.gif", "rgb24"):byte(3 * 17 * 9 + 1), 0x5f, 1)
end)

t.test("a lower quality gives a smaller file, and --resume minds it only where it counts", function()
  t.write("s.lua", [[render { world = { sphere(vec3(0, 0, -2), 1), plane(vec3(0, -1, 0), vec3.up) }, width = 200,
    samples = 1, quality = tonumber(arg[1]), output = { table.unpack(arg, 2) } }]])
  local names, sizes = { "a.jpg", "a.webp", "a.mp4", "a.webm", "a.png" }, {}
  t.succeeds("s.lua 95 " .. table.concat(names, " "))
  for i, name in ipairs(names) do sizes[i] = #t.read(name) end
  t.contains(t.succeeds("s.lua 20 a.png --resume").err, "kept a.png")
  t.contains(t.succeeds("s.lua 20 a.jpg --resume").err, "quality")
  t.succeeds("s.lua 20 --resume " .. table.concat(names, " "))
  for i = 1, 4 do assert(#t.read(names[i]) < 0.7 * sizes[i], names[i]) end
  t.fails("s.lua 0 a.jpg", "'quality'")
  t.raises("'quality'", function() image(1, 1):save("a.jpg", { quality = 101 }) end)
end)

t.finish()
