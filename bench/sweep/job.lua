-- The host of rows.lua, under the command or under stock Lua. sweep.lua says what a host does.
local is_module = not render
for name, value in pairs(require "rtlua") do _G[name] = value end

-- With those of the children that have ended, which are fields 16 and 17 in proc(5).
local function cpu_seconds()
  local user, system = io.lines("/proc/self/stat")():match("%)" .. (" %S+"):rep(13) .. " (%d+) (%d+)")
  return os.clock() + (user + system) / 100
end

for _, row in ipairs(require "rows") do
  if #arg == 0 and not (is_module and row.needs_command) then
    print(("%s %s %d"):format(row.name, row.growth, row.size))
  elseif row.name == arg[1] then
    math.randomseed(tonumber(arg[3]))
    local work = row.prepare(tonumber(arg[2]))
    collectgarbage()
    print(("prepared %f %s"):format(cpu_seconds(), io.lines("/proc/uptime", "n")()))
    work()
    -- To free a large world is no part of tracing it. But the end of a run finishes videos, and counts the denoiser.
    if row.growth == "flat" then os.exit(true) end
  end
end
