-- Nothing is lost to a signal or a failure, and --resume trusts only what it should.
local t = require "harness"

local function overwrite(name, at, bytes)
  local text = t.read(name)
  t.write(name, text:sub(1, at - 1) .. bytes .. text:sub(at + #bytes))
end

local function flip_middle(name)
  local text = t.read(name)
  overwrite(name, #text // 2, string.char(text:byte(#text // 2) ~ 1))
end

local ENDLESS = "render { world = sphere({ 0, 0, -2 }, 1), width = 16, height = 8, samples = 1e9, output = 'a.png' }"

t.test("a signal stops Lua code within a second, whatever it is doing", function()
  for code, signal in pairs {
    ["while true do pcall(function() while true do end end) end"] = "INT",
    ["coroutine.wrap(function() while true do end end)()"] = "TERM",
    ["string.find(('a'):rep(99), ('.-'):rep(30) .. 'b')"] = "INT",
  } do
    t.write("s.lua", "local log = io.open('log', 'w') log:write('kept') io.open('ready', 'w'):close() " .. code)
    local run = t.interrupt("s.lua", "[ -e ready ]", signal)
    t.equal(run.status, 130)
    assert(run.seconds < 1, run.seconds)
    t.equal(run.err, "rtlua: interrupted\n")
    t.equal(t.read("log"), "kept")
    t.shell("rm ready")
  end
end)

t.test("a signal during :save leaves a whole file and no draft", function()
  t.write("s.lua", "local picture = image(300, 300) while true do picture:save('a.pfm') end")
  t.equal(t.interrupt("-q s.lua", "[ -e a.pfm ]").status, 130)
  t.equal(t.files(), "a.pfm s.lua")
  t.equal(#t.read("a.pfm"), #"PF\n300 300\n-1.0\n" + 300 * 300 * 12)
end)

t.test("a signal while tracing leaves the picture so far and a checkpoint, and pcall cannot go on", function()
  t.write("s.lua", "while true do pcall(function() " .. ENDLESS .. " end) end")
  t.write("a.png", "the old picture")
  local run = t.interrupt("s.lua -j 1 --checkpoint 0.05", "[ -e a.png.checkpoint ]", "INT")
  t.equal(run.status, 130)
  assert(run.seconds < 1, run.seconds)
  t.contains(run.err, "the picture so far is a.png.partial.png")
  t.equal(t.files(), "a.png a.png.checkpoint a.png.partial.png s.lua")
  t.equal(t.read("a.png"), "the old picture")
  -- The top left pixel sees the sky, whose blue is 1.
  t.equal(t.shell("ffmpeg -v error -i a.png.partial.png -f rawvideo -pix_fmt rgb24 -").out:byte(3), 255)
  t.write("s.lua", ENDLESS)
  t.contains(t.succeeds("s.lua --resume -s 2").err, "without its checkpoint: the settings have changed")
  t.equal(t.files(), "a.png s.lua")
end)

-- Runs s.lua in broken/ until it gets to its end, in lives that grow. Returns whether one took up a checkpoint.
local function kill_again_and_again(life)
  local kills, has_gone_on = 0, false
  t.shell("rm -rf broken; mkdir broken")
  repeat
    local limit = ("timeout --foreground -s %s %.4f")
      :format(kills % 3 == 2 and "TERM" or "KILL", 0.001 + life * (0.5 + math.random()))
    -- An ffmpeg that outlives the run has descriptor 3, so that it is waited for.
    local run = t.shell("cd broken; " .. limit .. ' "$RTLUA" -j 1 ../s.lua --resume --checkpoint 0.004 3>&1')
    assert(run.status == 0 or run.status == 124 or run.status == 137, run.err)
    assert(not run.err:find("tracing it again") and not run.err:find("afresh"), run.err)
    has_gone_on = has_gone_on or run.err:find("going on from")
    life, kills = life * 1.2, kills + 1
  until run.status == 0
  return has_gone_on
end

t.test("a run that is killed at random points resumes to the same bytes", function()
  t.write("s.lua", [[
    local world = { sphere({ 0, -101, -2 }, 100) }
    for _ = 1, 4 do
      world[#world + 1] = sphere(vec3.random(-1, 1) - vec3(0, 0, 2), 0.5, material.metal(vec3.random(), 0.3))
      render { world = world, width = 32, samples = 4000, output = { "f##.pfm", "f##.png", "video.mp4" } }
    end]])
  local timed = t.shell([[mkdir whole; cd whole; start=$(date +%s%N)
    "$RTLUA" -j 1 ../s.lua --frames 1-4 && echo $(($(date +%s%N) - start)) && "$RTLUA" ../s.lua --resume]])
  t.equal(timed.status, 0)
  -- The machine's pace may change, so that no kill falls within a frame. Then it starts again with shorter lives.
  for attempt = 1, 10 do
    local has_gone_on = kill_again_and_again(tonumber(timed.out) / 1e9 / 6 / 2 ^ attempt)
    t.equal(t.contents("broken"), t.contents("whole"))
    if has_gone_on then return end
  end
  error("no run went on from a checkpoint")
end)

local function write_hundred(in_frame_90)
  t.write("s.lua", ([[
    animate { frames = 100, width = 48, samples = 1, output = arg[1], scene = function(_, frame)
      if frame == 90 then %s end
      return { background = frame / 100 }
    end }]]):format(in_frame_90))
end

local function check_89_are_kept(output)
  t.equal(#t.traced(t.succeeds("s.lua --resume --stats - " .. output)), 11)
end

t.test("a frame with caustics is the same on any threads, and after a stop in any round", function()
  t.write("s.lua", [[
    local ball = sphere({ 0, 0, -3 }, 1, material.dielectric(1.5))
    render { world = { ball, plane(vec3.down, vec3.up), light.sun(vec3(0, 1, -1)) }, width = 128, samples = 1500,
      noise = 0.0005 }]])
  t.succeeds("s.lua -j 3 -o whole.pfm")
  t.equal(t.interrupt("s.lua -j 1 -o a.pfm --checkpoint 0.01", "[ -e a.pfm.checkpoint ]", "INT").status, 130)
  t.contains(t.succeeds("s.lua -o a.pfm --resume").err, "going on from")
  assert(t.read("a.pfm") == t.read("whole.pfm"))
end)

t.test("so is a frame that learns where its light comes from", function()
  t.write("s.lua", [[
    local pane = box({ -0.2, 0.9, -0.2 }, { 0.2, 0.92, 0.2 }, material.dielectric(1.5))
    render { world = { sphere(vec3.zero, 1), plane({ 0, 0.98, 0 }, vec3.down, material.light(50)), pane,
      light.point({ 0, 0.95, 0 }, 0.01) }, width = 64, samples = 1200, max_depth = 6 }]])
  t.succeeds("s.lua -j 3 -o whole.pfm")
  t.equal(t.interrupt("s.lua -j 1 -o a.pfm --checkpoint 0.1", "[ -e a.pfm.checkpoint ]", "INT").status, 130)
  t.contains(t.succeeds("s.lua -o a.pfm --resume").err, "going on from")
  assert(t.read("a.pfm") == t.read("whole.pfm"))
end)

t.test("a script error in frame 90 leaves 89 frames for --resume", function()
  write_hundred("error 'a typo'")
  local said = t.said(t.fails("s.lua", ""))
  t.equal(said, "rtlua: s.lua:2: a typo\n89 frames are finished, and --resume will keep them\n")
  write_hundred("")
  check_89_are_kept("")
  t.equal(t.shell("ls -A").out, "s.lua\ns.mp4\n")
end)

t.test("so does a write that fails in frame 90", function()
  write_hundred("return { world = sphere({ 0, 0, -2 }, 1.7) }") -- noise, which makes a larger file
  local run = t.shell([[ulimit -f 2; "$RTLUA" s.lua 'f###.png']])
  t.equal(run.status, 1)
  t.contains(run.err, "cannot write 'f090.png': File too large\n89 frames are finished")
  t.equal(t.shell("ls -A | wc -l").out, "90\n")
  check_89_are_kept("'f###.png'")
end)

local PAIR = [[
  for frame = 1, 2 do
    local fields = { world = sphere({ 0, 0, -2 }, dofile "radius.lua"), width = 16, samples = 2, output = arg[1] }
    if frame == 2 then load(arg[2] or "", "change", "t", setmetatable({}, { __index = _G, __newindex = fields }))() end
    render(fields)
  end]]

local function write_pair()
  t.write("s.lua", PAIR)
  t.write("radius.lua", "return 1")
end

local function check_traces(words, count, reason)
  local run = t.succeeds("--resume --stats - s.lua " .. words)
  t.equal(#t.traced(run), count)
  t.contains(run.err, reason)
end

t.test("a frame that anything else made is traced again, with the reason", function()
  write_pair()
  for change, reason in pairs {
    ["world = sphere({ 0, 0, -2 }, 1, material.metal(0.5))"] = "the scene has", ["background = 1"] = "the scene has",
    ["camera = camera { vfov = 89 }"] = "the camera has", ["camera = camera { defocus_angle = 1 }"] = "the camera has",
    ["samples = 3"] = "the settings have", ["seed = 1"] = "the settings have", ["height = 8"] = "the settings have",
    ["max_depth = 2"] = "the settings have", ["antialias = false"] = "the settings have",
    ["exposure = 1"] = "the exposure or gamma has", ["gamma = 2"] = "the exposure or gamma has",
  } do
    t.succeeds("s.lua f##.png")
    check_traces("f##.png " .. t.quote(change), 1, "f02.png: tracing it again, because " .. reason .. " changed")
  end
  t.succeeds("s.lua f##.png")
  check_traces("f##.png -j 3", 0, "2 kept from before")
  t.write("radius.lua", "return 1.0001")
  check_traces("f##.png", 2, "the scene has changed")
  t.equal(#t.traced(t.succeeds("--stats - s.lua f##.png")), 2)
end)

t.test("a damaged frame is traced again, in every format", function()
  write_pair()
  for _, extension in ipairs { "png", "jpg", "ppm", "pfm" } do
    local output, name = "f##." .. extension, "f02." .. extension
    t.succeeds("s.lua " .. output)
    local whole = t.read(name)
    check_traces(output, 0, "2 kept")
    for _, damage in ipairs {
      function() flip_middle(name) end,
      function() t.write(name, whole:sub(1, -2)) end,
      function() t.write(name, "") end,
      function() image(16, 9):save(t.folder .. "/" .. name) end,
    } do
      damage()
      check_traces(output, 1, name .. ": tracing it again, because it is")
      t.equal(t.read(name), whole)
    end
  end
end)

t.test("a finished video is traced again, unless its frames were kept as PNGs too", function()
  write_pair()
  t.succeeds("s.lua a.mp4")
  check_traces("a.mp4", 2, "a.mp4: tracing it again, because a finished video keeps no frames")
  t.write("s.lua", (PAIR:gsub("arg%[1%]", "{ 'a.mp4', 'f##.png' }")))
  t.succeeds("s.lua")
  local video = t.read("a.mp4")
  check_traces("", 0, "wrote a.mp4 (16x9, 2 frames, 2 kept from before)")
  t.equal(t.read("a.mp4"), video)
  check_traces("both 'background = 1'", 1, "f02.png: tracing it again")
  assert(t.read("a.mp4") ~= video)
  t.equal(t.files(), "a.mp4 f01.png f02.png radius.lua s.lua")
end)

local FIXTURES = t.quote(t.root .. "/tests/fixtures")

local function copy_fixtures()
  t.equal(t.shell(("cp -R %s/format-1/. . && cp %s/scene.lua s.lua"):format(FIXTURES, FIXTURES)).status, 0)
end

t.test("stored records of format 1 are still trusted", function()
  copy_fixtures()
  check_traces("", 0, "##.ppm (2 frames, 2 kept from before)")
  local features = FIXTURES .. "/features.lua --resume --stats -"
  t.equal(#t.traced(t.succeeds(features)), 0)
  t.equal(#t.traced(t.succeeds(features .. " --seed 1")), 1)
end)

t.test("a stored checkpoint of format 1 is still taken up, and a damaged one is not", function()
  local function finish(reason)
    local run = t.succeeds("s.lua long --resume --stats -")
    t.contains(run.err, reason)
    t.equal(t.shell("ls long*").out, "long.pfm\n")
    return t.traced(run)[1], { string.unpack(("<f"):rep(16 * 8 * 3), t.read("long.pfm"):sub(-16 * 8 * 12)) }
  end
  copy_fixtures()
  local some_paths, resumed = finish("long.pfm: going on from")
  t.shell("rm long.pfm")
  copy_fixtures()
  flip_middle("long.pfm.checkpoint")
  local all_paths, fresh = finish("without its checkpoint: it is damaged")
  t.equal(all_paths, 16 * 8 * 16384)
  assert(some_paths < all_paths)
  -- Another build made the checkpoint. Samples lie in 0..1, so this is five standard errors of a mean.
  for i = 1, 16 * 8 * 3 do t.near(resumed[i], fresh[i], 5 * 0.5 / math.sqrt(16384)) end
  t.shell("rm long.pfm")
  copy_fixtures()
  overwrite("long.pfm.checkpoint", #"rtlua checkpoint" + 1, "\99")
  finish("it has format 99, which this version cannot read")
end)

t.finish()
