-- Races rtlua against other renderers on the same scenes, in turns. docs/performance.md has the method.
local renderers, shell = require "renderers", require "shell"
local here = arg[0]:match("(.*)/")
local WIDTHS = { cover = 480, cornell = 200, million = 400, knot = 320 }

-- To these each sphere is an object of its own, so a million would be no fair race.
local SIT_OUT = { cycles = "million", mitsuba = "million" }

-- For each renderer: the fastest of the builds and of the traces, and the noise.
local function heat(scene, field, samples)
  local results = {}
  for seed = 1, 4 do
    for _, renderer in ipairs(field) do
      local run = renderers.draw(renderer, ("%s/scenes/%s.lua"):format(here, scene), WIDTHS[scene], samples, seed)
      local best = results[renderer] or run
      best.build_s, best.trace_s = math.min(best.build_s, run.build_s), math.min(best.trace_s, run.trace_s)
      if seed == 2 then best.noise = renderers.noise_between(best.picture, run.picture) end
      results[renderer] = best
    end
  end
  return results
end

local function print_rows(scene, field, results)
  print(("| %s | **rtlua** | %.3f s | %.2f s | %.4f | | |")
    :format(scene, results.rtlua.build_s, results.rtlua.trace_s, results.rtlua.noise))
  for i = 2, #field do
    local result, own = results[field[i]], results.rtlua
    local speed = result.trace_s / own.trace_s
    print(("| | %s | %.3f s | %.2f s | %.4f | %.1fx | %.1fx |"):format(result.name, result.build_s, result.trace_s,
      result.noise, speed, speed * (result.noise / own.noise) ^ 2))
  end
end

local options, scenes = shell.arguments { peers = "", plot = false }
if #scenes == 0 then scenes = { "cover", "cornell", "million", "knot" } end
for _, scene in ipairs(scenes) do
  if not WIDTHS[scene] then error("'" .. scene .. "' is none of cover, cornell, million and knot", 0) end
end

local panels = {}
print("| Scene | Renderer | Build | Trace | Noise | rtlua's speed at equal samples | At equal noise |")
print("|---|---|---|---|---|---|---|")
for i, scene in ipairs(scenes) do
  local field = { "rtlua" }
  for peer in options.peers:gmatch("[^,]+") do
    if SIT_OUT[peer] ~= scene then field[#field + 1] = peer end
  end
  panels[i] = { title = scene }
  for j, samples in ipairs(options.plot and { 16, 64 } or { 64 }) do panels[i][j] = heat(scene, field, samples) end
  print_rows(scene, field, panels[i][#panels[i]])
end

if options.plot then
  local file <close> = assert(io.open(shell.users_path(options.plot), "w"))
  file:write(require "plot"(panels))
end
