-- Scripts, paths, colours and models as people save, paste and type them.
local files = require "model_files"
local t = require "harness"

local CLEAN = '-- café\nlocal a = 1 -- one\nlocal text = [[x\ny]]\nprint(a - 2, "ok", #text)\n'

-- Each way to run the file s.lua, and the name that messages then give it.
local WAYS = {
  ["s.lua"] = "s.lua",
  ["- < s.lua"] = "stdin",
  [ [[-e 'require "s"']] ] = "s.lua",
  [ [[-e 'dofile "s.lua"']] ] = "s.lua",
  [ [[-e 'assert(loadfile "s.lua")()']] ] = "s.lua",
}

local function with(old, new) return (CLEAN:gsub(old:gsub("%p", "%%%0"), { [old] = new })) end

t.test("a script runs the same however it was saved, and keeps its line numbers", function()
  for _, saved in ipairs {
    CLEAN,
    "\u{FEFF}" .. with("\n", "\r\n"),
    with("\n", "\r"),
    "\u{FEFF}#!/usr/bin/env rtlua" .. with("\n", "\r\n"),
    "#!/usr/bin/env rtlua" .. with("\n", "\r"),
    with("é", "\xE9"),
    CLEAN:sub(1, -2),
    CLEAN .. "\26",
    with("one", ("long"):rep(5000)),
  } do
    t.write("s.lua", saved)
    local printed
    local function keep(...) printed = debug.getinfo(2, "l").currentline .. ": " .. table.concat({ ... }, " ") end
    assert(loadfile(t.folder .. "/s.lua", "t", { print = keep }))()
    t.equal(printed, "5: -1 ok 3")
  end
  t.write("s.lua", "#!/usr/bin/env rtlua" .. with("\n", "\r"))
  for words in pairs(WAYS) do t.equal(t.succeeds(words).out, "-1\tok\t3\n") end
end)

local function utf16(order) return (with("é", "e"):gsub(".", order == "<" and "%0\0" or "\0%0")) end

t.test("what is not Lua is named, with its line", function()
  for _, case in ipairs {
    { "\xFF\xFE" .. utf16("<"), 1, "UTF-16" },
    { "\xFE\xFF" .. utf16(">"), 1, "UTF-16" },
    { utf16("<"), 1, "UTF-16" },
    { "version https://git-lfs.github.com/spec/v1\n", 1, "git lfs pull" },
    { "```lua\n" .. CLEAN .. "```", 1, "Markdown" },
    { CLEAN .. "\0\0\0", 6, "a NUL byte" },
    { CLEAN .. "\0", 6, "a NUL byte" },
    { with('"ok"', "“ok”"), 5, "a curly quote" },
    { with('"ok"', '"ok”'), 5, "a curly quote" },
    { with('"ok"', "\x93ok\x94"), 5, "only in strings and comments" },
    { with("local a", "local größe"), 2, "only in strings and comments" },
    { with("local a", "local\u{A0}a"), 2, "no-break" },
    { with("a - 2", '"“", a \u{2212} 2'), 5, "dash or minus" },
    { with("-- one", "\u{2013} one"), 2, "dash or minus" },
    { with("print", "pr\u{200B}int"), 5, "invisible" },
    { CLEAN .. "\u{FEFF}", 6, "invisible" },
    { with('"ok"', [["textures\wood.png"]]), 5, "write a path with /" },
    { with('"ok"', [["textures\xmas.png"]]), 5, "write a path with /" },
  } do
    t.write("s.lua", case[1])
    local _, problem = loadfile(t.folder .. "/s.lua")
    t.contains(problem, ("s.lua:%d: "):format(case[2]))
    t.contains(problem, case[3])
  end
  t.write("s.lua", with('"ok"', "“ok”"))
  for words, name in pairs(WAYS) do t.contains(t.fails(words, "a curly quote").err, name .. ":5: ") end
  t.fails("-e 'print(“ok”)'", "a curly quote")
end)

t.test("an ordinary mistake gets Lua's own message", function()
  for _, code in ipairs { 'x = = "“"', "if x then -- é", "goto there -- é", 'x = "é', "x = 1 'é'", "(" } do
    t.write("s.lua", code)
    t.equal(select(2, loadfile(t.folder .. "/s.lua")), select(2, load(code, "@" .. t.folder .. "/s.lua")))
  end
end)

t.test("dofile and loadfile keep Lua's rules", function()
  local path = t.folder .. "/s.lua"
  t.write("s.lua", "return x, coroutine and coroutine.yield(1)")
  t.equal(loadfile(path, "t", { x = 7 })(), 7)
  local resume = coroutine.wrap(dofile)
  t.equal(resume(path), 1)
  t.equal(select("#", resume(2, 3)), 2)
  t.contains(select(2, loadfile(path, "b")), "attempt to load a text chunk")
  t.write("s.lua", string.dump(function() return 5 end))
  t.equal(dofile(path), 5)
  t.fails("s.lua", "attempt to load a binary chunk")
  t.contains(select(2, loadfile(t.folder)), "Is a directory")
  t.raises("cannot open " .. path .. "x: No such file", dofile, path .. "x")
end)

t.test("an extension that an editor added, or that was left off, is pointed out", function()
  t.write("a.lua.txt", CLEAN)
  t.write("b.lua", CLEAN)
  t.fails("a.lua", "did you mean 'a.lua.txt'?")
  t.fails([[-e 'require "a"']], "did you mean 'a.lua.txt'?")
  t.fails("b", "did you mean 'b.lua'?")
end)

t.test("a path may be spelled as on Windows, on macOS or in a shell", function()
  local function width(path)
    t.write("my [1]/s.lua", ("print(image.load(%q).width)"):format(path))
    local run = t.shell([[HOME="$PWD/my [1]" "$RTLUA" 'my [1]/s.lua']])
    return tonumber(run.out) or run.err
  end
  t.write("my [1]/Bäume/Oak [2]*.ppm", "P2 2 1 1 0 0")
  for _, path in ipairs { "Bäume/Oak [2]*.ppm", "bäume/OAK [2]*.PPM", [[.\Bäume\Oak [2]*.ppm]],
    [[MY [1]\Bäume\Oak [2]*.ppm]], "~/Bäume/Oak [2]*.ppm" } do
    t.equal(width(path), 2)
  end
  t.contains(width("Bäume/*"), "cannot read 'Bäume/*': No such file")
  t.contains(width("Bäume\tiles.ppm"), "write a path with /")
  t.write("wood.ppm", "P2 3 1 1 0 0 0")
  t.write("WOOD.ppm", "P2 4 1 1 0 0 0 0")
  t.equal(width("wood.ppm"), 3)
  t.contains(width("Wood.ppm"), "s.lua:1: 'Wood.ppm' could be 'WOOD.ppm' or 'wood.ppm'")
  t.equal(io.open(t.folder .. "/my [1]/S.lua"), nil)
end)

t.test("~/ is the home folder for writing too", function()
  t.write("~/a.ppm", "P2 9 1 1 0 0 0 0 0 0 0 0 0")
  t.write("s.lua", [[
    render { width = 2, output = "~/a.ppm" }:save("~/b.png")
    render { width = 2, output = { "~/c.png", "~/new/d.png" } }
    json.save("~/e.json", 1)
    print(image.load("~/a.ppm").width)]])
  local run = t.shell([[export HOME="$PWD/home"; "$RTLUA" s.lua
    "$RTLUA" -e 'render { width = 2 }' -o=~/f.png --stats=~/g.json
    "$RTLUA" -e 'render { width = 2 }' --output=~/h.png]])
  t.equal(run.out, "2\n")
  local written = ("a.ppm b.png c.png e.json f.png g.json h.png new/d.png"):gsub("%S+", "home/%0")
  t.equal(t.files(), written .. " s.lua ~/a.ppm")
end)

t.test("an option with a pasted dash is refused, unless it is meant for the script", function()
  t.write("s.lua", "print(...)")
  for word, meant in pairs {
    ["—width"] = "--width", ["–width=5"] = "--width=5", ["––resume"] = "--resume", ["-–seed"] = "--seed",
    ["–o"] = "-o", ["−q"] = "-q",
  } do
    local run = t.rtlua("s.lua " .. word .. " 5")
    t.equal(run.status, 2)
    t.contains(run.err, ("'%s' has a typographic dash: type %s\n"):format(word, meant))
  end
  t.equal(t.succeeds("s.lua — —wide width --stats —seed -- —width").out, "—\t—wide\twidth\t—width\n")
end)

t.test("a colour may be as short as in CSS, and have spaces around it", function()
  t.equal(color "#F80", color "#ff8800")
  t.equal(color " #ff8800\r\n", color "#ff8800")
  for _, text in ipairs { "ff8800", "#ff88", "#ff8800ff", "#ff8 800", "#", "#f80\0" } do
    t.raises('must look like "#87ceeb"', color, text)
  end
end)

local TRIANGLE = "mtllib a.mtl\nusemtl m\nv -9.5 -9.5 -1\nv 9.5 -9.5 -1\nv 0 9.5 -1\nf 1 2 3\n"
local SHOW_ALBEDO = [[
  local picture = render { world = model "a.obj", width = 4, samples = 1, passes = { "albedo" }, output = false }
  print(("%.0f %.0f %.0f"):format((picture:pass("albedo"):get(2, 1) * 100):unpack()))]]

-- Runs a script whose C library writes and reads a half as 0,5, and sorts b before a.
local function with_decimal_comma(code, options)
  t.write("characters", "<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n")
  t.write("numbers", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    .. "LC_COLLATE\norder_start forward\n<U0062>\n<U0061>\nUNDEFINED\norder_end\nEND LC_COLLATE\n")
  t.write("s.lua", [[assert(os.setlocale("comma", "numeric") and tostring(0.5) == "0,5")
    assert(os.setlocale("comma", "collate") and "b" < "a") ]] .. code)
  -- Under LOCPATH the C library loses a block when p11-kit, which the preview's server links, starts.
  t.write("known", "leak:argz_add_sep\n")
  local run = t.shell([[localedef --quiet -c -f ./characters -i ./numbers ./comma
    LSAN_OPTIONS=suppressions=known:print_suppressions=0 LOCPATH="$PWD" "$RTLUA" -q s.lua ]] .. (options or ""))
  assert(run.status == 0, run.err)
  return run.out
end

t.test("numbers in files have a point in any locale", function()
  t.write("a.hdr", "#?RADIANCE\nEXPOSURE=2.5\n\n-Y 1 +X 1\n\160\160\160\131")
  t.equal(with_decimal_comma('print(image.load("a.hdr"):get(1, 1).r)'), "2,0\n")
  t.write("a.obj", TRIANGLE)
  t.write("a.mtl", "newmtl m\nKd 0.75 0.5 0.25\nKs 0\n")
  t.equal(with_decimal_comma(SHOW_ALBEDO), "75 50 25\n")
end)

t.test("so have those that are written for other programs", function()
  with_decimal_comma('json.save("a.json", { a = 0.5, b = { -1.5e-20, 0.1 + 0.2 } })')
  t.equal(t.read("a.json"), '{\n  "a": 0.5,\n  "b": [-1.5e-20, 0.30000000000000004]\n}\n')
  local video = 'render { width = 2, samples = 1, fps = 29.97, output = { "a.mp4", "a.gif", "a##.pfm" } }'
  local stats = with_decimal_comma(video .. " print(0.5)", "--stats -")
  assert(stats:find('^{"script_s": %d+%.%d+, "build_s": %d+%.%d+, "trace_s": %d+%.%d+, .*}\n0,5\n$'), stats)
  t.equal(t.shell("ffprobe -v error -show_entries stream=r_frame_rate -of csv=p=0 a.mp4").out, "2997/100\n")
  t.contains(t.read("a01.pfm"), "\n-1.0")
end)

t.test("a model may have decimal commas", function()
  local vertices, faces = { { -0.5, 0, 0 }, { 1.25, 0, 0 }, { 0, 2.5, 0 } }, { { 1, 2, 3 } }
  for name, text in pairs { ["b.obj"] = files.obj(vertices, faces), ["b.ply"] = files.ply(nil, vertices, faces) } do
    t.write(name, (text:gsub("%.([25])", ",%1")))
    t.contains(t.read(name), "1,25")
    local low, high = model(t.folder .. "/" .. name):bounds()
    t.near(low, { -0.5, 0, 0 })
    t.near(high, { 1.25, 2.5, 0 })
  end
  t.write("s.lua", SHOW_ALBEDO)
  t.write("a.obj", TRIANGLE)
  t.write("a.mtl", "newmtl m\nKd 1 0,5 2,5e-1# orange\nKs 0\n")
  local run = t.succeeds("-q s.lua")
  t.equal(run.out .. run.err, "100 50 25\n")
  for _, numbers in ipairs { "1,0,0", "1, 0, 0", "0.5, 0.5, 0" } do
    t.write("a.mtl", "newmtl m\nKd " .. numbers)
    t.contains(t.succeeds("-q s.lua").err, ("the material 'm' has '%s' for Kd"):format(numbers))
  end
end)

t.test("what was saved in place of a model is named", function()
  local pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
  local function refused(name, bytes, cause)
    t.write(name, bytes)
    t.raises(cause, model, t.folder .. "/" .. name)
  end
  for _, extension in ipairs { "obj", "ply", "stl", "glb", "fbx" } do
    refused("a." .. extension, pointer, "it is a Git LFS pointer")
    refused("a." .. extension, "\n\n<!doctype html>\n<html>", "it is a web page")
    refused("a." .. extension, "PK\3\4\20\0" .. ("x"):rep(99), "it is a ZIP archive")
  end
  refused("a.3mf", "PK\3\4\20\0" .. ("x"):rep(99), "it is damaged")
  refused("a.blend", "BLENDER-v304", "export a GLB")
  refused("a.step", "ISO-10303-21;\nHEADER;\n", "a STEP file")
  refused("a.mtl", "newmtl m\n", "give the OBJ")
  refused("a.obj", "v\u{A0}0 0 0\n", "line 1 is damaged or cut short: it has a no-break space")
  t.write("a.mtl", pointer)
  refused("a.obj", TRIANGLE, "a.mtl' is a Git LFS pointer")
  t.write("a.bin", pointer)
  refused("a.gltf", files.gltf { uri = "a.bin" }, "a.bin' is a Git LFS pointer")
end)

t.finish()
