-- Whatever a binding is given, it answers with a result or an error.
local t = require "harness"

t.test("every binding takes random arguments, in coroutines and under an eager collector", function()
  local script = t.quote(t.root .. "/tests/scripts/support/random_calls.lua")
  local run = t.shell('ulimit -t 600; "$RTLUA" -q ' .. script .. " 1 8")
  assert(run.status == 0, run.err:sub(-4000))
  t.equal(run.out, "") -- or the search has stayed among the checks of the arguments
end)

t.finish()
