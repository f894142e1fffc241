-- Gives each renderer the same seconds, in turns, with two seeds. docs/performance.md has the method.
local renderers, shell = require "renderers", require "shell"
local options, scenes = shell.arguments { peers = "", seconds = "4" }
if #scenes == 0 then scenes = { "ring", "pool", "window", "ajar" } end

-- The references' width; and the least error that they can tell.
local WIDTH, LEAST_ERROR = 160, 0.001

-- NAME.1.pfm and NAME.2.pfm beside NAME.lua, or nil.
local function references_of(script)
  local stem = script:gsub("%.lua$", "")
  local file <close> = io.open(stem .. ".1.pfm")
  return file and { image.load(stem .. ".1.pfm"), image.load(stem .. ".2.pfm") }
end

local function error_of(pictures, references)
  if not references then return renderers.noise_between(table.unpack(pictures)) end
  local sum = 0
  for _, picture in ipairs(pictures) do sum = sum + renderers.squared_error(picture, table.unpack(references)) end
  return math.sqrt(math.max(sum / #pictures, LEAST_ERROR ^ 2))
end

local function light_in(pictures)
  local sum = 0
  for _, picture in ipairs(pictures) do
    for y = 1, picture.height do
      for x = 1, picture.width do sum = sum + picture:get(x, y):dot(vec3.one) end
    end
  end
  return sum
end

local function contest(script)
  local results = { { renderer = "rtlua" } }
  for peer in options.peers:gmatch("[^,]+") do results[#results + 1] = { renderer = peer } end
  for seed = 1, 2 do
    for _, result in ipairs(results) do
      local run = renderers.draw(result.renderer, script, WIDTH, options.seconds .. "s", seed)
      result[seed], result.name, result.seconds = run.picture, run.name, (result.seconds or 0) + run.trace_s / 2
    end
  end
  return results
end

print("| Scene | Renderer | Trace | Error | Light | rtlua is sooner by |\n|---|---|---|---|---|---|")
for _, scene in ipairs(scenes) do
  local script = scene:find("%.lua$") and shell.users_path(scene)
    or ("%s/scenes/%s.lua"):format(arg[0]:match("(.*)/"), scene)
  local references, results = references_of(script), contest(script)
  local own, right_light = results[1], light_in(references or results[2] or results[1])
  for _, result in ipairs(results) do
    result.error = error_of(result, references)
    local sooner = result.seconds / own.seconds * (result.error / own.error) ^ 2
    print(("| %s | %s | %.2f s | %.4f | %.3f | %s |"):format(result == own and script:match("([^/]*)%.lua$") or "",
      result == own and "**rtlua**" or result.name, result.seconds, result.error, light_in(result) / right_light,
      result == own and "" or ("%.1fx"):format(sooner)))
  end
end
