-- An output whose name rtlua made up destroys nothing that the run reads.
local t = require "harness"

local function paint(name, grey)
  local picture = image(2, 1)
  for x = 1, 2 do picture:set(x, 1, color(grey)) end
  picture:save(t.folder .. "/" .. name)
  return t.read(name)
end

local function grey_of(name) return image.load(t.folder .. "/" .. name):get(1, 1).x end

local WHITE = "render { width = 2, background = 1 } "
local CHAIR = "mtllib chair.mtl\nusemtl a\nv -9 -9 -2\nv 9 -9 -2\nv 0 9 -2\nvt 0 0\nf 1/1 2/1 3/1\n"

local function write_chair(texture)
  t.write("chair.obj", CHAIR)
  t.write("chair.mtl", "newmtl a\nmap_Kd " .. texture .. "\n")
end

t.test("the default output spares what is read, before or after, by any name, in each run", function()
  local texture = paint("earth.png", 0)
  t.shell("ln -s earth.png soft.png; ln earth.png hard.png")
  write_chair("EARTH.png")
  for _, read in ipairs {
    "texture.image('earth.png')", "sky.image('./earth.png')", "image.load('EARTH.PNG')", "image.load('soft.png')",
    "image.load('hard.png')", "io.open('earth.png')", "io.open('earth.png', 'r+')", "io.lines('earth.png')",
    "loadfile('earth.png')", "model('chair.obj')",
  } do
    for _, script in ipairs { read .. " " .. WHITE, WHITE .. read } do
      t.write("earth.lua", script)
      for _ = 1, 2 do
        t.contains(t.succeeds("-q earth.lua").err, "earth.png is not written, since the script reads")
        t.equal(t.read("earth.png"), texture)
        t.equal(grey_of("earth.render.png"), 1)
      end
      t.equal(t.shell("ls earth*.png; rm earth.render.png").out, "earth.png\nearth.render.png\n")
    end
  end
end)

t.test("it spares a model's texture where a material stands in for that, and a script of its name", function()
  local texture = paint("chair.png", 0)
  write_chair("chair.png")
  t.write("chair.lua", "model('chair.obj', material.normal()) " .. WHITE)
  t.contains(t.succeeds("chair.lua").err, "chair.render.png")
  t.equal(t.read("chair.png"), texture)
  t.write("odd.png", WHITE)
  t.succeeds("odd.png")
  t.equal(t.read("odd.png"), WHITE)
end)

t.test("it does not come to stand in front of an input, where the next run would read it instead", function()
  for texture, read in pairs {
    ["scenes/earth.png"] = "image.load('earth.png')", ["EARTH.PNG"] = "image.load('Earth.png')",
    ["Earth.png"] = "model('chair.obj')", ["textures/earth.png"] = "model('chair.obj')",
  } do
    paint(texture, 0)
    write_chair("earth.png")
    t.write("scenes/earth.lua", read .. " " .. WHITE)
    for _ = 1, 2 do t.contains(t.succeeds("scenes/earth.lua").err, "wrote earth.render.png") end
    t.equal(t.read("earth.png"), nil)
    t.shell("rm " .. texture)
  end
  t.write("s.lua", "if not io.open('s.png') then " .. WHITE .. " end")
  t.contains(t.succeeds("s.lua").err, "wrote s.png")
end)

t.test("its other name spares files too, and --resume keeps it", function()
  local first, second = paint("s.png", 0), paint("s.render.png", 0)
  t.write("s.lua", "image.load('s.png') " .. WHITE)
  t.succeeds("s.lua")
  t.contains(t.succeeds("s.lua --resume").err, "kept s.render2.png")
  t.equal(t.read("s.png") .. t.read("s.render.png"), first .. second)
end)

t.test("a file that is not read is replaced, but not by a script that fails first", function()
  local old = paint("s.png", 0)
  t.write("s.lua", WHITE .. "assert(arg[1])")
  t.contains(t.fails("s.lua", "assertion failed").err, "the output is s.render.png")
  t.equal(t.read("s.png"), old)
  t.succeeds("s.lua fine")
  t.equal(grey_of("s.png"), 1)
  t.equal(t.files(), "s.lua s.png")
end)

t.test("a script that goes on to work on its picture finds it in place", function()
  for _, work in ipairs {
    "os.execute('cp *.png copy')", "io.popen('cp s.png copy'):close()", "os.rename('s.png', 'copy')",
  } do
    paint("s.png", 0)
    t.write("s.lua", WHITE .. work)
    t.succeeds("s.lua")
    t.shell("mv copy copy.png")
    t.equal(grey_of("copy.png"), 1)
    t.shell("rm *.png")
  end
  t.write("s.lua", WHITE .. "image(1, 1):save('s.png')")
  for _ = 1, 2 do t.succeeds("s.lua") end
  t.equal(grey_of("s.png"), 0)
  t.equal(t.files(), "s.lua s.png")
end)

t.test("a script that reads its own picture back gets the new one in each run", function()
  t.write("s.lua", "render { width = 1, background = arg[1] + 0 } print(image.load('s.png'):get(1, 1).x)")
  for _, grey in ipairs { "1.0", "0.0", "1.0" } do t.equal(t.succeeds("s.lua " .. grey).out, grey .. "\n") end
  t.equal(t.files(), "s.lua s.png")
end)

t.test("a texture that rtlua baked is put back for a later read", function()
  if t.shell([[python3 -c "import os; os.setxattr('.', 'user.test', b'')"]]).status ~= 0 then
    return print("skipped: no extended attributes")
  end
  t.succeeds([[-e 'render { width = 2, background = 0 }' -o s.png]])
  write_chair("s.png")
  local baked = t.read("s.png")
  local ball = "sphere({ 0, 0, -9 }, 8, material.lambertian(texture.image 's.png'))"
  for _, world in ipairs { "model('chair.obj')", ball } do
    t.write("s.lua", WHITE .. ("local world = %s\n"):format(world)
      .. "local seen = render { world = world, width = 1, passes = 'albedo', output = false }\n"
      .. "print(seen:pass('albedo'):get(1, 1).x < 0.1)")
    t.equal(t.succeeds("s.lua").out, "true\n")
    t.equal(t.read("s.png"), baked)
    t.equal(grey_of("s.render.png"), 1)
  end
end)

t.test("passes, numbered frames, a helper's video and a partial picture spare inputs as well", function()
  local names = { "a.normal.exr", "a.id.png", "f02.pfm", "s.mp4", "a.png.partial.png", "s.frames/mp4-0001.png" }
  local reads = ""
  for _, name in ipairs(names) do
    t.write(name, "mine")
    reads = reads .. (" io.open(%q)"):format(name)
  end
  t.write("f01.pfm", "not read")
  local renders = [[
    render { width = 2, passes = { "normal", "id" }, output = "a.png" }
    for _ = 1, 2 do render { width = 2, background = 1, output = "f##.pfm" } end
    turntable { sphere(vec3(0), 1), frames = 2, width = 8, samples = 1 }]]
  for _, script in ipairs { reads .. renders, renders .. reads } do
    t.write("s.lua", "io.open('a.png.partial.png') " .. script)
    t.succeeds("s.lua")
    for _, name in ipairs(names) do t.equal(t.read(name), "mine") end
    t.equal(t.files(), ".f01.pfm.resume .f02.render.pfm.resume a.id.png a.id.render.png a.normal.exr "
      .. "a.normal.render.exr a.png a.png.partial.png f01.pfm f02.pfm f02.render.pfm "
      .. "s.frames/mp4-0001.png s.lua s.mp4 s.render.mp4")
    t.equal(grey_of("f01.pfm") + grey_of("f02.render.pfm"), 2)
  end
end)

t.test("an output that the user names is replaced, read or not", function()
  for _, words in ipairs { "s.lua s.png", "s.lua -o s.png" } do
    paint("s.png", 0)
    t.write("s.lua", "image.load('s.png') render { width = 1, background = 1, output = arg[1] }")
    t.succeeds(words)
    t.equal(grey_of("s.png"), 1)
  end
end)

t.test("--stats replaces only statistics, and says so before the script runs", function()
  t.write("s.lua", "io.open('ran', 'w'):close() " .. WHITE)
  for _, text in ipairs { paint("a.png", 0), '{"mine": 1}\n', '{"script_s": 1}\nand my notes\n' } do
    t.write("old", text)
    t.fails("--stats old s.lua", "--stats would overwrite 'old'")
    t.equal(t.read("old"), text)
    t.equal(t.read("ran"), nil)
  end
  t.write("old", "")
  for _ = 1, 2 do t.succeeds("--stats old s.lua") end
  t.equal(#t.traced { out = t.read("old") }, 1)
  t.write("log", "earlier\n")
  t.succeeds("--stats /dev/stdout s.lua >> log")
  t.contains(t.read("log"), 'earlier\n{"script_s"')
end)

t.finish()
