-- What the *_test.lua scripts share. Each runs in rtlua: rtlua NAME_test.lua PROGRAM PROJECT_FOLDER
local t = { program = arg[1], root = arg[2] }
local passed, failed = 0, 0

function t.quote(word) return "'" .. tostring(word):gsub("'", "'\\''") .. "'" end

local function output_of(command)
  local pipe <close> = assert(io.popen(command))
  return pipe:read("a")
end

-- The contents of a file, or nil. A relative name is in the test's own folder.
function t.read(name)
  local file <close> = io.open(name:find("^/") and name or t.folder .. "/" .. name, "rb")
  return file and file:read("a")
end

function t.write(name, text)
  local path = t.folder .. "/" .. name
  os.execute("mkdir -p " .. t.quote(path:match("(.*)/")))
  local file <close> = assert(io.open(path, "wb"))
  file:write(text)
end

-- Runs shell code in the test's folder, with $RTLUA as the program.
function t.shell(code)
  local errors = t.folder .. ".stderr"
  local setting = ("cd %s || exit; export RTLUA=%s; "):format(t.quote(t.folder), t.quote(t.program))
  local pipe = assert(io.popen(setting .. "{ " .. code .. "\n} 2>" .. t.quote(errors)))
  local out = pipe:read("a")
  local run = { out = out, status = select(3, pipe:close()), err = t.read(errors) }
  os.remove(errors)
  return run
end

function t.rtlua(words) return t.shell('"$RTLUA" ' .. words) end

-- Like t.rtlua, for a run that must succeed.
function t.succeeds(words)
  local run = t.rtlua(words)
  if run.status ~= 0 then error(("rtlua %s: status %d: %s"):format(words, run.status, run.err), 2) end
  return run
end

-- Every file in the test's folder, hidden ones too, sorted and joined by spaces.
function t.files()
  return (t.shell("find . ! -type d | cut -c3- | LC_ALL=C sort").out:gsub("\n$", ""):gsub("\n", " "))
end

function t.equal(got, expected)
  if got ~= expected then error(("got %.300s, expected %.300s"):format(tostring(got), tostring(expected)), 2) end
end

function t.near(got, expected, tolerance)
  if not ((vec3(got) - vec3(expected)):length() <= (tolerance or 1e-6)) then -- luacheck: ignore 581 (NaN)
    error(("got %s, expected %s"):format(got, expected), 2)
  end
end

function t.contains(text, part)
  if not text:find(part, 1, true) then error(("%q is not in %q"):format(part, text), 2) end
end

-- The mean distance between the pixels of two images.
function t.difference(a, b)
  local sum = 0
  for y = 1, a.height do
    for x = 1, a.width do sum = sum + (a:get(x, y) - b:get(x, y)):length() end
  end
  return sum / (a.width * a.height)
end

-- Runs one test in a fresh folder.
function t.test(name, body)
  t.folder = output_of("mktemp -d"):gsub("\n", "")
  local ok, problem = xpcall(body, debug.traceback)
  os.execute("rm -rf " .. t.quote(t.folder))
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print("FAILED: " .. name .. "\n" .. tostring(problem))
  end
end

function t.finish()
  print(("%d passed, %d failed"):format(passed, failed))
  assert(failed == 0 and passed > 0, "not all tests passed")
end

return t
