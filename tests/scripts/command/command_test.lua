local t = require "harness"

local SCENE = "render { world = sphere({ 0, 0, -2 }, 1), width = 40, height = 20, samples = 4 }"

local function size_of(name) return t.read(name):match("^P[3F]\n(%d+ %d+)\n") end

t.test("the output is named after the script, in the working directory", function()
  t.write("scenes/my scene.v2.lua", SCENE)
  local run = t.succeeds("'scenes/my scene.v2.lua'")
  t.equal(t.files(), "my scene.v2.png scenes/my scene.v2.lua")
  assert(t.said(run):find("^wrote my scene%.v2%.png %(40x20, 4 samples%) in [%d.]+ s\n$"), run.err)
  t.equal(run.out, "")
  t.equal(t.succeeds("-q 'scenes/my scene.v2.lua'").err, "")
end)

t.test("options override the script, wherever they stand", function()
  t.write("s.lua", SCENE)
  t.succeeds("--width 10 s.lua -o new/folder/a.ppm")
  t.equal(size_of("new/folder/a.ppm"), "10 5")
  t.succeeds("s.lua --height=7 --output b.pfm")
  t.equal(size_of("b.pfm"), "14 7")
  t.succeeds("s.lua --height 3 --width 5 -s 9 -o c.ppm --stats stats.json")
  t.equal(size_of("c.ppm"), "5 3")
  local line = '^{"script_s": [%d.]+, "build_s": [%d.]+, "trace_s": [%d.]+, "paths": (%d+), "rays": (%d+), '
    .. '"passes_s": [%d.]+, "denoise_s": 0.000000, "write_s": [%d.]+}\n$'
  local paths, rays = t.read("stats.json"):match(line)
  t.equal(tonumber(paths), 5 * 3 * 9)
  assert(tonumber(rays) > tonumber(paths) and tonumber(rays) < 2 * tonumber(paths))
end)

t.test("--stats counts passes, and writing only for a picture that is written", function()
  t.write("s.lua", [[
    render { world = sphere({ 0, 0, -2 }, 1), width = 32, samples = 1, output = false }
    render { world = sphere({ 0, 0, -2 }, 1), width = 32, samples = 1, passes = { "normal" } }]])
  local stats = t.succeeds("s.lua --stats -").out:gmatch('"passes_s": ([%d.]+), .-"write_s": ([%d.]+)')
  t.equal(select(2, stats()), "0.000000")
  local passes, writing = stats()
  assert(tonumber(passes) > 0 and tonumber(writing) > 0)
end)

t.test("the seed changes the bytes, and the threads do not", function()
  t.write("s.lua", SCENE)
  local one = t.succeeds("s.lua -o - -j 1").out
  t.equal(t.succeeds("s.lua -o - -j 2").out, one)
  t.equal(t.succeeds("s.lua -o - --threads 7").out, one)
  assert(t.succeeds("s.lua -o - --seed 1").out ~= one)
end)

t.test("of the options, only the samples touch a step", function()
  t.write("s.lua", "print(render { width = 8, height = 2, output = false }.width) render { output = 'x.ppm' }")
  t.equal(t.succeeds("s.lua --width 16 -s 3 -o a.ppm --stats stats.json").out, "8\n")
  t.contains(t.read("stats.json"), '"paths": 48,')
  t.equal(t.files(), "a.ppm s.lua stats.json")
end)

t.test("the other words are the script's", function()
  t.write("s.lua", "print(arg[0], #arg, ...)")
  t.equal(t.succeeds("s.lua one -q two -- -3 --width").out, "s.lua\t4\tone\ttwo\t-3\t--width\n")
  t.equal(t.succeeds("-e 'print(...)' -- a").out, "a\n")
  t.equal(t.succeeds("-e 'print(1)' - x < s.lua").out, "1\n-\t1\tx\n")
end)

t.test("usage errors have status 2", function()
  for words, message in pairs {
    [""] = "no script", ["--bogus s.lua"] = "'--bogus'", ["-qz s.lua"] = "'-z'", ["s.lua -o"] = "-o needs a value",
    ["-s 0 s.lua"] = "--samples needs", ["--width 1x s.lua"] = "'1x'", ["--seed x s.lua"] = "--seed needs",
    ["--quiet=1 s.lua"] = "--quiet takes no value", ["s.lua --resume=yes"] = "--resume takes no value",
    ["--s 4 s.lua"] = "'--s' is ambiguous: it could be --samples, --seed, --stats, --shard",
    ["--quiet -zq s.lua"] = "unknown option '-z'", ["--checkpoint 0 s.lua"] = "--checkpoint needs",
    ["--frames 0-3 s.lua"] = "--frames needs", ["--frames 5-4 s.lua"] = "'5-4'", ["--every 0 s.lua"] = "--every needs",
    ["--shard 0/3 s.lua"] = "--shard needs", ["--shard 4/3 s.lua"] = "'4/3'", ["--shard 2 s.lua"] = "'2'",
  } do
    local run = t.rtlua(words)
    t.equal(run.status, 2)
    t.contains(run.err, message)
  end
  t.equal(t.rtlua("missing.lua").status, 1)
  t.contains(t.succeeds("-h").out, "--samples")
end)

t.test("--stats prints for -, and never overwrites a script", function()
  t.write("s.lua", SCENE)
  t.write("bare", SCENE)
  for _, words in ipairs { "--stats s.lua", "--stats s.lua bare", "--stats ./bare bare" } do
    local run = t.rtlua(words)
    t.equal(run.status, 2)
    t.contains(run.err, "would overwrite the script")
  end
  t.equal(t.read("s.lua") .. t.read("bare"), SCENE .. SCENE)
  t.contains(t.succeeds("s.lua --stats -").out, '"paths": 3200,')
  t.equal(t.files(), "bare s.lua s.png")
  local both = t.succeeds("s.lua --stats - -o -")
  t.equal(both.out, t.succeeds("s.lua -o -").out)
  t.contains(both.err, '"paths": 3200,')
end)

t.test("either side may be the one that an aspect ratio rounds", function()
  for _, size in ipairs { { 333, 1000, 1 / 3 }, { 1000, 333, 3 } } do
    local picture = render { width = size[1], height = size[2], aspect_ratio = size[3], samples = 1, output = false }
    t.equal(picture.width * picture.height, 333000)
  end
  t.raises("disagrees", render, { width = 335, height = 1000, aspect_ratio = 1 / 3, output = false })
end)

t.test("-o says why it was not used", function()
  t.fails("-e 'image(1, 1):save(\"a.png\")' -o -", "this script writes only with :save()")
  t.fails("-e '' -o b.png", "the script rendered no frame")
end)

t.test("RTLUA_ISA chooses the instruction set", function()
  t.contains(t.shell('RTLUA_ISA=baseline "$RTLUA" --version').out, "(baseline)")
  local run = t.shell('RTLUA_ISA=mmx "$RTLUA" -e ""')
  t.equal(run.status, 1)
  t.contains(run.err, "RTLUA_ISA is 'mmx'")
end)

t.test("modules and files are found in the working directory, then beside the script", function()
  t.write("a;b?/s.lua", "print((require 'one'), (require 'lib.two'), dofile 'one.lua', io.open('data'):read())")
  t.write("a;b?/one.lua", "return 'beside'")
  t.write("a;b?/lib/two.lua", "return 2")
  t.write("a;b?/data", "text")
  t.equal(t.succeeds("'a;b?/s.lua'").out, "beside\t2\tbeside\ttext\n")
  t.write("one.lua", "return 'here'")
  t.equal(t.succeeds("'a;b?/s.lua'").out, "here\t2\there\ttext\n")
end)

t.test("nothing that is meant for a closed stream gets into a file", function()
  t.write("s.lua", [[
    local file <close> = io.open("list.txt", "w")
    print "printed"
    render { width = 4, samples = 1 }
    file:write "mine"]])
  for _, closed in ipairs { ">&-", "2>&-", "<&- >&- 2>&-" } do
    t.equal(t.shell('"$RTLUA" s.lua ' .. closed).status, 0)
    t.equal(t.read("list.txt"), "mine")
  end
  t.fails("s.lua -o - >&-", "cannot write to standard output")
end)

t.finish()
