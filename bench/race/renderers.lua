-- Has rtlua or a peer draw a scene, and compares pictures.
local shell = require "shell"
local sources = package.searchpath("renderers", package.path):match("(.*)/") .. "/peers"
local renderers, exported = {}, nil

-- The peers read the scene as flat text, which stock Lua makes from the same script.
local function export(script)
  if exported == script then return end
  local file <close> = assert(io.open("scene.txt", "w"))
  file:write(shell.output_of("lua5.4", sources .. "/export.lua", script))
  exported = script
end

local function report_of(renderer, script, width, budget, seed)
  if renderer == "rtlua" then
    local seconds = tostring(budget):match("(.*)s")
    local limit = seconds and { 1000000000, "--time", seconds } or { budget }
    return shell.output_of(os.getenv("RTLUA"), script, "-q", "-o", "out.pfm", "--width", width, "--seed", seed,
      "--stats", "-", "--samples", table.unpack(limit))
  end
  export(script)
  local peer, mode = renderer:match("(%l+)%-?(%l*)")
  if peer == "cycles" or peer == "mitsuba" then
    return shell.output_of(os.getenv("PEERS") .. "/python/bin/python", "-B", ("%s/%s_peer.py"):format(sources, peer),
      "scene.txt", "out.pfm", width, budget, seed, mode)
  end
  return shell.output_of(os.getenv("PEERS") .. "/" .. peer, "scene.txt", "out.pfm", width, budget, seed)
end

-- The budget is samples, or seconds as in "4s". The name has the peer's version.
function renderers.draw(renderer, script, width, budget, seed)
  local report = report_of(renderer, script, width, budget, seed)
  local function number(key) return tonumber(report:match('"' .. key .. '": ([%d.e+-]+)')) end
  return { name = report:match('"name": "(.-)"') or renderer, build_s = number("build_s"),
    trace_s = number("trace_s"), picture = image.load("out.pfm") }
end

local function shown(picture, x, y)
  local r, g, b = picture:get(x, y):max(0):min(1):unpack()
  return vec3(math.sqrt(r), math.sqrt(g), math.sqrt(b))
end

-- The mean of (picture - a) * (picture - b), in displayed values. If a and b are right but for noise that they do not
-- share, that is the picture's squared error, without their noise.
function renderers.squared_error(picture, a, b)
  local sum = 0
  for y = 1, picture.height do
    for x = 1, picture.width do
      local value = shown(picture, x, y)
      sum = sum + (value - shown(a, x, y)):dot(value - shown(b, x, y))
    end
  end
  return sum / (3 * picture.width * picture.height)
end

-- The RMS difference that the seed makes to a displayed pixel.
function renderers.noise_between(a, b) return math.sqrt(renderers.squared_error(a, b, b) / 2) end

return renderers
