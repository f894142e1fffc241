-- The symbols of librtlua, which is built beside the program.
local t = require "harness"

local BUILD = t.quote(t.program:match("(.*)/"))

local function output_of(code)
  local run = t.shell(code)
  assert(run.status == 0 and run.out ~= "", run.err)
  return run.out
end

-- Names with these starts are the compiler's, such as a sanitizer's.
local function is_ours(name) return not name:find("^[_.]") end

t.test("it exports what the headers declare, and nothing else", function()
  local declared = {}
  local headers = output_of("cat " .. t.quote(t.root) .. "/include/rtlua/*.h"):gsub("/%*.-%*/", "")
  for line in headers:gmatch("[^\n]+") do
    local name = line:match("^extern .-(RT_[%u_]+)%[") or line:match("^%a[%w_ *]-(rt_[%w_]+)%(")
    if name and not line:find("^static") then declared[name] = true end
  end
  assert(declared.rt_sphere and declared.RT_PASS_NAMES)
  for name in output_of("nm -D --defined-only " .. BUILD .. "/librtlua.so"):gmatch("(%S+)\n") do
    assert(declared[name] or not is_ours(name), name .. " is exported, but not public")
    declared[name] = nil
  end
  t.equal(next(declared), nil)
end)

t.test("it has no variable that outlives a call", function()
  local constants = 0
  local symbols = output_of("nm --format=sysv --defined-only " .. BUILD .. "/librtlua_core.a")
  for name, kind, section in symbols:gmatch("\n([^%s|]+) *|[^|]*|[^|]*| *(%u+)|[^|]*|[^|]*|(%S+)") do
    if (kind == "OBJECT" or kind == "TLS") and is_ours(name) then
      assert(section:find("^%.rodata") or section:find("^%.data%.rel%.ro"), name .. " is writable, in " .. section)
      constants = constants + 1
    end
  end
  assert(constants > 10, "nm's table was not understood")
end)

t.finish()
