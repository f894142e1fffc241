-- noise= and time=.
local t = require "harness"

local function to_srgb(x) return x <= 0.0031308 and 12.92 * x or 1.055 * math.min(x, 1) ^ (1 / 2.4) - 0.055 end

-- A glass ball under a small lamp: a caustic, a deep shadow, and an empty background.
local SCENE = [[{
  world = {
    quad({ -4, 0, -4 }, { 8, 0, 0 }, { 0, 0, 8 }, material.lambertian(0.7)),
    sphere({ 0, 1.3, 0 }, 1, material.dielectric(1.5)),
    sphere({ 0, 6, 0 }, 0.8, material.light(25)),
  },
  background = 0.02,
  camera = camera { lookfrom = { 0, 3, 7 }, lookat = { 0, 0.8, 0 }, vfov = 35 },
  width = 32, height = 32,
}]]

local function picture(fields)
  local scene = load("return " .. SCENE)()
  for name, value in pairs(fields) do scene[name] = value end
  scene.output = false
  return render(scene)
end

local function script_with(fields) return ("local s = %s; %s; render(s)"):format(SCENE, fields) end

-- The standard deviation of each pixel's displayed value over the pictures.
local function errors_of(pictures)
  local errors = {}
  for y = 1, 32 do
    for x = 1, 32 do
      local sum, squares = 0, 0
      for _, each in ipairs(pictures) do
        local shown = to_srgb(each:get(x, y).g)
        sum, squares = sum + shown, squares + shown * shown
      end
      errors[#errors + 1] = math.sqrt(math.max(squares - sum * sum / #pictures, 0) / (#pictures - 1))
    end
  end
  table.sort(errors)
  return errors
end

local function sum_of(pictures, left, top, right, bottom)
  local sum = 0
  for _, each in ipairs(pictures) do
    for y = top, bottom do
      for x = left, right do sum = sum + each:get(x, y).g end
    end
  end
  return sum / #pictures
end

t.test("pixels end at the noise that was asked for, and a caustic keeps its light", function()
  local pictures, noise = {}, 0.02
  for seed = 1, 48 do pictures[seed] = picture { noise = noise, seed = seed } end
  local worst = errors_of(pictures)[math.ceil(0.95 * 32 * 32)]
  assert(worst < 1.5 * noise and worst > 0.5 * noise, worst)
  -- Around the foot of the ball. Each side's own error is about 0.3%.
  local expected = sum_of({ picture { samples = 8192 } }, 10, 18, 23, 24)
  t.near(sum_of(pictures, 10, 18, 23, 24) / expected, 1, 0.01 * math.sqrt(3))
end)

t.test("an even picture stops early, and `samples` is the most", function()
  t.write("even.lua", "render { width = 16, height = 16, background = 0.5, noise = 0.01 }")
  t.equal(t.traced(t.succeeds("even.lua --stats -"))[1], 16 * 16 * 32)
  t.write("s.lua", script_with "s.samples = 50")
  t.equal(t.traced(t.succeeds("s.lua --noise 0.0001 --stats -"))[1], 32 * 32 * 50)
  t.write("one.lua", "render { world = sphere({ 0, 0, -2 }, 1), width = 1, height = 1, noise = 0.01 }")
  assert(t.traced(t.succeeds("one.lua --stats -"))[1] < 65536)
end)

t.test("adaptive sampling gives the same bytes on any number of threads, and after a kill", function()
  t.write("s.lua", script_with "s.noise = 0.008")
  t.succeeds("s.lua -j 1 -o a.pfm")
  t.succeeds("s.lua -j 7 -o b.pfm")
  assert(t.read("a.pfm") == t.read("b.pfm"))
  -- The statistics come before the picture, and go to a pipe that is full. So the run cannot end before the kill.
  local killed = t.shell(([[mkfifo full; exec 3<>full; dd if=/dev/zero of=full bs=4096 oflag=nonblock
    "$RTLUA" s.lua -j 1 -o c.pfm --checkpoint 0.005 --stats full &
    %s; kill -9 $!; wait $!]]):format(t.wait_until("[ -e c.pfm.checkpoint ]")))
  t.equal(killed.status, 128 + 9)
  t.contains(t.succeeds("s.lua -o c.pfm --resume").err, "going on from")
  assert(t.read("a.pfm") == t.read("c.pfm"))
end)

t.test("a frame that is cut short by time has every pixel, at its right value", function()
  for _, time in ipairs { 1e-9, 0.05 } do
    local cut = render { width = 200, height = 100, background = 0.25, time = time, output = false }
    for y = 1, cut.height do
      for x = 1, cut.width do t.near(cut:get(x, y), 0.25) end
    end
  end
  t.write("s.lua", script_with "s.samples = 20")
  t.equal(t.traced(t.succeeds("s.lua --time 1000 --stats -"))[1], 32 * 32 * 20)
end)

t.test("a noise or time out of range is refused", function()
  for code, message in pairs {
    ["render{noise = 0}"] = "'noise' must be above 0",
    ["render{noise = 5}"] = "'noise' must be from 0.0001 to 1",
    ["render{time = -1}"] = "'time' must be above 0",
  } do
    local run = t.rtlua("-e " .. t.quote(code))
    t.equal(run.status, 1)
    t.contains(run.err, message)
  end
  t.equal(t.rtlua("--noise 1% -e 'render{}'").status, 2)
  t.equal(t.rtlua("--time soon -e 'render{}'").status, 2)
end)

t.test("a star that is smaller than a pixel gets its light", function()
  local stars = {}
  for i = 1, 4 do stars[i] = quad({ 8 * i - 20.6, 0.3, -1 }, { 0.25, 0, 0 }, { 0, 0.25, 0 }, material.light(8)) end
  local sky = render {
    world = stars, camera = camera { ortho = 32 }, background = 0, width = 32, height = 32, noise = 0.01,
    output = false,
  }
  for i = 1, 4 do t.near(to_srgb(sky:get(8 * i - 4, 16).g), to_srgb(8 / 16), 0.04 * math.sqrt(3)) end
end)

t.finish()
