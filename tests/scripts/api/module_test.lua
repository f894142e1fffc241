-- `require "rtlua"` in stock Lua. The module lies beside the program.
local t = require "harness"

local MODULE = t.program .. ".so"
local LUA = ("LUA_CPATH_5_4=%s lua5.4 "):format(t.quote(MODULE))
local RT = 'local rt = require "rtlua"\n'

local function lua(code)
  t.write("scene.lua", code)
  return t.shell(LUA .. "scene.lua")
end

local function succeeds(code)
  local run = lua(code)
  if run.status ~= 0 then error(run.err, 2) end
  return run
end

-- Runs the script from another folder, under the command and under Lua.
local function same_files(code)
  t.write("scene.lua", RT .. code)
  local run = t.shell(('mkdir a b; cd a && "$RTLUA" ../scene.lua && cd ../b && %s ../scene.lua'):format(LUA))
  if run.status ~= 0 then error(run.err, 2) end
  t.equal(t.contents("b"), t.contents("a"))
  t.shell("rm -r a scene.lua")
end

t.test("it exports one name, and links nothing that is only the command's", function()
  t.equal(t.shell("nm -D --defined-only -j " .. t.quote(MODULE)).out, "luaopen_rtlua\n")
  local needed = t.shell("objdump -p " .. t.quote(MODULE) .. " | grep NEEDED").out
  t.contains(needed, "libspng")
  assert(not (needed:find("lua") or needed:find("microhttpd") or needed:find("edit")), needed)
end)

t.test("it has the command's names, and 'finish'", function()
  local list = RT .. "local names = {}; for name in pairs(rt) do names[#names + 1] = name end\n"
    .. 'table.sort(names); print(table.concat(names, " "))'
  t.write("list.lua", list)
  local names, count = succeeds(list).out:gsub(" finish", "")
  t.equal(count, 1)
  t.equal(names, t.succeeds("list.lua").out)
end)

t.test("it leaves the host's globals, library, random numbers and signals alone", function()
  succeeds [[
    local function survey()
      local all = {}
      for name, library in pairs { _G, math, table, string, io, os, package, package.searchers } do
        for key, value in pairs(library) do all[#all + 1] = ("%s %s %s"):format(name, key, value) end
      end
      for line in io.lines("/proc/self/status") do all[#all + 1] = line:match("^Sig[BIC]%a+:.*(%x%x%x%x%x%x%x)$") end
      table.sort(all)
      return table.concat(all, "\n")
    end
    setmetatable(_G, { __index = function(_, name) error("the global " .. name .. " was read") end })
    math.randomseed(5)
    local before, first = survey(), math.random(0)
    math.randomseed(5)
    local rt = require "rtlua"
    rt.render { world = rt.sphere({ 0, 0, -2 }, 1), width = 8, samples = 1 }
    assert(survey() == before and math.random(0) == first and not debug.gethook())
    package.loaded.rtlua = nil
    assert(require "rtlua" == rt)]]
end)

t.test("functions, built-in scripts and files beside the script give the command's bytes", function()
  t.write("part.obj", "v 0 0 -2\nv 1 0 -2\nv 0 1 -2\nf 1 2 3\n")
  same_files [[
    local weights, color = { a = 0.1, b = 0.2, c = 0.3, d = 0.07, e = 0.011 }, rt.color
    local function paint(p)
      local sum = 0
      for _, weight in pairs(weights) do sum = sum + weight * math.abs(rt.noise.fbm(p / weight)) end
      return color(sum, 0.5, 0.2):lerp(rt.color.hsv(90, 1, 1), 0.3)
    end
    local solids = { [3] = rt.sdf.sphere({ 0, -1, -2 }, 0.6), [2] = false, [1] = rt.sdf.sphere({ -1, 0, -2 }, 0.6) }
    local function distance(p) return rt.sdf.smooth_union(solids, 0.3)(p) + rt.sdf.union(solids)(p) end
    local blob = rt.sdf { distance, { -2, -2, -3 }, { 1, 1, -1 } }
    local world = { blob:with(rt.material.lambertian(paint)), rt.model("part.obj") }
    rt.render { world = world, background = rt.sky.daylight(), width = 24, samples = 2 }:save("exact.pfm")
    rt.json.save("labels.json", { weights = weights, at = rt.keyframes { { 0, 1 }, { 1, 3 } } (0.3) })]]
  t.equal(t.files(), "b/exact.pfm b/labels.json b/scene.png part.obj")
end)

-- Stock Lua's order of keys differs from run to run, and here it is the worst.
t.test("no built-in script builds a scene in the order of pairs", function()
  same_files [[
    if rt.finish then
      local stock = pairs
      function pairs(list)
        local keys = {}
        for key in stock(list) do keys[#keys + 1] = key end
        table.sort(keys, function(a, b) return tostring(a) > tostring(b) end)
        return coroutine.wrap(function() for _, key in ipairs(keys) do coroutine.yield(key, list[key]) end end)
      end
    end
    local balls = rt.sdf.repeated(rt.sdf.sphere(0.1), { 0.3, 0.4, 0.5 }, 3)
    rt.render { world = rt.sdf { balls, -1, 1 }:translate { 0, 0, -2 }, width = 8, samples = 1 }]]
end)

t.test("the denoiser gives the command's bytes", function()
  if not os.getenv("RTLUA_OIDN") then return print("RTLUA_OIDN is not set, so denoising is skipped") end
  same_files 'rt.render { world = rt.sphere({ 0, 0, -2 }, 1), width = 24, samples = 2, denoise = true }'
end)

t.test("videos are the command's, also where frames follow a helper's", function()
  same_files [[
    rt.turntable { rt.box(rt.vec3(0), rt.vec3(1)), frames = 2, width = 16, samples = 1 }
    rt.render { width = 16, samples = 1, output = "scene.mp4" }]]
  t.equal(t.files(), "b/scene.mp4")
end)

local SMALL = RT .. 'local function frame() return { width = 16, samples = 1, output = "a.mp4" } end\n'

-- An ffmpeg that writes its input to its output, or fails to.
local function fake_ffmpeg(status)
  t.write("bin/ffmpeg", ('#!/bin/sh\nfor last; do :; done\ncat > "${last#file:}"; [ $last = /dev/null ] || exit %d')
    :format(status))
  t.shell("chmod +x bin/ffmpeg")
end

t.test("a video is there when its helper or 'finish' returns, and 'finish' frees the names", function()
  fake_ffmpeg(0)
  succeeds(SMALL .. [[
    local function frames() return select(2, io.open("a.mp4"):read("a"):gsub("IEND", "")) end
    rt.animate(3, frame); assert(frames() == 3)
    rt.finish(); assert(not io.open("a.frames"))
    rt.render(frame()); rt.render { width = 1 }
    rt.finish(); assert(frames() == 1)
    rt.render { width = 1 }]])
end)

t.test("a video that cannot be encoded is reported, and keeps its frames", function()
  fake_ffmpeg(3)
  t.write("a.mp4", "earlier")
  local run = lua(SMALL .. "rt.animate(2, frame)")
  t.equal(run.status, 1)
  t.contains(run.err, "scene.lua:3: animate: cannot encode 'a.mp4'")
  t.contains(lua(SMALL .. "rt.render(frame()); rt.finish()").err, "scene.lua:3: finish: cannot encode")
  run = lua(SMALL .. "rt.render(frame())")
  t.equal(run.status, 1)
  t.contains(run.err, "rtlua: cannot encode 'a.mp4'")
  t.equal(t.files(), "a.frames/mp4-0001.png a.frames/mp4-0002.png a.mp4 bin/ffmpeg scene.lua")
  t.equal(t.read("a.mp4"), "earlier")
end)

t.test("a helper that fails leaves an earlier video alone", function()
  fake_ffmpeg(0)
  t.write("a.mp4", "earlier")
  t.equal(lua(SMALL .. "rt.animate(3, function(_, i) return assert(i < 3) and frame() end)").status, 1)
  t.equal(t.read("a.mp4"), "earlier")
end)

-- The number of frames in a video of the fake ffmpeg's.
local function length(name) return select(2, t.read(name):gsub("IEND", "")) end

t.test("a script that fails between two frames loses no video and no frame", function()
  fake_ffmpeg(0)
  local loop = SMALL .. "for i = 1, 4 do if i == 3 then %s end rt.render(frame()) end"
  for _, failure in ipairs { "error()", "os.exit(false)", "os.exit(2, true)" } do
    t.write("a.mp4", "earlier")
    local said = lua(loop:format(failure)).err
    t.contains(said, "a.mp4 was not written, as the script failed: its frames stay in a.frames/")
    t.equal(t.read("a.mp4"), "earlier")
    t.write("scene.lua", loop:format(""))
    t.equal(#t.traced(t.succeeds("scene.lua --resume --stats -")), 2)
  end
end)

t.test("nor does one that fails between two helpers, or in the second", function()
  fake_ffmpeg(0)
  for _, failure in ipairs { "error()", "rt.animate(2, function(_, i) return assert(i < 2) and frame() end)" } do
    t.write("a.mp4", "earlier")
    t.contains(lua(SMALL .. "rt.animate(2, frame) " .. failure).err, "the earlier video is kept as a.old1.mp4")
    t.equal(t.read("a.old1.mp4"), "earlier")
    t.contains(t.files(), "a.frames/mp4-0001.png a.frames/mp4-0002.png")
    t.shell("rm -r a.*")
  end
end)

t.test("a script that ends well replaces a video and leaves nothing else", function()
  fake_ffmpeg(0)
  for _, video in ipairs { "rt.animate(1, frame) rt.animate(1, frame)", "rt.render(frame()) rt.render(frame())" } do
    for _, ending in ipairs { "", " rt.finish()", " os.exit(true)", " os.exit(0, true)" } do
      t.write("a.mp4", "earlier")
      succeeds(SMALL .. video .. ending)
      t.equal(length("a.mp4"), 2)
      t.equal(t.files(), "a.mp4 bin/ffmpeg scene.lua")
    end
  end
end)

t.test("stock Lua's status counts only where an error would show in it", function()
  fake_ffmpeg(0)
  t.write("scene.lua", SMALL .. "rt.render(frame()) assert(not os.getenv 'FAIL')")
  for _, words in ipairs { "<scene.lua", "-W <scene.lua", "-i <typed", "-i -e x=1 <typed", "-i /dev/null <typed" } do
    t.write("a.mp4", "earlier")
    t.write("typed", "dofile 'scene.lua'\n")
    local run = t.shell("FAIL=1 " .. LUA .. words)
    t.equal(run.status, 0)
    t.contains(run.err, "a.mp4 was not written, as rt.finish() was not called")
    t.equal(t.read("a.mp4"), "earlier")
  end
  for _, words in ipairs { "- <scene.lua", "scene.lua -i", [[-e "dofile 'scene.lua'"]] } do
    t.write("a.mp4", "earlier")
    t.shell(LUA .. words)
    t.equal(length("a.mp4"), 1)
  end
end)

t.test("in another host, only 'finish' tells that the script has ended well", function()
  fake_ffmpeg(0)
  t.shell('ln -s "$(command -v lua5.4)" bin/game')
  local function hosted(code)
    t.write("scene.lua", SMALL .. code)
    return t.shell(LUA:gsub("lua5.4 $", "game scene.lua"))
  end
  t.write("a.mp4", "earlier")
  t.contains(hosted("rt.render(frame())").err, "a.mp4 was not written, as rt.finish() was not called")
  t.equal(t.read("a.mp4"), "earlier")
  t.shell("chmod 600 a.mp4")
  t.contains(hosted("rt.animate(1, frame)").err, "and the earlier video is kept as a.old1.mp4\n")
  t.contains(hosted("rt.animate(2, frame)").err, "a.old2.mp4")
  t.equal(t.shell("stat -c %a a.old1.mp4").out, "600\n")
  hosted("for _ = 1, 3 do rt.render(frame()) end rt.finish()")
  t.equal(("%s %d %d"):format(t.read("a.old1.mp4"), length("a.old2.mp4"), length("a.mp4")), "earlier 1 3")
  t.equal(t.files(), "a.mp4 a.old1.mp4 a.old2.mp4 bin/ffmpeg bin/game scene.lua")
end)

t.test("code without a file is named 'image', and standard output stays the host's", function()
  local run = t.shell(LUA .. [[-l rtlua -e 'rtlua.render { width = 1 }
    print "before"; rtlua.render { width = 1, background = 1, output = "-" }; print "after"']])
  t.equal(run.out:gsub("%s+", " "), "before P3 1 1 255 255 255 255 after ")
  t.equal(t.files(), "image.png")
end)

t.finish()
