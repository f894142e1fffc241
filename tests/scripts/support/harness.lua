-- What the *_test.lua scripts share. tests/scripts/run gives each the program and the project's folder.
local t = { program = arg[1], root = arg[2] }
local passed, failed = 0, 0

-- In seconds, for every wait. Only a test that fails uses it up, so it is ample for a slow and busy machine.
t.patience = 240

-- Tests that draw their scenes at random draw this many times more, for a longer search by hand.
t.rounds = tonumber(os.getenv "RTLUA_TEST_ROUNDS") or 1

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

-- Runs shell code in the test's folder, with $RTLUA as the program, and its bin/ first on the PATH.
function t.shell(code)
  local errors = t.folder .. ".stderr"
  local setting = ('cd %s || exit; export RTLUA=%s PATH="$PWD/bin:$PATH"; ')
    :format(t.quote(t.folder), t.quote(t.program))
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

-- Like t.rtlua, for a run that must fail with status 1 and this message.
function t.fails(words, message)
  local run = t.rtlua(words)
  if run.status ~= 1 or not run.err:find(message, 1, true) then
    error(("rtlua %s: expected %q, got status %d: %s"):format(words, message, run.status, run.err), 2)
  end
  return run
end

-- Shell code that waits until `condition` holds, or its patience ends.
function t.wait_until(condition)
  return ("n=0; until %s || [ $((n += 1)) -gt %d ]; do sleep 0.01; done"):format(condition, 100 * t.patience)
end

-- Starts rtlua, and sends it a signal once the shell condition holds. `.seconds` is the processor time that it then
-- took to end, which a busy machine does not lengthen.
function t.interrupt(words, condition, signal)
  local run = t.shell(([["$RTLUA" %s & job=$!; %s
    kill -STOP $job; read -r own < /proc/$job/stat; read -r before < /proc/$$/stat; kill -%s $job; kill -CONT $job
    wait $job; status=$?; read -r after < /proc/$$/stat; echo "|$own|$before|$after"; exit $status]])
    :format(words, t.wait_until(condition), signal or "TERM"))
  local out, own, before, after = run.out:match("^(.*)|(.*)|(.*)|(.*)\n$")
  -- See proc(5): fields 14 and 15 are a process's hundredths of a second, and 16 and 17 those of its ended children.
  local function ticks(stat, field)
    local user, system = stat:match("%)" .. (" %S+"):rep(field - 3) .. " (%d+) (%d+)")
    return user + system
  end
  run.out, run.seconds = out, (ticks(after, 16) - ticks(before, 16) - ticks(own, 14)) / 100
  return run
end

-- What a run said, without the lines of progress that only a slow one has.
function t.said(run) return (run.err:gsub("[^\n]*: %d+%%[^\n]*\n", "")) end

-- The paths of each picture that a run with "--stats -" traced.
function t.traced(run)
  local paths = {}
  for count in run.out:gmatch('"paths": (%d+)') do paths[#paths + 1] = tonumber(count) end
  return paths
end

-- The name and the hash of every file under a folder, hidden ones too.
function t.contents(folder)
  local run = t.shell(("cd %s && find . -type f -exec md5sum {} + | LC_ALL=C sort -k 2"):format(t.quote(folder)))
  assert(run.out ~= "", folder .. " has no files")
  return run.out
end

-- Runs Lua code that must raise an error with this message.
function t.raises(message, body, ...)
  local ok, problem = pcall(body, ...)
  if ok then error(("no error, expected %q"):format(message), 2) end
  t.contains(problem, message)
end

-- Every file in the test's folder, hidden ones too, sorted and joined by spaces.
function t.files()
  return (t.shell("find . ! -type d | cut -c3- | LC_ALL=C sort").out:gsub("\n$", ""):gsub("\n", " "))
end

function t.equal(got, expected)
  if got == expected then return end
  error(("got %s, expected %s"):format(tostring(got):sub(1, 2000), tostring(expected):sub(1, 2000)), 2)
end

function t.near(got, expected, tolerance)
  if not ((vec3(got) - vec3(expected)):length() <= (tolerance or 1e-6)) then -- luacheck: ignore 581 (NaN)
    error(("got %s, expected %s"):format(vec3(got), vec3(expected)), 2)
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
