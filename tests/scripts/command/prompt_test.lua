-- rtlua -i, on a pipe and on a terminal.
local t = require "harness"

local ENDLESS = "render { samples = 1e9, width = 64, output = 'long.png' }"

-- Returns the run, without its prompts.
local function piped(lines, words)
  t.write("typed", table.concat(lines, "\n"))
  local run = t.rtlua("-i " .. (words or "") .. " < typed")
  t.equal(run.status, 0)
  run.out = run.out:gsub(">>? ", "")
  return run
end

-- Each step is text to type, or {condition} to wait for, or {condition, shell code} to run then.
local function session(command, steps)
  local code = { "mkfifo keys; " .. command .. " < keys > screen 2>&1 & job=$!; exec 3> keys" }
  for _, step in ipairs(steps) do
    code[#code + 1] = type(step) == "string" and ("printf %%s %s >&3"):format(t.quote(step))
      or t.wait_until(step[1]) .. "; " .. (step[2] or ":")
  end
  return t.shell(table.concat(code, "\n") .. "\nexec 3>&-; wait $job").status, t.read("screen")
end

local function shows(text) return "grep -q " .. t.quote(text) .. " screen" end
local function prompt(count) return { ("[ $(grep -c '^>' screen) -ge %d ]"):format(count) } end

t.test("expressions print their values, and statements can span lines", function()
  local run = piped { "1 + 1, nil", "x = vec3(1,", "2, 3)", "", "x *", "2", "for i = 1, 2 do -- twice", "print(i)",
    "end", "tostring(1);", "#[[a", "b]]" }
  t.equal(run.out, "2\tnil\nvec3(2, 4, 6)\n1\n2\n3\n\n")
  t.equal(run.err, "")
  t.equal(t.shell([[printf 'do\nend\n' | "$RTLUA" -i]]).out, "> >> > \n")
end)

t.test("an error does not end it", function()
  local run = piped { "x = 5", "x = = 1", "sphere(true)", "error({})", "error('near <eof>')", "x", "if x then" }
  t.equal(run.out, "5\n\n")
  for _, message in ipairs { "stdin:1: unexpected symbol", "stdin:1: sphere: 'center'", "a table", "'end' expected" } do
    t.contains(run.err, message)
  end
end)

t.test("a pasted character is named, as in a script", function()
  for line, advice in pairs {
    ["print(“a”)"] = "a curly quote", ['x = "a”'] = "a curly quote", ["1 − 2"] = "dash or minus",
    ["local\u{A0}x"] = "no-break", ["for i = 1, 2 do\nx = 1 – i"] = "dash or minus",
  } do
    local run = piped { line, "6 * 7" }
    t.contains(run.err, advice)
    t.equal(run.out, "42\n\n")
  end
  t.equal(piped { "#[[“", "]]", '#"a\\', 'b"' }.out, "4\n3\n\n")
end)

t.test("it follows -e and the script, unless they fail", function()
  t.write("scene.lua", "b = a + 1 render { width = 8, samples = 1 }")
  local run = piped({ "b, arg[1]", "render { width = 4, samples = 1 }" }, "-e a=1 scene.lua word")
  t.equal(run.out, "2\tword\nimage\n\n")
  t.equal(image.load(t.folder .. "/scene.png").width, 4)
  t.fails("-i -e 'error(\"no\")' < typed", "no")
  t.equal(t.shell([[echo 'os.exit(3)' | "$RTLUA" -i]]).status, 3)
  t.equal(t.rtlua("-i --preview scene.lua").status, 2)
end)

t.test("each statement is a run of its own", function()
  local run = piped({ "x = 1", "render { width = 8 }", "render { width = 4 }" }, "-q -s 1 -o out.png")
  t.equal(run.err, "")
  t.equal(image.load(t.folder .. "/out.png").width, 4)
  run = piped({ "turntable { sphere(vec3.zero, 1), frames = 2, width = 16 }", "io.type(io.open('image.mp4'))",
    "for i = 1, 2 do render { width = 16, output = 'cut.mp4' } assert(i < 2) end", "x = 1" }, "-s 1")
  t.equal(run.out, "file\n\n")
  t.equal(t.read("cut.mp4"), nil)
end)

t.test("Ctrl-C stops a statement or a render, and keeps the variables", function()
  local function cancel(condition) return { condition, "kill -INT $job" } end
  local status, screen = session('"$RTLUA" -i --checkpoint 0.01', {
    "kept = 6 * 7\nprint('loop') while true do pcall(function() while true do end end) end\n", cancel(shows("loop")),
    "coroutine.wrap(function() print('inside') while true do end end)()\n", cancel(shows("inside")),
    ENDLESS .. "\n", cancel("test -e long.png.checkpoint"),
    "render { width = 8, samples = 1 };\n'kept ' .. kept\n",
  })
  t.equal(status, 0)
  t.equal(select(2, screen:gsub("interrupted\n", "")), 3)
  t.contains(screen, "kept 42")
  t.equal(t.files(), "image.png keys long.png.checkpoint long.png.partial.png screen")
end)

t.test("SIGTERM still ends it", function()
  t.equal(session('"$RTLUA" -i', { "print('loop') while true do end\n", { shows("loop"), "kill $job" } }), 130)
end)

t.test("a terminal has editing, history, completion, Ctrl-C and Ctrl-D", function()
  local status, screen = session([[TERM=xterm script -qefc 'exec "$RTLUA" -i' /dev/null]], {
    prompt(1), "n = 40\r", prompt(2), " = n + 1\1n\r", prompt(3), "\27[A\r",
    prompt(4), "ball = sphe\t(vec3.backw\t, 1)\r", prompt(5), "ball:bounding_s\t()\r",
    prompt(6), "print('lo' .. 'op') while true do end\r", { shows("loop") }, "\3",
    prompt(7), "if n then\r", prompt(8), "\3", prompt(9), "'n is ' .. n, #'é'\r",
    prompt(10), "material.l\t", { shows("lambertian") }, "\21\4", { "! kill -0 $job" },
  })
  t.equal(status, 0)
  for _, text in ipairs { "vec3(0, 0, 1)\t1.0", "interrupted", "n is 42\t2", "lambertian  light" } do
    t.contains(screen, text)
  end
end)

-- `script` gives the shell a terminal and a process group of its own, which rtlua shares.
t.test("a signal at a terminal reaches no other process, and leaves the terminal as it was", function()
  t.write("outer", [[
    trap 'echo "the shell got a signal"' INT TERM HUP CONT WINCH
    before=$(stty -g)
    sh -c 'echo $$ > id; exec "$RTLUA" -i'
    echo "status $?"
    [ "$(stty -g)" = "$before" ] && echo "as it was"]])
  for _, last in ipairs { "TERM", "HUP" } do
    local _, screen = session("TERM=xterm script -qefc 'exec sh outer' /dev/null", {
      prompt(1), "dropped", { shows("dropped"), "kill -INT $(cat id)" },
      prompt(2), "6 * 11", { shows("11"), "kill -WINCH $(cat id); kill -CONT $(cat id)" }, "1\r",
      prompt(3), { ":", ("kill -%s $(cat id)"):format(last) }, { "! kill -0 $job" },
    })
    for _, text in ipairs { "666", "status 130", "as it was" } do t.contains(screen, text) end
    assert(not screen:find("got a signal"), screen)
    t.shell("rm keys screen")
  end
end)

t.finish()
