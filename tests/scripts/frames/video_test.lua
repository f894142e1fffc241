-- Films, as ffprobe and ffmpeg read them back.
local t = require "harness"

local COLORS = { "#c81e28", "#1eb43c", "#283cdc", "#808080", "#f0dc14", "#0a0a0a" }

-- Each frame is one of the colours, all over.
local function write_film(fields)
  t.write("s.lua", ([[
    local colors = { "%s" }
    animate { frames = #colors, width = 33, height = 19, samples = 1, fps = 25, %s,
      scene = function(_, frame) return { background = colors[frame] } end }]])
    :format(table.concat(COLORS, '", "'), fields or "loop = true"))
end

local function probe(name, entries)
  return (t.shell(("ffprobe -v error -count_frames -show_entries %s -of csv=p=0 %s")
    :format(entries, t.quote("file:" .. name))).out:gsub("%s+$", ""):gsub("\n", ","))
end

-- One that passes the trial, which writes no file, and otherwise runs `code`.
local function fake_ffmpeg(code)
  t.write("bin/ffmpeg", '#!/bin/sh\ncase "$*" in *"-f null"*) exit; esac\n' .. code)
  t.shell("chmod +x bin/ffmpeg")
end

local function check_colors(name, area, tolerance)
  local pixels = t.shell(("ffmpeg -v error -i %s -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -")
    :format(name)).out
  t.equal(#pixels, 3 * area * #COLORS)
  for i = 0, area * #COLORS - 1 do
    local expected = string.pack(">I3", tonumber(COLORS[i // area + 1]:sub(2), 16))
    t.near({ pixels:byte(3 * i + 1, 3 * i + 3) }, { expected:byte(1, 3) }, tolerance)
  end
end

t.test("each format has the right frames, rate and colours, at an odd size, and leaves only itself", function()
  write_film("output = { 'a.mp4', 'a.webm', 'a.gif' }")
  t.succeeds("s.lua")
  t.equal(t.shell("LC_ALL=C ls -A").out, "a.gif\na.mp4\na.webm\ns.lua\n")
  local entries = "stream=codec_name,width,height,r_frame_rate,nb_read_frames"
  t.equal(probe("a.mp4", entries), "h264,34,20,25/1,6")
  t.equal(probe("a.webm", entries), "vp9,33,19,25/1,6")
  t.equal(probe("a.gif", entries), "gif,33,19,25/1,6")
  -- Rounding to 8-bit YCbCr and back moves each channel by up to 2. The BT.601 matrix would move them by 10 or more.
  check_colors("a.mp4", 34 * 20, 3.5)
  check_colors("a.webm", 33 * 19, 3.5)
  check_colors("a.gif", 33 * 19, 0)
  for _, name in ipairs { "a.mp4", "a.webm" } do
    t.equal(probe(name, "stream=pix_fmt,color_range,color_space,color_primaries"), "yuv420p,tv,bt709,bt709")
  end
end)

t.test("a plain loop makes a video at 30 fps, also when the script ends with os.exit", function()
  t.write("s.lua", "for _ = 1, 45 do render { width = 8, samples = 1, output = 'a.mp4' } end os.exit(true)")
  t.succeeds("s.lua")
  t.equal(probe("a.mp4", "stream=r_frame_rate,nb_read_frames:format=duration"), "30/1,45,1.500000")
end)

t.test("a draft lasts as long as the video, and leaves the video's own frames", function()
  write_film()
  t.succeeds("s.lua --frames 2")
  t.succeeds("s.lua --every 3")
  t.equal(probe("s.mp4", "stream=nb_read_frames:format=duration"), "2,0.240000")
  assert(t.read("s.frames/mp4-0002.png"))
end)

t.test("a GIF drops frames above 50 fps, and keeps its duration", function()
  t.write("s.lua", "for i = 1, 20 do render { width = 8, background = i / 20, fps = 100, output = 'a.gif' } end")
  t.succeeds("s.lua")
  t.equal(probe("a.gif", "stream=nb_read_frames:format=duration"), "10,0.200000")
end)

t.test("odd names are just names", function()
  write_film()
  for _, name in ipairs { "-y.mp4", [[it's a "video" $(x) %d.gif]], "pipe:%03d;[a]/b##.webm" } do
    t.succeeds("s.lua --output=" .. t.quote(name))
    t.equal(probe(name, "stream=nb_read_frames"), "6")
    t.shell("rm -- " .. t.quote(name))
    t.equal(t.files(), "s.lua")
  end
  t.succeeds([[s.lua --frames 2 -o '-%s %n "##".png']])
  t.equal(t.files(), '-%s %n "02".png s.lua')
end)

t.test("a missing ffmpeg is reported before tracing, and a part of a video needs none", function()
  write_film()
  t.write("s.mp4", "the old video")
  local run = t.shell('PATH=/nowhere "$RTLUA" s.lua -s 1000000000')
  t.equal(run.status, 1)
  t.contains(run.err, "'s.mp4' needs ffmpeg")
  t.equal(t.shell('PATH=/nowhere; "$RTLUA" s.lua --frames 1 && "$RTLUA" s.lua --shard 2/4').status, 0)
  t.equal(t.files(), "s.frames/mp4-0001.png s.frames/mp4-0002.png s.frames/mp4-0006.png s.lua s.mp4")
  t.equal(t.read("s.mp4"), "the old video")
end)

t.test("so is an ffmpeg that lacks the format's encoder", function()
  write_film()
  local real = t.shell("command -v ffmpeg").out:gsub("\n", "")
  t.write("bin/ffmpeg", ('#!/bin/sh\nexec %s $(echo "$*" | sed s/libx264/libnone/)'):format(t.quote(real)))
  t.shell("chmod +x bin/ffmpeg")
  local run = t.fails("s.lua -s 1000000000", "'s.mp4' needs an ffmpeg that can encode with libx264")
  t.contains(run.err, "libnone")
  t.equal(t.files(), "bin/ffmpeg s.lua")
  t.succeeds("s.lua -o s.webm")
  t.succeeds("s.lua --shard 1/2")
end)

t.test("a failing ffmpeg costs no frame, nor the old video", function()
  write_film()
  t.write("s.mp4", "the old video")
  for code, message in pairs {
    ["echo 'Broken' >&2; exit 3"] = "cannot encode 's.mp4': ffmpeg failed with status 3: Broken",
    ["kill -9 $$"] = "ffmpeg was stopped: Killed",
  } do
    fake_ffmpeg(code)
    t.contains(t.fails("s.lua", message).err, "6 frames are finished")
    t.equal(t.read("s.mp4"), "the old video")
  end
  t.shell("rm bin/ffmpeg")
  t.equal(#t.traced(t.succeeds("s.lua --resume --stats -")), 0)
  t.equal(probe("s.mp4", "stream=nb_read_frames"), "6")
  t.equal(t.files(), "s.lua s.mp4")
end)

t.test("a signal while encoding ends ffmpeg too, and keeps the frames", function()
  write_film()
  fake_ffmpeg("echo $$ > bin/id; exec sleep 600")
  local run = t.interrupt("s.lua", "[ -s bin/id ]")
  t.equal(run.status, 130)
  assert(t.shell("kill -0 $(cat bin/id)").status ~= 0)
  t.equal(t.shell("ls -A; ls -A s.frames | wc -l").out, "bin\ns.frames\ns.lua\n6\n")
end)

t.test("the frames of a video must agree, and its folder may hold the user's files", function()
  t.write("s.lua", "for i = 1, 2 do render { width = 8 * i, height = 8, output = 'a.mp4' } end")
  t.fails("s.lua", "'a.mp4' began as 8x8 at 30 fps, but this frame is 16x8")
  t.write("a.frames/notes.txt", "mine")
  t.succeeds("s.lua --width 8 --height 8")
  t.equal(t.files(), "a.frames/notes.txt a.mp4 s.lua")
end)

t.finish()
