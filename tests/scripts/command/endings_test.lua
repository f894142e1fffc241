-- How a run ends under a limit, a signal or a standard output that takes nothing.
local t = require "harness"

local ENDLESS = "render { world = sphere({ 0, 0, -2 }, 1), width = 16, height = 8, samples = 1e9 }"
local STOPPED = "s.lua s.png.checkpoint s.png.partial.png"

t.test("each signal that ends a job leaves a checkpoint", function()
  t.write("s.lua", ENDLESS)
  for _, signal in ipairs { "XCPU", "USR1", "USR2", "ALRM", "VTALRM", "HUP" } do
    t.equal(t.interrupt("s.lua -j 1 --checkpoint 0.05", "[ -e s.png.checkpoint ]", signal).status, 130)
    t.equal(t.files(), STOPPED)
    t.shell("rm s.png.*")
  end
end)

t.test("so does a limit on processor time, even a hard one", function()
  t.write("s.lua", ENDLESS)
  t.equal(t.shell('ulimit -t 2; "$RTLUA" s.lua -j 1').status, 130)
  t.equal(t.files(), STOPPED)
  t.contains(t.shell('ulimit -S -t 1; "$RTLUA" s.lua -j 1 --resume').err, "s.png: going on from")
end)

t.test("a signal that came ignored stays so", function()
  t.write("s.lua", "os.execute('kill -USR1 $PPID') render { width = 8 }")
  t.equal(t.shell([[trap '' USR1; "$RTLUA" s.lua]]).status, 0)
end)

t.test("text or an image that standard output does not take is a failure", function()
  for _, words in ipairs {
    "--help", "--version", "-e 'print(1)'", "-e 'io.write(1)'", "-e 'print(1) os.exit(true)'",
    "-e 'io.write(1) os.exit(0, true)'", [[-e 'print "-"']], "-e 'render { width = 1 }' --stats -",
    "-e 'render { width = 1 }' -o -", [[-e 'image(1, 1):save "-"']], "-i < /dev/null",
  } do
    t.fails(words .. " > /dev/full", "cannot write")
  end
  t.equal(t.rtlua("-e 'print(1) os.exit(3)' > /dev/full").status, 3)
  t.succeeds("-e 'render { width = 1 }' > /dev/full")
end)

t.test("a closed pipe ends the run without a word, or fails it where the signal is ignored", function()
  local code = "until [ -e closed ]; do sleep 0.01; done; \"$RTLUA\" -e 'print(1)'; echo $? > status"
  for trap, status in pairs { [""] = "141\n", ["trap '' PIPE; "] = "1\n" } do
    local run = t.shell(("{ %s%s; } | { exec <&-; touch closed; }; rm closed"):format(trap, code))
    t.equal(t.read("status"), status)
    t.equal(run.err == "", trap == "")
  end
end)

t.finish()
