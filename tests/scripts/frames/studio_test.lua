-- What a turntable gives a bare model, and what it leaves alone.
local t = require "harness"
local rt = require "rtlua"

-- A slab that is not at the origin, with a foot at one end.
local function load_model(paint)
  t.write("part.obj", "v 9 5 0\nv 11 5 0\nv 11 7 0\nv 9 7 0\nv 11 5 1\nf 1 2 3 4\nf 2 5 3\nf 1 5 2\n")
  return model(t.folder .. "/part.obj", { material = paint })
end

local function jobs_of(fields)
  local jobs, real = {}, rt.render
  rt.render = function(job) jobs[#jobs + 1] = job end
  fields.frames = fields.frames or 1
  local ok, problem = pcall(turntable, fields)
  rt.render = real
  assert(ok, problem)
  return jobs
end

local function has_floor(job) return group(job.world):hit(ray({ 100, 50, 0 }, vec3.down)) ~= nil end

local function small(job, width, height)
  job.width, job.height, job.samples, job.noise, job.output = width, height, 16, nil, false
  return render(job)
end

t.test("only a bare model gets a studio unasked", function()
  local part, ball = load_model(), sphere(vec3.zero, 1)
  for _, fields in ipairs { { part }, { { part:scale(2):with(material.metal(1)), ball } }, { ball, studio = true } } do
    local job = jobs_of(fields)[1]
    assert(job.background and job.tonemap == "neutral" and has_floor(job))
  end
  for _, fields in ipairs {
    { ball },
    { part, studio = false },
    { part, background = 1 },
    { part, world = ball },
    { { part, light.sun(vec3.up) } },
  } do
    local job = jobs_of(fields)[1]
    assert(job.background == fields.background and not job.tonemap and not job.noise and not has_floor(job))
  end
end)

t.test("what the call gives wins over the studio", function()
  local part = load_model()
  local job = jobs_of({ part, floor = false, tonemap = "agx", samples = 3 })[1]
  assert(job.background and job.tonemap == "agx" and job.samples == 3 and not job.noise and not has_floor(job))
  job = jobs_of({ part, denoise = true })[1]
  assert(job.samples == 16 and not job.noise and jobs_of({ part, denoise = true, samples = 5 })[1].samples == 5)
  assert(not has_floor(jobs_of({ part, elevation = -10 })[1]))
  assert(has_floor(jobs_of({ part, background = 1, floor = true })[1]))
  t.raises("turntable: 'studio' must be true or false", turntable, { part, studio = 1 })
end)

t.test("the command's options count as the call's would", function()
  local function samples(fields, options)
    t.write("a.lua", ("require('rtlua').render = function(job) print(job.samples) os.exit() end "
      .. "turntable { sphere(vec3.zero, 1), studio = true, %s }"):format(fields))
    return t.succeeds(options .. " a.lua").out
  end
  t.equal(samples("", "--denoise"), "16\n")
  t.equal(samples("denoise = true", "--noise 0.002"), "nil\n")
  t.equal(samples("denoise = true", "--time 1"), "nil\n")
end)

t.test("the model stands on its shadow, and both stay in the picture all the way round", function()
  local part = load_model(material.normal())
  t.near(group(jobs_of({ part })[1].world):hit(ray({ 100, 50, 0 }, vec3.down)).point.y, 5, 1e-3)
  for _, spin in ipairs { "subject", "camera" } do
    for _, size in ipairs { { 32, 18 }, { 20, 20 } } do
      for _, job in ipairs(jobs_of { part, frames = 5, spin = spin, transparent = true }) do
        local picture, rim, shadow = small(job, size[1], size[2]), 0, 0
        for i = 0, picture.width * picture.height - 1 do
          local x, y = i % picture.width + 1, i // picture.width + 1
          local seen, alpha = picture:get(x, y)
          if seen == color(0) then shadow = shadow + alpha end
          if x == 1 or y == 1 or x == picture.width or y == picture.height then
            assert(seen == color(0), "the model touches the edge")
            rim = rim + alpha / (2 * picture.width + 2 * picture.height - 4)
          end
        end
        assert(shadow > 1 and rim < 0.05, ("%s: shadow %g, at the rim %g"):format(spin, shadow, rim))
      end
    end
  end
end)

t.test("the subject reaches the margin as it turns, whatever its shape and the picture's", function()
  local shapes = {
    tall = { vec3(5, 0, 0.2), vec3(5.3, 0, -0.2), vec3(4.7, 0, -0.2), vec3(5, 4, 0) },
    flat = { vec3(-3, 0, -1), vec3(3, 0, -1), vec3(3, 0.1, 1), vec3(-3, 0, 1) },
    top_heavy = { vec3(0, 0, 0), vec3(1, 2, 0), vec3(-1, 2, 0.5), vec3(0, 2, -1) },
  }
  for name, corners in pairs(shapes) do
    local subject = mesh { vertices = corners, faces = { { 1, 2, 3 }, { 1, 3, 4 } } }
    for _, case in ipairs { { 160, 90, 20, 0.08 }, { 90, 160, 20, 0.2 }, { 90, 90, -50, 0 }, { 160, 90, 90, 0.1 } } do
      local width, height, elevation, margin = table.unpack(case)
      local gap = math.huge
      for _, job in ipairs(jobs_of { subject, spin = "camera", frames = 36, elevation = elevation, margin = margin }) do
        for _, corner in ipairs(corners) do
          local x, y = job.camera:project(corner, width, height)
          gap = math.min(gap, x, y, width - x, height - y)
        end
      end
      -- From straight above, the camera must first of all stay clear of a tall thing's tip.
      local most = name == "tall" and elevation == 90 and 0.5 or margin + 0.02
      assert(gap / 90 > margin - 1e-6 and gap / 90 < most, ("%s: %g for %g"):format(name, gap / 90, margin))
    end
  end
end)

t.test("a catcher's fade can be turned off", function()
  local fading = material.shadow_catcher { fade = 0.25 }
  t.equal(fading:with { fade = 0 }.fade, 0)
  t.raises("'fade' must be from 0 to 0.5", fading.with, fading, { fade = -1 })
end)

t.test("a catcher's shadow fades out before the picture's edge", function()
  local roof = quad({ -99, 9, -99 }, { 198, 0, 0 }, { 0, 0, 198 })
  local picture = render {
    world = { roof, plane(vec3.zero, vec3.up, material.shadow_catcher():with { fade = 0.25 }), light.sun(vec3.up) },
    camera = camera { vec3.up, vec3.zero }, background = 0, transparent = true, antialias = false,
    width = 30, height = 20, samples = 4, output = false,
  }
  for x = 1, 30 do
    t.near(select(2, picture:get(x, 10)), ease.smooth((math.min(x - 0.5, 30.5 - x) - 1) / 5), 1e-3)
    t.equal(select(2, picture:get(x, 20)), 0)
  end
end)

t.test("a subject that looks the same from all sides does not flicker", function()
  local jobs = jobs_of { sphere(vec3.zero, 1, material.lambertian(0.8)), studio = true, frames = 7 }
  t.near(t.difference(small(jobs[1], 32, 18), small(jobs[2], 32, 18)), 0, 1e-4)
end)

t.finish()
