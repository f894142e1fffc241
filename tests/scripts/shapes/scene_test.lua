local t = require "harness"

local function picture(fields)
  fields.output, fields.width, fields.samples = false, fields.width or 32, fields.samples or 16
  return render(fields)
end

local glass, ground = material.dielectric(), sphere({ 0, -101, -3 }, 100)
local ball = sphere({ 1, 0, -3 }, 0.8, glass)

local function looks_like_ball(shape)
  t.near(t.difference(picture { world = { ground, shape } }, picture { world = { ground, ball } }), 0, 1e-4)
end

t.test("transforms apply in the order written", function()
  looks_like_ball(sphere(vec3.zero, 0.4, glass):scale(2):translate { 1, 0, -3 })
  looks_like_ball(sphere(vec3.zero, 0.4, glass):translate { 0.5, 0, -1.5 }:scale(2))
  looks_like_ball(sphere({ 3, 0, 1 }, 0.8, glass):rotate(vec3.up * 5, 90))
  looks_like_ball(group { group { sphere({ 0, 0, 0 }, 0.8, glass):translate { 0, -1, 0 } }:rotate(vec3.backward, 90) }
    :translate { 0, 0, -3 })
  assert(t.difference(picture { world = { ground } }, picture { world = { ground, ball } }) > 0.005)
end)

t.test("mirrored glass keeps its inside", function()
  looks_like_ball(sphere({ -1, 0, 3 }, 0.8, glass):scale(-1))
end)

t.test("lists nest, and skip false", function()
  looks_like_ball { false, { {}, { ball } }, false }
  looks_like_ball(group(false, ball, sphere({ 0, 0, -1 }, 0)))
  local deep = ball
  for _ = 1, 5000 do deep = group { deep } end
  looks_like_ball(deep)
  for _ = 1, 50000 do deep = deep:translate(vec3.zero) end
  looks_like_ball(deep)
end)

t.test("a shape without a material is a lambertian of 0.5", function()
  t.near(picture { world = sphere({ 0, 0, -2 }, 1), background = 1 }:get(16, 9), 0.5)
end)

t.test("of many shapes in one place one is seen all over, whatever their order", function()
  local forward, backward = {}, {}
  for i = 1, 100 do forward[i] = sphere({ 0, 0, -2 }, 1, material.metal(0.5 + i / 200)) end
  for i = 1, 100 do backward[i] = forward[101 - i] end
  local seen = picture { world = forward, background = 1 }
  local which = 200 * (seen:get(16, 9).r - 0.5)
  t.near(which, math.floor(which + 0.5), 1e-3)
  t.near(seen:get(14, 7), seen:get(16, 9))
  t.near(t.difference(seen, picture { world = backward, background = 1 }), 0)
end)

-- Under a sky from black to white, a pixel shows (y + 1) / 2 of its direction.
local function height_seen(view, width, height, x, y)
  local ramp = sky.gradient(0, 1)
  local seen = picture { camera = view, width = width, height = height, antialias = false, background = ramp }
  return 2 * seen:get(x, y).r - 1
end

t.test("vfov, hfov and fov span their sides", function()
  t.near(height_seen(camera {}, 4, 2, 1, 1), vec3(-1.5, 0.5, -1):unit().y)
  t.near(height_seen(camera { hfov = 90 }, 4, 2, 1, 1), vec3(-0.75, 0.25, -1):unit().y)
  t.near(height_seen(camera { fov = 90 }, 4, 2, 1, 2), vec3(-0.75, -0.25, -1):unit().y)
  t.near(height_seen(camera { fov = 90 }, 2, 4, 1, 1), vec3(-0.25, 0.75, -1):unit().y)
end)

t.test("+x is on the right, and vup rolls the camera", function()
  local seen = picture { world = sphere({ 2, 0, -2 }, 1, material.lambertian(0)), background = 1 }
  t.equal(seen:get(25, 9), vec3.zero)
  t.equal(seen:get(8, 9), vec3.one)
  t.near(height_seen(camera { vup = vec3.down }, 1, 2, 1, 1), -vec3(0, 0.5, -1):unit().y)
end)

t.test("the camera can look straight down, with -z at the top", function()
  local seen = picture {
    world = sphere({ 0, 0, -3 }, 1, material.lambertian(0)), background = 1,
    camera = camera { lookfrom = { 0, 5, 0 }, lookat = vec3.zero },
  }
  t.equal(seen:get(16, 4), vec3.zero)
  t.equal(seen:get(16, 15), vec3.one)
end)

t.test("the focus is on lookat unless told otherwise", function()
  local function with_focus(distance)
    return picture { world = ball, camera = camera { lookat = { 0, 3, -4 }, defocus_angle = 9, focus_dist = distance } }
  end
  t.equal(t.difference(with_focus(nil), with_focus(5)), 0)
  assert(t.difference(with_focus(nil), with_focus(1)) > 0)
end)

t.test("the size follows from what is given", function()
  local function size(fields)
    fields.output, fields.samples = false, 1
    local seen = render(fields)
    return seen.width .. "x" .. seen.height
  end
  t.equal(size {}, "800x450")
  t.equal(size { width = 100 }, "100x56")
  t.equal(size { width = 100, aspect_ratio = 1.5 }, "100x67")
  t.equal(size { height = 90 }, "160x90")
  t.equal(size { width = 3, aspect_ratio = 100 }, "3x1")
end)

t.test("the returned image is linear, before exposure", function()
  t.near(picture { background = "#ff8000", exposure = 3, gamma = 2 }:get(1, 1), color("#ff8000"))
end)

t.finish()
