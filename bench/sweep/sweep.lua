-- Runs each row of rows.lua and library.c at two sizes, each time in a process and a folder of its own.
-- A host lists its rows as "NAME GROWTH SIZE". Given NAME SIZE SEED it prepares that row, prints "prepared" with the
-- CPU seconds so far and the system's uptime, and does the work that counts.
local shell = require "shell"
local here, folder = arg[0]:match("(.*)/"), os.getenv("PWD")
local options, parts = shell.arguments { from = "command,module,library", seed = "1" }

local HOSTS = {
  command = { os.getenv("RTLUA"), "-q", here .. "/job.lua" },
  module = { "lua5.4", here .. "/job.lua" },
  library = { folder .. "/library" },
}

-- What ten times the size may cost. Caches and logarithms take their share.
local MOST = { linear = 20, flat = 4 }
local PATIENCE, SHORTEST = 60, 0.005

-- GNU time has the peak memory, but only bash has milliseconds. Both count the process's children.
local TIMED = [[
  mkdir row && cd row || exit
  TIMEFORMAT="cpu %3U %3S"
  time command time -f "peak %M" timeout "$0" "$@"
  status=$?
  echo "ended $(</proc/uptime)"
  cd .. && rm -r row
  exit $status]]

local function measure(host, name, size)
  local words = { table.unpack(HOSTS[host]) }
  table.move({ name, size, options.seed }, 1, 3, #words + 1, words)
  local text, ok, _, status = shell.try("bash", "-c", TIMED, PATIENCE, table.unpack(words))
  if status == 124 then return nil, "over " .. PATIENCE .. " s" end
  if not ok then return nil, text:gsub("prepared.-\n", ""):match("[^\n]*") end
  local user, system = text:match("\ncpu (%S+) (%S+)")
  local before, started = text:match("prepared (%S+) (%S+)")
  local seconds = math.max(user + system - before, 0)
  return { seconds = seconds, megabytes = text:match("peak (%d+)") / 1024,
    cores = seconds / math.max(text:match("ended (%S+)") - started, 0.01) }
end

-- True unless it is a cliff, or fails.
local function run_row(host, name, growth, size)
  io.write(("%-24s %-8s %9d "):format(name, host, size))
  local usual, problem = measure(host, name, size)
  local large
  if usual then large, problem = measure(host, name, 10 * size) end
  if not large then return print("FAILED: " .. problem) end
  local ratio = large.seconds / math.max(usual.seconds, SHORTEST)
  print(("%8.3f %8.3f %6.1fx %5.0f %7.0f %6.1f  %s%s"):format(usual.seconds, large.seconds, ratio, usual.megabytes,
    large.megabytes, large.cores, growth, ratio > MOST[growth] and "  CLIFF" or ""))
  return ratio <= MOST[growth]
end

local function is_wanted(name)
  for _, part in ipairs(parts) do
    if name:find(part, 1, true) then return true end
  end
  return #parts == 0
end

io.stdout:setvbuf("no")
print("row                      from          size    CPU s  at 10x   ratio    MB  at 10x  cores  should be")
local count, failed = 0, 0
for host in options.from:gmatch("[^,]+") do
  local command = HOSTS[host] or error("'" .. host .. "' is none of command, module and library", 0)
  for name, growth, size in shell.output_of(table.unpack(command)):gmatch("(%S+) (%l+) (%d+)") do
    if is_wanted(name) then
      count, failed = count + 1, failed + (run_row(host, name, growth, tonumber(size)) and 0 or 1)
    end
  end
end
print(("%d rows, of which %d are cliffs or failed"):format(count, failed))
os.exit(count > 0 and failed == 0)
