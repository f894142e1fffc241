-- Runs the jobs of scenes.lua and hair.py: rtlua compare.lua RTLUA PYTHON FOLDER SAMPLES
local program, python, here, samples = table.unpack(arg)
local shell = dofile(here .. "/../shell.lua")
local all_met = true

local function job(name)
  local said = shell.output_of(program, "-q", "--stats", "-", here .. "/scenes.lua", name, samples)
  local function figure(label) return tonumber(said:match(label .. '"?:? ([%d.e-]+)')) end
  return { script = figure "script_s", build = figure "build_s", trace = figure "trace_s", peak = figure "peak" }
end

local function verdict(goal, is_met)
  all_met = all_met and is_met
  return ("  (goal %s: %s)"):format(goal, is_met and "met" or "MISSED")
end

local function report(name, most)
  local run = job(name)
  print(("%-16s script %5.2f s, build %5.2f s, trace %5.2f s, %4.0f MB"):format(name, run.script, run.build, run.trace,
    run.peak) .. (most and verdict(("< %d MB"):format(most), run.peak < most) or ""))
  return run
end

local function mean_of(path)
  local picture, sum = image.load(path), 0
  for y = 1, picture.height do
    for x = 1, picture.width do sum = sum + picture:get(x, y).g end
  end
  return sum / (picture.width * picture.height)
end

job "write-fur"
local fur = report("fur", 300)
for _, shape in ipairs { "THICK_LINEAR", "THICK", "RIBBONS" } do
  local seconds = tonumber(shell.output_of(python, here .. "/hair.py", shape, samples):match "traced in ([%d.]+)")
  print(("Cycles, %-12s trace %5.2f s, %.3f times as bright"):format(shape, seconds,
    mean_of "cycles.exr" / mean_of "fur.exr") .. verdict("no quicker", fur.trace <= seconds))
end

job "write-cloud"
report("points-file", 1000)
report("points-function", 1000)
report "points-list"
os.exit(all_met)
