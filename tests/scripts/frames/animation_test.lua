-- Bounds, framing, and the helpers that are written in Lua.
local t = require "harness"
local rt = require "rtlua"

local BLACK = material.lambertian(0)

-- The fields that a helper passes to render(), frame by frame.
local function calls_of(helper, fields)
  local calls, real = {}, rt.render
  rt.render = function(job) calls[#calls + 1] = job end
  local ok, problem = pcall(helper, fields)
  rt.render = real
  assert(ok, problem)
  return calls
end

-- The first and last column and row in which a black world hides a white sky.
local function silhouette(world, view, width, height)
  local picture = render {
    world = world, camera = view, background = 1, width = width, height = height,
    samples = 1, antialias = false, max_depth = 1, output = false,
  }
  local low, high = vec3(math.huge), vec3(-math.huge)
  for y = 1, height do
    for x = 1, width do
      if picture:get(x, y).x == 0 then low, high = low:min { x, y, 0 }, high:max { x, y, 0 } end
    end
  end
  assert(low.x > 1 and low.y > 1 and high.x < width and high.y < height and low.x <= high.x, "not wholly in view")
  return low, high
end

t.test("bounds are tight, through groups and transforms", function()
  local pair = group { sphere({ 2, 0, 0 }, 1), sphere({ 0, 1, 0 }, -0.5) }
  local low, high = pair:bounds()
  t.near(low, { -0.5, -1, -1 })
  t.near(high, { 3, 1.5, 1 })
  low, high = pair:rotate(vec3.up, 45):scale(2):translate { 0, 0, 10 }:bounds()
  t.near(low, { -1, -2, 8 - 2 * math.sqrt(2) })
  t.near(high, { 2 + 2 * math.sqrt(2), 3, 11 })
  t.equal(group {}:bounds(), nil)
  local center, radius = group { sphere({ 1, 0, 0 }, 1), sphere({ 5, 0, 0 }, 1) }:bounding_sphere()
  t.near(center, { 3, 0, 0 })
  t.near(radius, 3)
end)

t.test("a camera frames a shape from the given side, at any aspect ratio", function()
  local ball = sphere({ 30, -7, 100 }, 4, BLACK)
  for _, size in ipairs { { 120, 50 }, { 50, 120 } } do
    local low, high = silhouette(ball, camera { frame = ball, lookfrom = { 1, 2, -3 }, vfov = 40 }, size[1], size[2])
    t.near((low + high) / 2, { (size[1] + 1) / 2, (size[2] + 1) / 2, 0 })
    assert(high.x - low.x + 1 >= 0.85 * 50)
  end
  local row = { sphere({ -3, 0, 0 }, 1, BLACK), sphere({ 3, 0, 0 }, 1, BLACK) }
  local low, high = silhouette(row, camera { frame = row, vfov = 10 }, 60, 60)
  assert(high.x - low.x > 3 * (high.y - low.y))
  low, high = silhouette(row, camera { frame = row, lookfrom = vec3.right, vfov = 10 }, 60, 60)
  t.equal(high.x - low.x, high.y - low.y)
  t.raises("'frame' is empty", camera, { frame = {} })
  t.raises("not both", camera, { frame = ball, lookat = vec3.zero })
end)

t.test("easing curves run from 0 to 1 without a jump, and hold beyond", function()
  local count = 0
  for name, curve in pairs(ease) do
    t.equal(curve(-1) .. curve(0) .. curve(1) .. curve(2), "0011")
    for i = 1, 2000 do assert(math.abs(curve(i / 2000) - curve((i - 1) / 2000)) < 0.01, name) end
    count = count + 1
  end
  t.equal(count, 23)
  t.near(ease.smooth(0.25), 5 / 32)
  t.near(ease.in_quad(0.5), 1 / 4)
  t.near(ease.out_cubic(0.5), 7 / 8)
  t.near(ease.in_out_sine(1 / 3), 1 / 4)
  t.near(ease.out_bounce(0.2), 7.5625 * 0.2 ^ 2) -- Penner's constant
  t.raises("did you mean 'smooth'?", function() return ease.smoth end)
  t.raises("'t' must be a finite number, not NaN", ease.linear, 0 / 0)
end)

t.test("keyframes pass through their keys with no kink, and never overshoot", function()
  local keys = { { 0, 0 }, { 1, 0.1 }, { 1.5, 10 }, { 4, 10 }, { 5, 2 } }
  local curve = keyframes(keys)
  for i, key in ipairs(keys) do
    local time, step = key[1], 1e-7
    t.equal(curve(time), key[2])
    if i > 1 and i < #keys then
      t.near((curve(time + step) - key[2]) / step, (key[2] - curve(time - step)) / step, 1e-3)
    end
  end
  for i = 0, 499 do
    local now, later = curve(i / 100), curve((i + 1) / 100)
    assert(i < 150 and later > now or i >= 150 and i < 400 and later == 10 or i >= 400 and later < now, i)
  end
  t.equal(curve(-3) + curve(99), 2)
  t.near(keyframes { { 0, 1 }, { 1, 3 }, { 5, 11 } }(2.3), 5.6) -- keys on a line give that line
  t.near(keyframes { { 0, 0 }, { 1, 1 }, { 2, 4 }, { 3, 9 } }(1.5), 2.25) -- Catmull-Rom is exact for a parabola
end)

t.test("keyframes take vectors, colours and cameras, and can loop", function()
  t.near(keyframes { { 0, { 0, 0, 0 } }, { 2, vec3(2, 4, -6) } }(0.5), { 0.5, 1, -1.5 })
  t.near(keyframes { { 0, "#000000" }, { 1, "#ffffff" } }(0.5), 0.5)
  local view = keyframes {
    { 0, camera { lookfrom = { 0, 0, 4 }, hfov = 20 } },
    { 1, camera { lookfrom = { 2, 0, 4 }, hfov = 40, defocus_angle = 2 } },
  }(0.5)
  t.near(view.lookfrom, { 1, 0, 4 })
  t.near({ view.hfov, view.defocus_angle, 0 }, { 30, 1, 0 })
  local ring = keyframes { { 0, 0 }, { 1, 1 }, { 3, -1 }, { 4, 0 }, loop = true }
  t.near(ring(9.5), ring(1.5))
  t.near(ring(1e-7) / 1e-7, ring(-1e-7) / -1e-7, 1e-3)
  for message, keys in pairs {
    ["at least two keys"] = { { 0, 1 } },
    ["key 2 must be later"] = { { 1, 1 }, { 1, 2 } },
    ["a number, as the first is"] = { { 0, 1 }, { 1, vec3(1) } },
    ["a pair {time, value}"] = { 0, 1 },
    ["must repeat the first"] = { { 0, 1 }, { 1, 2 }, loop = true },
    ["did you mean 'loop'?"] = { { 0, 1 }, { 1, 1 }, lop = true },
    ["must give 'vfov'"] = { { 0, camera {} }, { 1, camera { hfov = 9 } } },
  } do
    t.raises(message, keyframes, keys)
  end
end)

t.test("animate stops short of t = 1 unless it does not loop, and passes its fields on", function()
  local function scene(time, frame) return { exposure = time, seed = frame, width = frame == 2 and 9 or nil } end
  local calls = calls_of(animate, { frames = 4, scene = scene, width = 5 })
  t.equal(#calls, 4)
  for i, job in ipairs(calls) do
    t.near({ job.exposure, job.seed, job.width }, { (i - 1) / 4, i, i == 2 and 9 or 5 })
    t.equal(job.output, "animation_test.mp4")
  end
  t.equal(calls_of(animate, { frames = 4, scene = scene, loop = false })[4].exposure, 1)
  t.equal(calls_of(animate, { frames = 1, scene = scene, loop = false })[1].exposure, 0)
end)

t.test("a turntable keeps a lopsided subject in view all the way round, from one distance", function()
  local subject = { sphere({ 10, 5, 0 }, 1, BLACK), sphere({ 16, 5, 1 }, 0.6, BLACK), sphere({ 10, 8, 0 }, 0.5, BLACK) }
  local hub = sphere(group(subject):bounding_sphere(), 2, BLACK)
  for _, spin in ipairs { "subject", "camera" } do
    local calls = calls_of(turntable, { subject, frames = 12, spin = spin, elevation = 35 })
    local hub_low, hub_high = silhouette(hub, calls[1].camera, 40, 56)
    for _, job in ipairs(calls) do
      silhouette(job.world, job.camera, 40, 56)
      local low, high = silhouette(hub, job.camera, 40, 56)
      t.near(low, hub_low)
      t.near(high, hub_high)
    end
  end
end)

t.test("a turntable turns the subject about its centre, while the world stands still", function()
  local subject = { sphere({ 8, 0, 0 }, 1), sphere({ 12, 0, 0 }, 1) }
  local calls = calls_of(turntable, { subject, frames = 8, turns = 2, world = sphere({ 10, -5, 7 }, 0.5) })
  local low, high = group(calls[2].world):bounds()
  t.near(low, { 9, -5.5, -3 })
  t.near(high, { 11, 1, 7.5 })
  t.equal(#calls_of(turntable, { subject }), 120)
  local function corner_after_turning(spin)
    local lopsided = { sphere({ 1, 0, 0 }, 1, BLACK), sphere({ -1, 1, 0 }, 0.4, BLACK) }
    local job = calls_of(turntable, { lopsided, frames = 8, spin = spin })[2]
    return (silhouette(job.world, job.camera, 40, 40))
  end
  t.near(corner_after_turning("camera"), corner_after_turning("subject"))
end)

t.test("mistakes in a helper's call name the script's line", function()
  for code, message in pairs {
    ["animate { frames = 0, scene = print }"] = "animate: 'frames' must be a whole number",
    ["animate { frames = 2 }"] = "animate: 'scene' is missing",
    ["animate { frames = 2, scene = function() end }"] = "animate: 'scene' must return a table",
    ["animate { frames = 2, scene = function() return { wrld = 1 } end }"] = "animate: unknown field 'wrld'",
    ["turntable { sphere(vec3(0), 1), frame = 3 }"] = "turntable: unknown field 'frame' (did you mean 'frames'?)",
    ["turntable { sphere(vec3(0), 1), spin = 'world' }"] = "turntable: 'spin' must be",
    ["turntable { sphere(vec3(0), 1), samples = 0 }"] = "render: 'samples' must be",
    ["turntable { {} }"] = "turntable: 'subject' is empty",
  } do
    t.write("s.lua", "\n" .. code)
    t.fails("s.lua", "rtlua: s.lua:2: " .. message)
  end
  t.equal(t.files(), "s.lua")
end)

t.finish()
