-- The commands of docs/farm.md, run as they stand there. tests/farm/run provides the cluster.
local t = require "harness"

local function documented(word)
  for block in t.read(t.root .. "/docs/farm.md"):gmatch("```sh\n(.-)```") do
    if block:find(word, 1, true) then return block end
  end
  error("docs/farm.md has no command with " .. word)
end

-- The first process to make frame 18, which is the second frame of shard 2, then runs `mishap`.
local function prepare(mishap)
  t.write("clip.lua", ([[
    local world = { sphere({ 0, -101, -3 }, 100) }
    for frame = 1, 36 do
      world[#world + 1] = sphere(vec3.random(-1, 1) - vec3(0, 0, 3), 0.3, material.metal(vec3.random(), 0.2))
      local picture = render { world = world, width = 48, samples = 8, output = "clip.mp4" }
      if not picture.skipped then
        assert(io.open("traced", "a")):write(frame, "\n"):close()
        if frame == 18 and os.remove("armed") then %s end
      end
    end]]):format(mishap))
  t.equal(t.shell([[mkdir bin; ln -s "$RTLUA" bin/rtlua; rtlua clip.lua && mv clip.mp4 expected.mp4
    rm traced; touch armed]]).status, 0)
end

local function check_video()
  t.equal(t.read("armed"), nil)
  assert(t.read("clip.mp4") == assert(t.read("expected.mp4")), "the video differs from that of one run")
  t.equal(t.shell("sort -n traced").out, t.shell("seq 36").out) -- no frame was traced twice
  t.equal(t.shell("ls -d clip.*").out, "clip.lua\nclip.mp4\n")
end

t.test("a Slurm array with a task that is killed and requeued gives the video of one run", function()
  prepare([[os.execute("echo $SLURM_JOB_ID > stuck") while true do os.execute("sleep 1") end]])
  t.shell(("mkdir examples; cp -R %s/examples/farm examples"):format(t.quote(t.root)))
  local submitted = t.shell(documented("sbatch"))
  assert(submitted.status == 0, submitted.err)
  t.shell(t.wait_until("[ -s stuck ]"))
  local requeued = t.shell([[scontrol requeue "$(squeue -h -o '%A %i' | sed -n "s/^$(cat stuck) //p")"]])
  assert(requeued.status == 0, requeued.err)
  t.shell(t.wait_until('[ -z "$(squeue -h)" ]'))
  t.equal(t.shell("squeue -h").out, "")
  local log = t.shell("cat slurm-*_2.out").out
  t.contains(log, "rtlua: interrupted")
  t.contains(log, "(3 of 36 frames, 2 kept from before)")
  check_video()
end)

t.test("the same commands split a still into tiles, and give the picture of one run", function()
  t.write("clip.lua", [[
    local world = { sphere(vec3(0, 0, -3), 1, material.dielectric(1.5)), plane(vec3(0, -1, 0), vec3.up) }
    render { world = world, width = 48, height = 32, samples = 8, effects = { effect.bloom(0.2) } }]])
  t.equal(t.shell(([[mkdir bin examples; ln -s "$RTLUA" bin/rtlua; cp -R %s/examples/farm examples
    rtlua clip.lua -o expected.png]]):format(t.quote(t.root))).status, 0)
  local submitted = t.shell(documented("sbatch"))
  assert(submitted.status == 0, submitted.err)
  t.shell(t.wait_until('[ -z "$(squeue -h)" ]'))
  t.equal(t.shell("cat slurm-*.out | grep -c 'made tile .*/16 of clip.png'").out, "16\n")
  t.equal(t.shell("grep 'still to be traced' slurm-*.out").out, "")
  assert(t.read("clip.png") == assert(t.read("expected.png")), "the picture differs from that of one run")
  t.equal(t.shell("ls -d clip.*").out, "clip.lua\nclip.png\n")
end)

t.test("GNU parallel, with a job that is killed, gives the video of one run", function()
  prepare([[os.execute("kill -9 $PPID")]])
  local run = t.shell("export PARALLEL_HOME=$PWD\n" .. documented("parallel"))
  assert(run.status == 0, run.err)
  check_video()
end)

t.test("a disk that fills up in frame 90 keeps 89 frames for --resume", function()
  t.write("s.lua", [[
    for frame = 1, 100 do
      if frame == 90 and arg[1] then os.execute("cat /dev/zero > disk/filler 2> /dev/null") end
      render { width = 16, samples = 1, background = frame / 100, output = "disk/clip.mp4" }
    end]])
  t.equal(t.shell("mkdir disk; mount -t tmpfs -o size=16m small disk").status, 0)
  local _ <close> = setmetatable({}, { __close = function() t.shell("umount disk") end })
  t.fails("s.lua fill", "'disk/clip.frames/mp4-0090.png': No space left on device\n89 frames are finished")
  t.shell("rm disk/filler")
  t.equal(#t.traced(t.succeeds("s.lua --resume --stats - --frames 1-100")), 11)
  t.shell("cat /dev/zero > disk/filler")
  t.fails("s.lua --resume", "No space left on device")
  t.shell("rm disk/filler")
  t.equal(#t.traced(t.succeeds("s.lua --resume --stats -")), 0)
  t.equal(t.files(), "disk/clip.mp4 s.lua")
end)

t.finish()
