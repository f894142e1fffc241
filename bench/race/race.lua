-- Races rtlua against other renderers on the same scenes, in turns. docs/performance.md has the method.
local here = arg[0]:match("(.*)/")
local WIDTHS = { cover = 480, cornell = 200, million = 400, knot = 320 }

local function quote(word) return "'" .. tostring(word):gsub("'", "'\\''") .. "'" end

local function output_of(...)
  local words = { ... }
  for i, word in ipairs(words) do words[i] = quote(word) end
  local pipe = assert(io.popen(table.concat(words, " ") .. " 2>&1"))
  local text = pipe:read("a")
  if not pipe:close() then error(table.concat(words, " ") .. " failed:\n" .. text:sub(-600), 0) end
  return text
end

local function script_of(scene) return ("%s/scenes/%s.lua"):format(here, scene) end

-- The peers read the scene as flat text, which stock Lua makes from the same script.
local function export(scene)
  local file <close> = assert(io.open("scene.txt", "w"))
  file:write(output_of("lua5.4", here .. "/peers/export.lua", script_of(scene)))
end

local function draw(renderer, scene, samples, seed)
  local width = WIDTHS[scene]
  if renderer == "rtlua" then
    return output_of(os.getenv("RTLUA"), "-q", "-o", "out.pfm", "--width", width, "--samples", samples,
      "--seed", seed, "--stats", "-", script_of(scene))
  elseif renderer == "cycles" then -- Blender must find Debian's Python first
    return output_of("env", "PATH=/usr/bin:/bin", "blender", "-b", "--factory-startup", "--python-exit-code", 1,
      "-P", here .. "/peers/cycles_peer.py", "--", "scene.txt", "out.pfm", width, samples, seed)
  end
  return output_of(os.getenv("PEERS") .. "/" .. renderer, "scene.txt", "out.pfm", width, samples, seed)
end

local function shown(light) return math.sqrt(math.max(0, math.min(light, 1))) end

-- The RMS difference that the seed makes to a displayed pixel.
local function noise_between(a, b)
  local sum = 0
  for y = 1, a.height do
    for x = 1, a.width do
      local p, q = a:get(x, y), b:get(x, y)
      sum = sum + (shown(p.r) - shown(q.r)) ^ 2 + (shown(p.g) - shown(q.g)) ^ 2 + (shown(p.b) - shown(q.b)) ^ 2
    end
  end
  return math.sqrt(sum / (2 * 3 * a.width * a.height))
end

-- For each renderer: the fastest of the builds and of the traces, and the noise.
local function heat(scene, renderers, samples)
  local results = {}
  for seed = 1, 4 do
    for _, renderer in ipairs(renderers) do
      local report, picture = draw(renderer, scene, samples, seed), image.load("out.pfm")
      local result = results[renderer] or { build_s = math.huge, trace_s = math.huge, first = picture }
      for _, key in ipairs { "build_s", "trace_s" } do
        result[key] = math.min(result[key], tonumber(report:match('"' .. key .. '": ([%d.e+-]+)')))
      end
      if seed == 2 then result.noise = noise_between(result.first, picture) end
      results[renderer] = result
    end
  end
  return results
end

local function print_rows(scene, renderers, results)
  for _, renderer in ipairs(renderers) do
    local result, own = results[renderer], results.rtlua
    local speed = result.trace_s / own.trace_s
    print(("%-9s %-9s %8.3f %9.3f %8.4f %13.2fx %11.2fx"):format(scene, renderer, result.build_s, result.trace_s,
      result.noise, speed, speed * (result.noise / own.noise) ^ 2))
  end
end

local options, scenes = {}, {}
for _, word in ipairs(arg) do
  local name, value = word:match("^(%l+)=(.*)")
  if name == "peers" or name == "plot" then
    options[name] = value
  elseif WIDTHS[word] then
    scenes[#scenes + 1] = word
  else
    error("'" .. word .. "' is none of cover, cornell, million, knot, peers=... and plot=...", 0)
  end
end
if #scenes == 0 then scenes = { "cover", "cornell", "million", "knot" } end

local panels = {}
print("scene     renderer   build s   trace s    noise  equal samples  equal noise")
for i, scene in ipairs(scenes) do
  local renderers = { "rtlua" }
  for peer in options.peers:gmatch("[^,]+") do
    -- Cycles has no exact spheres for glass, and a million instanced meshes would be no fair race.
    if peer ~= "cycles" or scene ~= "million" then renderers[#renderers + 1] = peer end
  end
  export(scene)
  panels[i] = { title = scene }
  for j, samples in ipairs(options.plot and { 8, 64 } or { 64 }) do
    panels[i][j] = heat(scene, renderers, samples)
  end
  print_rows(scene, renderers, panels[i][#panels[i]])
end

if options.plot then
  local path = options.plot:find("^/") and options.plot or os.getenv("STARTED_IN") .. "/" .. options.plot
  local file <close> = assert(io.open(path, "w"))
  file:write(require "plot"(panels))
end
