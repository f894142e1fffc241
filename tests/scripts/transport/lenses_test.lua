-- Shifted lenses, cameras from K, margins, cameras that move, and flow.
local t, m = require "harness", require "measure"
local glow = material.light(1)

local W, H, EYE, AT = 30, 20, vec3(2, 3, 7), vec3(0.3, 0.2, 0)
local K = { { 40, 0, 11.25 }, { 0, 25, 13.5 }, { 0, 0, 1 } }

local function each_pixel(picture, visit)
  for y = 1, picture.height do
    for x = 1, picture.width do visit(x, y, picture:get(x, y)) end
  end
end

-- The centre of a picture's light, in the coordinates of :project.
local function centroid(picture)
  local sum = vec3.zero
  each_pixel(picture, function(x, y, seen) sum = sum + vec3(x - 0.5, y - 0.5, 1) * seen.r end)
  return { sum.x / sum.z, sum.y / sum.z, 0 }
end

t.test("a shift slides the view by heights of the picture, and K is in pixels", function()
  t.near({ camera { shift = { 0.1, 0.25 } }:project({ 1, 0.5, -2 }, 200, 100) }, { 115, 62.5, 2 })
  t.near({ camera { k = K }:project({ 1, 0.5, -2 }, W, H) }, { 31.25, 7.25, 2 })
  t.near({ camera { k = K, ortho = true }:project({ 0.1, 0.2, -2 }, W, H) }, { 15.25, 8.5, 2 })
  for row = 1, 3 do t.near(camera { k = K }:matrices(W, H)[row], K[row]) end
  t.near(camera { k = K }.k[2], K[2])
  t.equal(camera { k = K }.vfov, nil)
  local shifted = camera { lookfrom = EYE, lookat = AT, hfov = 40, shift = { -0.2, 0.1 } }
  local copy = camera { lookfrom = EYE, lookat = AT, k = shifted:matrices(W, H) }
  t.near({ copy:project(vec3.up, W, H) }, { shifted:project(vec3.up, W, H) })
  t.near(keyframes { { 0, shifted }, { 1, camera { hfov = 40 } } }(0.5).shift[2], 0.05)
  t.near(keyframes { { 0, copy }, { 1, camera { k = K } } }(1).k[1], K[1])
end)

t.test("the picture shows a point where :project says", function()
  m.each({
    shifted = { vfov = 40, shift = { 0.2, -0.15 } }, parallel = { ortho = 5, shift = { -0.3, 0.1 } },
    k = { k = K }, blurred = { k = K, defocus_angle = 2, focus_dist = 4 },
  }, function(fields)
    fields.lookfrom, fields.lookat = EYE, AT
    local view = camera(fields)
    local spot = disk({ 1, 0.5, 0 }, EYE - AT, 0.4, glow)
    local x, y = view:project({ 1, 0.5, 0 }, W, H)
    t.near(centroid(m.render { world = spot, camera = view, width = W, height = H }), { x, y, 0 }, 0.03)
  end)
end)

t.test("a margin is the gap between the outline and the nearest edges", function()
  local corners = { vec3(5, 0, 0), vec3(8, 1, 1), vec3(5, 2.5, -1), vec3(6, 0.2, 2) }
  local subject = mesh { vertices = corners, faces = { { 1, 2, 3 }, { 1, 2, 4 }, { 2, 3, 4 } } }
  for _, fields in ipairs { { vfov = 20 }, { hfov = 70, lookfrom = EYE }, { ortho = true, lookfrom = EYE } } do
    for _, size in ipairs { vec3(300, 100, 0), vec3(100, 200, 0) } do
      fields.frame, fields.margin = subject, 0.1
      local view, low, high = camera(fields), vec3(1e9), vec3(-1e9)
      for _, corner in ipairs(corners) do
        local place = vec3(view:project(corner, size.x, size.y))
        low, high = low:min(place), high:max(place)
      end
      t.near(math.min(low.x, low.y), 10, 0.3)
      t.near((low + high) / 2 * vec3(1, 1, 0), size / 2, 1)
    end
  end
  local ball = camera { frame = sphere(vec3.zero, 1), vfov = 40, margin = 0.25 }
  t.near(1 / select(3, ball:project(vec3.zero, 80, 40)), math.sin(math.atan(0.5 * math.tan(math.rad(20)))), 1e-3)
end)

t.test("a camera that moves sees each thing for its share of the shutter", function()
  local half = quad({ 0, -99, -1 }, { 99, 0, 0 }, { 0, 198, 0 }, glow)
  local function toward(degrees)
    return camera { lookat = vec3.forward:rotate(vec3.up, degrees), vfov = 0.01 }
  end
  local function shifted(x) return camera { shift = { x, 0 }, ortho = 1 } end
  m.each({
    travels = { camera { ortho = 1e-4, lookfrom = { -3, 0, 0 }, lookat = { -3, 0, -1 },
      moved = camera { ortho = 1e-4, lookfrom = { 1, 0, 0 }, lookat = { 1, 0, -1 } } }, 1 / 4 },
    turns = { toward(100):move(toward(-20)), 1 / 6 },
    turns_round = { toward(-80):move(toward(99.999)), 80 / 180 },
    shifts = { shifted(-30):move(shifted(70)), 0.7 },
  }, function(case) t.near(m.mean(m.render { world = half, camera = case[1] }).r, case[2], 0.004) end)
  -- The middle of the last column is 7/8 of the view's half width from the axis, which grows from 1 to 3.
  local zooming = camera { vfov = 90, moved = camera { vfov = 2 * math.deg(math.atan(3)) } }
  local picture = m.render { world = half:translate { 2.1875, 0, 0 }, camera = zooming, antialias = false }
  t.near(picture:get(8, 4).r, 1 / 4, 0.005)
end)

t.test("a camera that keeps up with a shape sees it sharp", function()
  local ball, offset = sphere({ 0, 0, -3 }, 1, glow), vec3(2, 1, -1)
  local following = camera { moved = camera { offset, offset + vec3.forward } }
  local still = m.render { world = ball, samples = 16, antialias = false }
  local moving = m.render { world = ball:move(offset), camera = following, samples = 16, antialias = false }
  t.equal(m.unlike(moving, still), 0)
end)

t.test("a camera that dives is in the water for its share of the shutter", function()
  local water = material.principled { color = 1, transmission = 1, roughness = 0, ior = 1, absorb = 0.5 }
  local world = { box({ -9, -9, -9 }, { 9, 0, 9 }, water), quad({ -5, -5, -2 }, { 10, 0, 0 }, { 0, 10, 0 }, glow) }
  local function at(y) return camera { { 0, y, 0 }, { 0, y, -1 }, vfov = 0.01 } end
  t.near(m.mean(m.render { world = world, camera = at(1):move(at(-3)) }).r, 1 / 4 + 3 / 4 * 0.5 ^ 2, 0.004)
end)

local VIEW = camera { lookfrom = EYE, lookat = AT, vfov = 35 }
local LATER = camera { lookfrom = EYE + { 1, -0.5, 0.3 }, lookat = vec3.zero, vup = { 0.2, 1, 0 }, k = K }

-- The ray through the middle of a pixel, from the camera's matrices.
local function ray_through(view, x, y)
  local k, pose = view:matrices(W, H)
  local across = vec3(pose[1][1], pose[1][2], pose[1][3]) * (x - 0.5 - k[1][3]) / k[1][1]
    + vec3(pose[2][1], pose[2][2], pose[2][3]) * (y - 0.5 - k[2][3]) / k[2][2]
  return view.ortho and ray(EYE + across, AT - EYE) or ray(EYE, (AT - EYE):unit() + across)
end

t.test("flow is where :project puts a point at the end, less where it was", function()
  local offset, axis, block = vec3(0.5, 0.3, -1), vec3(1, 2, 0.5), box(vec3(-1), vec3(1))
  local crowd = {}
  for i = 1, 40 do crowd[i] = block:translate { 0.02 * i, 0, -0.03 * i } end
  local corners, later = { vec3(-2, -1, 0), vec3(2, -1, 0.5), vec3(2, 1.5, 0), vec3(-2, 1, -1) }, {}
  local function stretched(p) return p * vec3(1.2, 0.7, 1) + vec3(0.3 * p.y, 0, 0.2) end
  for i, corner in ipairs(corners) do later[i] = stretched(corner) end
  local motions = {
    deforming = { mesh { vertices = corners, moved = later, faces = { { 1, 2, 3, 4 } } }:spin(axis, 15),
      function(p) return stretched(p):rotate(axis, 15) end },
    still = { block, function(p) return p end },
    ball = { sphere(vec3.zero, 1.5):move(offset), function(p) return p + offset end },
    spinning_ball = { sphere(vec3.zero, 1.5):spin(axis, 30), function(p) return p:rotate(axis, 30) end },
    nested = { group { group(crowd):spin(axis, 25):scale(1.2):move(offset), sphere(vec3(99), 1) }:spin(vec3.up, -10),
      function(p) return (p:rotate(axis, 25) + offset):rotate(vec3.up, -10) end },
  }
  local parallel = camera { EYE, AT, ortho = 5, moved = camera { EYE + 1, vec3.zero, ortho = 6 } }
  m.each(motions, function(motion)
    for _, view in ipairs { VIEW, VIEW:move(LATER), parallel } do
      local hits = 0
      local picture = m.render { world = motion[1], camera = view, width = W, height = H, samples = 1, passes = "flow" }
      each_pixel(picture:pass("flow"), function(x, y, flow)
        local sight = ray_through(view, x, y)
        local hit = motion[1]:hit(sight)
        if view.ortho and not hit then return t.near(flow, 0) end
        local to_x, to_y = (view.moved or view):project(hit and motion[2](hit.point) or sight:at(1e9), W, H)
        t.near(flow, { to_x - x + 0.5, to_y - y + 0.5, 0 }, 2e-3)
        hits = hits + (hit and 1 or 0)
      end)
      assert(hits > 30)
    end
  end)
end)

t.test("a panorama's flow goes the short way round, and what ends up behind a camera has no finite one", function()
  local turning = camera { panorama = true, moved = camera { lookat = { 1, 0, -1 }, panorama = true } }
  local function flow_of(fields) return m.render(fields):pass("flow") end
  each_pixel(flow_of { world = {}, camera = turning, width = 16, passes = "flow" },
    function(_, _, flow) t.near(flow, { -2, 0, 0 }, 1e-4) end)
  t.equal(flow_of { world = sphere({ 0, 0, -3 }, 2):move { 0, 0, 9 }, passes = "flow" }:get(4, 4).r, math.huge)
end)

t.test("--resume notices each of these", function()
  for _, fields in ipairs { "", "shift = {0, 1}", "k = {{9, 0, 4}, {0, 9, 4}, {0, 0, 1}}", "moved = camera {}",
    "moved = camera { vfov = 8 }", "frame = ball, margin = 0.1", "frame = ball, margin = 0.2" } do
    local run = t.succeeds("--resume -e " .. t.quote(("local ball = sphere(vec3.zero, 1) render { {}, camera { %s },"
      .. "width = 8, samples = 1, output = 'a.png' }"):format(fields)))
    if fields ~= "" then t.contains(run.err, "the camera has changed") end
  end
end)

t.test("mistakes are named", function()
  for message, fields in pairs {
    ["'shift' must be a pair"] = { shift = 1 },
    ["'vfov' or 'k', not both"] = { k = K, vfov = 9 },
    ["'shift' or 'k', not both"] = { k = K, shift = { 0, 1 } },
    ["by rows, and with no skew"] = { k = { { 9, 0, 0 }, { 0, 9, 0 }, { 4, 4, 1 } } },
    ["must be above 0"] = { k = { { 9, 0, 4 }, { 0, -9, 4 }, { 0, 0, 1 } } },
    ["a panorama has no lens"] = { panorama = true, shift = { 0, 1 } },
    ["the same kind of view"] = { moved = camera { ortho = 1 } },
    ["'margin' needs a 'frame'"] = { margin = 0.1 },
    ["below 0.5"] = { frame = sphere(vec3.zero, 1), margin = 0.5 },
  } do
    t.raises(message, camera, fields)
  end
end)

t.finish()
