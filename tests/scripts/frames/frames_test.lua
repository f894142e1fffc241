-- How render() calls become numbered frames, and which of them a run makes.
local t = require "harness"

-- Frame N is one pixel of the value N.
local function write_loop(frames, output)
  t.write("s.lua", ("for i = 1, %d do render { width = 1, background = i, output = %s } end"):format(frames, output))
end

local function value_of(name) return (string.unpack("<f", t.read(name):sub(-4))) end

t.test("#### is the frame's number, and one # is just a character", function()
  write_loop(2, "{ 'take #1/f####.pfm', '##/a-###.png' }")
  t.contains(t.succeeds("s.lua").err, "wrote take #1/f####.pfm (2 frames)")
  t.equal(t.files(), "01/a-001.png 02/a-002.png s.lua take #1/.f0001.pfm.resume take #1/.f0002.pfm.resume " ..
    "take #1/f0001.pfm take #1/f0002.pfm")
  t.equal(value_of("take #1/f0002.pfm"), 2)
end)

t.test("a list of outputs is written from one trace, and a still leaves only itself", function()
  write_loop(1, "{ 'a.png', 'a.jpg', 'a.ppm', 'a.pfm' }")
  t.equal(#t.traced(t.succeeds("s.lua --stats -")), 1)
  t.equal(t.files(), "a.jpg a.pfm a.png a.ppm s.lua")
end)

t.test("a second frame never overwrites the first", function()
  write_loop(2, "'a.pfm'")
  t.fails("s.lua", "put #### in the name, as in 'a####.pfm'")
  t.equal(value_of("a.pfm"), 1)
  t.fails("s.lua -o -", "standard output takes one picture")
  t.succeeds("s.lua -o b##.pfm")
  t.equal(value_of("b02.pfm"), 2)
  t.contains(t.succeeds("s.lua -o - --frames 2").out, "P3")
  write_loop(1, "{ 'c.png', 'c.png' }")
  t.fails("s.lua", "lists 'c.png' twice")
end)

t.test("-o is refused for several sequences", function()
  write_loop(2, "i == 1 and 'left##.png' or 'right##.png'")
  t.fails("s.lua -o x##.png", "several different ones")
end)

t.test("options choose frames by their number, also in names that differ only in digits", function()
  for _, output in ipairs { "'f##.png'", "('f%02d.png'):format(i)" } do
    write_loop(7, output)
    for words, numbers in pairs {
      ["--frames 2-4"] = "234", ["--frames 6-"] = "67", ["--frames 5"] = "5", ["--every 3"] = "147",
      ["--shard 2/3"] = "25", ["--frames 3-7 --shard 1/2"] = "357", ["--frames 9-12"] = "",
    } do
      t.equal(#t.traced(t.succeeds("s.lua --stats - " .. words)), #numbers)
      t.equal(t.files(), numbers:gsub(".", "f0%0.png ") .. "s.lua")
      t.shell("rm -f *.png")
    end
  end
end)

t.test("--shard slurm takes task ids with any start and step", function()
  write_loop(6, "'f##.png'")
  local function task(id, count)
    local job = "SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_MAX=20 SLURM_ARRAY_TASK_STEP=5"
    return t.shell(('%s SLURM_ARRAY_TASK_ID=%d SLURM_ARRAY_TASK_COUNT=%d "$RTLUA" s.lua --shard slurm')
      :format(job, id, count))
  end
  t.equal(task(15, 3).status, 0)
  t.equal(t.files(), "f02.png f05.png s.lua")
  t.contains(task(20, 2).err, "evenly spaced")
  t.contains(t.shell('env -u SLURM_ARRAY_TASK_ID "$RTLUA" s.lua --shard slurm').err, "only in an array job")
end)

t.test("a skipped frame is traced only when its pixels are read, and its output is not written", function()
  t.write("s.lua", [[
    for i = 1, 3 do
      local picture = render { width = 4, background = i, samples = i == 3 and 1e9 or 1, output = "f##.png" }
      print(picture.skipped, picture.width, i == 2 and picture:get(1, 1).x)
    end]])
  t.equal(t.succeeds("s.lua --frames 1").out, "false\t4\tfalse\ntrue\t4\t2.0\ntrue\t4\tfalse\n")
  t.equal(t.files(), "f01.png s.lua")
end)

t.test("a skipped frame is not built", function()
  t.write("s.lua", [[
    render { width = 1, output = "f##.png" }
    render { world = { sphere(vec3(0), 1), sphere(vec3(1e300), 2) }, output = "f##.png" }]])
  t.fails("s.lua", "spans too much")
  t.succeeds("s.lua --frames 1")
end)

t.test("a step is traced in every shard, and has no number", function()
  t.write("s.lua", [[
    for _ = 1, 2 do
      assert(not render { width = 1, output = false }.skipped)
      render { width = 1, output = "f##.png" }
    end]])
  t.equal(#t.traced(t.succeeds("s.lua --shard 2/2 --stats -")), 3)
  t.equal(t.files(), "f02.png s.lua")
end)

t.test("three shards at once give the bytes of one run, with math.random and pairs", function()
  t.write("s.lua", [[
    local balls = {}
    for name in ("one two three four five six seven eight"):gmatch("%a+") do balls[name] = vec3.random(-1, 1) end
    animate { frames = 10, width = 24, samples = 4, output = { "f##.png", "f##.pfm", "video.mp4" }, scene = function()
      local world = {}
      for name, place in pairs(balls) do
        balls[name] = place + vec3.random(-0.2, 0.2)
        world[#world + 1] = sphere(place - vec3(0, 0, 2), 0.4 * math.random(), material.metal(vec3.random(), 0.5))
      end
      return { world = world }
    end }]])
  t.equal(t.shell([[mkdir whole shards; (cd whole; "$RTLUA" ../s.lua); cd shards
    for k in 1 2 3; do "$RTLUA" ../s.lua -j $k --shard $k/3 & done; wait]]).status, 0)
  t.equal(t.read("shards/video.mp4"), nil)
  local last = t.shell('cd shards; "$RTLUA" ../s.lua --resume --stats -')
  t.equal(last.status, 0)
  t.equal(#t.traced(last), 0)
  t.equal(t.contents("shards"), t.contents("whole"))
  assert(t.read("whole/f01.pfm") ~= t.read("whole/f02.pfm"))
end)

t.test("a list that the script has changed is noticed", function()
  local inner = { false }
  local world = { inner }
  local function seen() return render { world = world, width = 1, background = 1, output = false }:get(1, 1).x end
  t.equal(seen(), 1)
  inner[1] = sphere(vec3.zero, 5, material.lambertian(0))
  t.equal(seen(), 0)
  world[1] = sphere({ 0, 0, 9 }, 5, material.lambertian(0))
  t.equal(seen(), 1)
end)

t.test("a terminal shows the frame and, where it is known, the length of the video", function()
  local function on_terminal(code)
    t.write("s.lua", code)
    return t.shell([[TERM=xterm script -qec '"$RTLUA" s.lua -o f##.png' /dev/null < /dev/null]]).out
  end
  local shown = on_terminal("animate { frames = 4, width = 1, scene = function() return {} end }")
  assert(shown:find("%[############%-%-%-%-%-%-%-%-%-%-%-%-%] frame 3/4: 0%%, [^\r]*; sequence: [^\r]* left"), shown)
  t.contains(on_terminal("for _ = 1, 3 do render { width = 1 } end"), "] frame 3: 0%")
end)

t.finish()
