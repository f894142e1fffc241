-- The preview follows a script's files, and gets over whatever the script does.
local t = require "harness"
local start = require "previews"

-- A picture that has one colour, which is Lua code.
local function plain(colour) return ("render { width = 8, samples = 1, background = %s }\n"):format(colour) end

t.test("every way of saving reloads, in a fresh state", function()
  t.write("real.lua", "assert(not seen) seen = true " .. plain(1))
  local preview <close> = start("a.lua", "ln -s real.lua a.lua")
  preview:shows(1)
  for i, way in ipairs {
    "cat new >real.lua", "cat new >a.lua", "mv new real.lua", "ln -sf new a.lua", "cp new other; mv other a.lua",
    "mv a.lua a.lua~; cp new a.lua", "head -c 40 new >a.lua; tail -c +41 new >>a.lua",
    "tr 8 9 <new >a.lua; cat new >a.lua", "touch -r a.lua new; cp -p new a.lua",
  } do
    t.write("new", "assert(not seen) seen = true " .. plain(i / 16))
    t.shell(way)
    preview:shows(i / 16)
  end
  os.remove(t.folder .. "/a.lua")
  preview:fails("cannot open a.lua")
  t.write("a.lua", plain(2))
  preview:shows(2)
end)

t.test("modules and data are watched, also while they are missing", function()
  t.write("in/a.lua", plain('{ require "red", dofile "green.lua", io.open("blue"):read("n") }'))
  local preview <close> = start("in/a.lua")
  preview:fails("module 'red' not found")
  t.write("in/red.lua", "return 1")
  preview:fails("green.lua")
  t.write("green.lua", "return 2")
  preview:fails("in/a.lua:1:")
  t.write("in/blue", "3")
  preview:shows { 1, 2, 3 }
  t.write("in/red.lua", "return 4")
  preview:shows { 4, 2, 3 }
  t.write("red.lua", "return 5")
  preview:shows { 5, 2, 3 }
end)

local function paint(name, colour)
  local picture = image(2, 1)
  for x = 1, 2 do picture:set(x, 1, colour) end
  picture:save(t.folder .. "/" .. name)
end

t.test("a texture and a sky are watched", function()
  for _, fields in ipairs {
    'background = sky.image("map.pfm")', 'world = sphere(vec3(0), 9, material.light(texture.image("map.pfm")))',
  } do
    paint("map.pfm", 0.25)
    t.write("a.lua", "render { width = 8, samples = 1, " .. fields .. " }")
    local preview <close> = start("a.lua")
    preview:shows(0.25)
    paint("map.pfm", 0.5)
    preview:shows(0.5)
  end
end)

t.test("a model is watched with its materials and their textures", function()
  local wall = "mtllib m.mtl\nv -9 -9 -1\nv 9 -9 -1\nv 9 9 -1\nv -9 9 -1\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1 4/1\n"
  t.write("m.obj", wall)
  t.write("m.mtl", "newmtl a\nKd 0 0 1\n")
  t.write("a.lua", 'model("m.obj") render { width = 8, samples = 1, world = model("m.obj") }')
  local preview <close> = start("a.lua")
  preview:set("pass=albedo")
  preview:shows { 0, 0, 1 }
  paint("map.png", { 1, 0, 0 })
  t.write("m.mtl", "newmtl a\nKd 1 1 1\nmap_Kd map.png\n")
  preview:shows { 1, 0, 0 }
  paint("map.png", { 0, 1, 0 })
  preview:shows { 0, 1, 0 }
  t.write("m.obj", wall:sub(1, -8))
  preview:fails("m.obj")
end)

t.test("a script does not set off its own reload", function()
  t.write("count", "")
  t.write("a.lua", [[
    local count = #io.open("count"):read("a")
    for _ = 1, 200 do io.open("a.lua"):close() end -- so that the note of the write has a queue before it
    io.open("count", "a"):write("x"):close()
    os.execute("echo 1 | tee removed >renamed")
    io.open("removed") io.open("renamed") os.remove("removed") os.rename("renamed", "moved")
  ]] .. plain("count"))
  local preview <close> = start("a.lua")
  local state = preview:shows()
  t.equal(preview:json("state?after=" .. state.version).run, 1)
  t.equal(t.read("count"), "x")
end)

t.test("an error shows with its line over the last picture, and a save recovers", function()
  t.write("a.lua", plain(1))
  local preview <close> = start("a.lua")
  preview:shows(1)
  for _, case in ipairs {
    { "\nrender {{", "a.lua:2:" },
    { "\n\nerror('<b>\"x\"')", 'a.lua:3: <b>"x"' },
    { "render { widht = 8 }", "a.lua:1: render: unknown field 'widht'" },
    { "local x = 1", "made no picture" },
    { "os.exit(3)", "exited with status 3" },
    { "os.execute('kill -KILL $PPID')", "ended by a signal" },
  } do
    t.write("a.lua", case[1])
    t.equal(preview:fails(case[2]).picture.fresh, false)
    t.near(preview:pixel(), 1)
  end
  preview:set("pass=albedo")
  preview:wait(function(state) return state.picture.pass == "albedo" end)
  preview:set("pass=picture")
  t.write("a.lua", "while true do " .. plain(2) .. "end")
  preview:fails("a second frame would overwrite 'a.png'")
  t.write("a.lua", "animate { frames = 99, width = 8, scene = function(_, n) assert(n < 50, 'late') return {} end }")
  t.equal(preview:fails("a.lua:1: late").frames, 49)
  t.write("a.lua", plain(3) .. "os.exit(true)")
  preview:shows(3)
end)

-- All at once, because each takes over a second to be noticed. They nap, to leave the processor to other tests.
t.test("a script that is stuck says where, and a save recovers", function()
  local nap = "for _ = 1, 1e5 do end os.execute('sleep 0.05')"
  t.write("a.lua", "\ncoroutine.wrap(function() while true do pcall(function() " .. nap .. " end) end end)()")
  t.write("b.lua", "os.execute('sleep 600')")
  t.write("c.lua", "while true do render { width = 8, samples = 1, output = '####.png' } end")
  local a <close> = start("a.lua")
  local b <close> = start("b.lua")
  local c <close> = start("c.lua")
  a:fails("a.lua:2: still running")
  b:fails("still running")
  c:fails("still running")
  for name, preview in pairs { ["a.lua"] = a, ["b.lua"] = b, ["c.lua"] = c } do
    t.write(name, plain(1))
    preview:shows(1)
  end
end)

t.test("a script that fills the memory is stopped", function()
  t.write("a.lua", "local all = {}\nfor i = 1, 1000 do all[i] = image(256, 256) end os.execute('sleep 600')")
  local preview <close> = start("a.lua", "ulimit -m 102400")
  preview:fails("stopped at 100 MB")
end)

t.test("endless printing blocks nothing, though nobody reads the server's messages", function()
  t.write("a.lua", "while true do print(('x'):rep(99)) end")
  local preview <close> = start("a.lua 2>&9", "mkfifo unread; exec 9<>unread")
  local first = preview:wait(function(state) return #state.log > 4000 end)
  preview:wait(function(state) return state.version > first.version + 2 end)
  t.write("a.lua", "print('mended') " .. plain(1))
  t.equal(preview:shows(1).log, "mended\n")
end)

t.finish()
