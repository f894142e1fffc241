-- `ulimit -s` changes no picture, for the command and for the module.
local t = require "harness"

-- A sanitizer cannot follow a change of stacks, so its builds need the usual one.
if t.read("/proc/self/maps"):find("libasan") then return print("skipped under a sanitizer") end

local SCENE = [[
  local rt = require "rtlua"
  local function power(x, n) return n == 0 and 1 or x * power(x, n - 1) end
  local paint = rt.material.lambertian(function(p) return math.min(1, power(p.x, 400)) end)
  local list = { rt.sdf { rt.sdf.sphere({ 0, 0, -3 }, 1), { -2, -2, -5 }, { 2, 2, -1 } }:with(paint) }
  for _ = 1, 990 do list = { list } end
  local world = rt.group { rt.group(list), rt.model("a.obj") }
  for _ = 1, 4000 do world = rt.group { world:translate { 0, 0, 0 }, rt.sphere({ 0, 0, 9 }, 1) } end
  assert(world:bounds() and world:hit(rt.ray({ 0, 0, 0 }, { 0, 0, -1 })))
  local beads = {}
  for i = 1, 30 do beads[i] = rt.sdf.sphere({ i, 0, 0 }, 0.4) end
  assert(rt.sdf(rt.sdf.union(beads), { 0, -1, -1 }, { 31, 1, 1 }):hit(rt.ray({ 7, 0, 5 }, { 0, 0, -1 })))
  rt.render { world = world, width = 64, samples = 70, passes = "depth", output = { "a.png", "a.ppm", "a.gif" } }
  rt.image.load("a.png"):save("b.exr")
  assert(select(2, pcall(rt.render, { world = 1 })):find("render: 'world'"))
]]

local function same_under_each_limit(program)
  t.write("s.lua", SCENE)
  t.write("a.obj", "v 0 0 -2\nv 1 0 -2\nv 0 1 -2\nf 1 2 3\n")
  -- ffmpeg has needs of its own.
  t.write("bin/ffmpeg", '#!/bin/sh\nfor last; do :; done\ncat > "${last#file:}"')
  t.shell("chmod +x bin/ffmpeg")
  for _, limit in ipairs { "$(ulimit -s)", "64", "128", "256", "1024" } do
    local run = t.shell(("rm -rf small; mkdir small; cd small; ulimit -s %s; %s ../s.lua"):format(limit, program))
    assert(run.status == 0, limit .. ": " .. run.status .. " " .. run.err)
    t.shell("[ -e usual ] || cp -r small usual")
    t.equal(t.contents("small"), t.contents("usual"))
  end
end

t.test("the command", function() same_under_each_limit('"$RTLUA" -j 3') end)

t.test("the command, with groups that are nested to the limit", function()
  t.write("s.lua", [[
    local deep = sphere({ 0, 0, -2 }, 1, material.light(2))
    for i = 1, 9990 do deep = group { deep, sphere({ i, 0, 9 }, 0.1) } end
    print(render { world = deep, width = 1, height = 1, antialias = false }:get(1, 1).x)]])
  t.equal(t.shell('ulimit -s 64; "$RTLUA" s.lua').out, "2.0\n")
end)

t.test("a limit that can be raised does not reach ffmpeg", function()
  t.equal(t.shell([[ulimit -S -s 64; "$RTLUA" -e 'render { width = 16, samples = 1 }' -o a.mp4]]).status, 0)
end)

if t.read(t.program .. ".so") then
  t.test("the module", function() same_under_each_limit(("LUA_CPATH_5_4=%s.so lua5.4"):format(t.quote(t.program))) end)
end

t.finish()
