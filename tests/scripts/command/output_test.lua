local t = require "harness"

-- So long that a test would hang if it were traced.
local ENDLESS = "-e 'render { samples = 1e9 }' "

t.test("PPM is text, from the top down", function()
  local picture = image(1, 2)
  picture:set(1, 1, color(0.18, 2, 0))
  picture:set(1, 2, color("#123456"))
  picture:save(t.folder .. "/a.ppm")
  t.equal(t.read("a.ppm"), "P3\n1 2\n255\n118 255 0\n18 52 86\n")
  picture:save(t.folder .. "/a.ppm", { gamma = 2, exposure = -3 })
  t.contains(t.read("a.ppm"), "\n38 128 0\n")
end)

t.test("PFM is linear, from the bottom up", function()
  local picture = image(1, 2)
  picture:set(1, 1, color(0.25, 2, 100))
  picture:save(t.folder .. "/a.pfm", { exposure = 2 })
  t.equal(t.read("a.pfm"), "PF\n1 2\n-1.0\n" .. string.pack("<ffffff", 0, 0, 0, 0.25, 2, 100))
end)

t.test("text stays out of an image on standard output", function()
  local script = "print 'before' io.write 'and\\n' render { width = 1, background = 1, output = %s } print 'after'"
  t.write("option.lua", script:format("nil"))
  t.write("field.lua", script:format("'-'"))
  for _, words in ipairs { "-o - option.lua", "field.lua" } do
    local run = t.succeeds("-q " .. words)
    t.equal(run.out, "P3\n1 1\n255\n255 255 255\n")
    t.equal(run.err, "before\nand\nafter\n")
  end
end)

t.test("so does much text, flushed text, a child's text, and text around a step", function()
  local before = [[
    print(("x"):rep(200000)) io.flush() os.execute("echo child")
    render { width = 1, output = false } print "after the step"
  ]]
  t.write("field.lua", before .. "render { width = 1, background = 1, output = '-' }")
  t.write("argument.lua", before .. "render { width = 1, background = 1, output = arg[1] }")
  t.write("saved.lua", before .. "render { width = 1, background = 1, output = false }:save('-')")
  t.write("module.lua", "require 'field'")
  for _, words in ipairs { "field.lua", "- < field.lua", "argument.lua -", "saved.lua", "module.lua" } do
    local run = t.succeeds("-q " .. words)
    t.equal(run.out, "P3\n1 1\n255\n255 255 255\n")
    t.equal(run.err, ("x"):rep(200000) .. "\nchild\nafter the step\n")
  end
end)

t.test("an image is refused, before tracing, where text has gone first", function()
  t.write("s.lua", "print 'text' render { samples = 1e9, output = string.char(45) }")
  t.equal(t.fails("s.lua", "give the option -o -").out, "text\n")
end)

t.test("text that was held for an image that never came goes to standard output", function()
  t.write("s.lua", "print '-' io.open('ready', 'w'):close() load(arg[1])()")
  for _, ending in ipairs { "", "error()", "os.exit(3)", "render { width = 1 }" } do
    t.equal(t.rtlua("s.lua " .. t.quote(ending)).out, "-\n")
  end
  t.shell("rm ready")
  t.equal(t.interrupt("s.lua 'while true do end'", "[ -e ready ]", "INT").out, "-\n")
end)

t.test("text goes out as it is printed, and in order with the messages", function()
  t.write("slow.lua", "print 'first' io.write 'second\\n' io.open('ready', 'w'):close() while true do end")
  t.equal(t.interrupt("slow.lua", "[ -e ready ]", "KILL").out, "first\nsecond\n")
  t.write("s.lua", "print '-' io.stderr:write '2\\n' io.write '3 ' image(1, 1):save('a.png') io.write '4 ' error '5'")
  t.equal(t.rtlua("s.lua 2>&1").out, "-\n2\n3 wrote a.png (1x1)\n4 rtlua: s.lua:1: 5\n")
end)

t.test("an output that cannot be written is reported before tracing", function()
  t.shell("touch file; mkdir folder.png; mkfifo pipe.png")
  for words, message in pairs {
    ["-o file/a.png"] = "cannot write 'file/a.png': Not a directory",
    ["-o folder.png"] = "it is a folder",
    ["-o pipe.png"] = "not a regular file",
    ["-o a.tiff"] = "must end in",
    ["--stats file/stats.json"] = "cannot write 'file/stats.json'",
  } do
    local run = t.rtlua(ENDLESS .. words)
    t.equal(run.status, 1)
    t.contains(run.err, message)
  end
  t.equal(t.files(), "file pipe.png")
end)

t.test("a write that fails halfway leaves the old file, and nothing else", function()
  for _, name in ipairs { "a.png", "a.jpg", "a.ppm", "a.pfm" } do
    t.write(name, "old")
    local run = t.shell([[ulimit -f 1; "$RTLUA" -s 1 -e 'render { world = sphere({0, 0, -2}, 1) }' -o ]] .. name)
    t.equal(run.status, 1)
    t.contains(run.err, "cannot write '" .. name .. "': File too large")
    t.equal(t.read(name), "old")
  end
  t.equal(t.files(), "a.jpg a.pfm a.png a.ppm")
  t.equal(t.rtlua("-e 'render { width = 8 }' -o - > /dev/full").status, 1)
end)

t.test("writing again keeps a link a link, and a private file private", function()
  t.shell("touch real.ppm; chmod 600 real.ppm; ln -s real.ppm link.ppm")
  t.succeeds("-e 'render { width = 8 }' -o link.ppm")
  t.contains(t.read("real.ppm"), "P3")
  t.equal(t.shell("stat -c %a real.ppm; readlink link.ppm").out, "600\nreal.ppm\n")
end)

t.finish()
