-- Runs that have an output in common: at once, one after another, or as a draft.
local t = require "harness"

-- Takes a grey for each frame. With PAUSE, it waits before that frame until there is a file "go".
local SCRIPT = [[
  for i, grey in ipairs(arg) do
    if os.getenv("PAUSE") == tostring(i) then os.execute("touch paused; until [ -e go ]; do sleep 0.01; done") end
    render { width = 4, height = 4, samples = 1, background = grey + 0, output = os.getenv("OUTPUT") or "a.gif" }
  end]]

local function greys_of(name)
  local pixels = t.shell(("ffmpeg -v error -i %s -vsync 0 -f rawvideo -pix_fmt gray -"):format(name)).out
  return (pixels:gsub(("."):rep(16), function(frame) return frame:byte() > 127 and "1" or "0" end))
end

-- Runs `meanwhile` while a run of `first` waits before its last frame.
local function overlap(first, meanwhile)
  t.write("s.lua", SCRIPT)
  local run = t.shell(('PAUSE=3 "$RTLUA" s.lua %s & %s; %s; touch go; wait $!; status=$?; rm go paused; exit $status')
    :format(first, t.wait_until("[ -e paused ]"), meanwhile))
  return run
end

t.test("two runs at once each encode their own frames, shared or not, and leave none", function()
  for _, second in ipairs { "1 1 1", "0 1 1", "0 0 0", "0 0 0 1" } do
    t.equal(overlap("0 0 0", '"$RTLUA" s.lua ' .. second .. " && mv a.gif second.gif").status, 0)
    t.equal(greys_of("a.gif"), "000")
    t.equal(greys_of("second.gif"), (second:gsub(" ", "")))
    t.equal(t.shell("ls -A").out, "a.gif\ns.lua\nsecond.gif\n")
  end
end)

t.test("a frame that is swapped or removed during the run is not encoded", function()
  for _, meddling in ipairs { "cp a.frames/gif-0002.png a.frames/gif-0001.png", "rm a.frames/gif-0001.png" } do
    local run = overlap("0 1 0", meddling)
    t.equal(run.status, 1)
    t.contains(run.err, "its frame a.frames/gif-0001.png was removed or changed")
    t.equal(t.read("a.gif"), nil)
    t.succeeds("s.lua 0 1 0 --resume")
    t.equal(greys_of("a.gif"), "010")
    t.shell("rm -r a.*")
  end
end)

t.test("the shards of one job outlast a whole run of another, and the shards of a third", function()
  t.write("s.lua", SCRIPT)
  for k = 1, 2 do
    t.succeeds(("s.lua 0 0 1 0 --resume --shard %d/2"):format(k))
    t.succeeds(("s.lua 1 1 0 1 --resume --shard %d/2"):format(3 - k))
  end
  t.contains(t.succeeds("s.lua 0 1").err, "a.frames/ still holds 8 frames of another run")
  t.equal(greys_of("a.gif"), "01")
  for _, greys in ipairs { "0 0 1 0", "1 1 0 1" } do
    t.equal(#t.traced(t.succeeds("s.lua --resume --stats - " .. greys)), 0)
    t.equal(greys_of("a.gif"), (greys:gsub(" ", "")))
  end
  t.equal(t.shell("ls -A").out, "a.gif\ns.lua\n")
end)

t.test("a run that ends leaves the file that another is still encoding", function()
  t.write("s.lua", SCRIPT)
  t.write("slow/ffmpeg", ('#!/bin/sh\ncase "$*" in *paletteuse*) touch paused; %s;; esac\nexec %s "$@"')
    :format(t.wait_until("[ -e go ]"), t.quote((t.shell("command -v ffmpeg").out:gsub("\n", "")))))
  local run = t.shell(('chmod +x slow/ffmpeg; PATH="$PWD/slow:$PATH" "$RTLUA" s.lua 0 0 & %s\n'
    .. '"$RTLUA" s.lua 1 1; touch go; wait $!'):format(t.wait_until("[ -e paused ]")))
  t.equal(run.status, 0)
  t.equal(greys_of("a.gif"), "00")
end)

t.test("a draft takes a name of its own where the video is there", function()
  t.write("s.lua", SCRIPT)
  t.succeeds("s.lua 1 0 1 0 --every 2")
  t.equal(t.files(), "a.gif s.lua")
  t.succeeds("s.lua 1 0 0 0")
  for _ = 1, 2 do
    t.contains(t.succeeds("-q s.lua 1 0 0 0 --every 2").err, "since this is a draft: the output is a.every2.gif")
  end
  t.equal(greys_of("a.gif") .. " " .. greys_of("a.every2.gif"), "1000 10")
  t.equal(t.files(), "a.every2.gif a.gif s.lua")
end)

t.test("so do a draft's numbered frames and passes, unless they are the same pictures", function()
  t.write("s.lua", "for _ = 1, 2 do render { width = 2, passes = 'depth', output = 'f##.png' } end")
  t.succeeds("s.lua")
  local finished = t.contents(".")
  t.succeeds("s.lua --every 2")
  t.equal(t.contents("."), finished)
  t.succeeds("s.lua --every 2 -s 1")
  t.equal(t.shell("rm f01.every2.png f01.depth.every2.exr").status, 0)
  t.equal(t.contents("."), finished)
end)

t.test("a shorter run says what a longer one has left", function()
  for _, output in ipairs { "'f##.png'", "('f%02d.png'):format(i)" } do
    t.write("s.lua", ("for i = 1, arg[1] do render { width = 1, output = %s } end"):format(output))
    t.equal(t.succeeds("-q s.lua 9").err, "")
    t.equal(t.succeeds("-q s.lua 9 --frames 1-2").err, "")
    t.shell("rm f04.png")
    t.contains(t.succeeds("-q s.lua 3").err, "5 frames, f05.png to f09.png, are left from a longer run")
    t.contains(t.succeeds("-q s.lua 8").err, "f09.png is left from a longer run")
    t.shell("rm *.png")
  end
end)

t.finish()
