-- Smooth meshes of few faces are lit as their normals say, and let no light through.
local t, m, f = require "harness", require "measure", require "figures"
local SUN = vec3(1, 0.5, 0.3):unit()

local function smooth_ball(rings)
  local figure = f.ball(rings)
  return f.mesh(figure, { normals = figure.vertices, material = m.white })
end

-- The least and the greatest difference from Lambert's law, by the normal that :hit gives under each pixel.
local function errors(shape, size, lamp)
  local picture = m.render {
    world = { shape, lamp }, camera = camera { { 0, 0, 5 * size }, vec3.zero, ortho = 2 * size },
    width = 40, height = 40, samples = 4, max_depth = 2, antialias = false,
  }
  local low, high = 0, 0
  for row = 1, 40 do
    for column = 1, 40 do
      local hit = shape:hit(ray(vec3(column - 20.5, 20.5 - row, 100) * size / 20, vec3.forward))
      if hit and hit.normal.z > 0.5 then
        local off = picture:get(column, row).r - math.max(0, hit.normal:dot(SUN))
        low, high = math.min(low, off), math.max(high, off)
      end
    end
  end
  return low, high
end

t.test("a smooth ball is neither darker nor brighter than its normals say", function()
  m.each({ coarse = smooth_ball(5), medium = smooth_ball(16), large = smooth_ball(46) }, function(ball)
    m.each({ copied = ball, instanced = f.instanced(ball) }, function(form)
      m.each({ plain = vec3(1), tiny = vec3(1e-3), huge = vec3(1e3), mirrored = vec3(-1, 0.6, 0.8) }, function(scale)
        local size = math.abs(scale.x)
        m.each({ sun = light.sun(SUN, math.pi, 0), point = light.point(SUN * size * 1e3, math.pi * (size * 1e3) ^ 2) },
          function(lamp)
            local low, high = errors(form:scale(scale):rotate({ 1, 2, 3 }, 40), size, lamp)
            assert(low > -0.03 and high < 0.03, ("from %.3f to %.3f"):format(low, high))
          end)
      end)
    end)
  end)
end)

t.test("so it is under a light that both kinds of ray find", function()
  local ball = smooth_ball(4)
  m.each({ sun = light.sun(SUN, math.pi, 20), sphere = sphere(SUN * 600, 100, material.light(36)) }, function(lamp)
    for _, x in ipairs { 0.1, 0.3, 0.6 } do
      local cosine = ball:hit(ray({ x, 0.1, 5 }, vec3.forward)).normal:dot(SUN)
      local reading = m.radiance({ ball, lamp }, { x, 0.1, 5 }, vec3.forward, { max_depth = 2, samples = 32 })
      t.near(reading.mean, cosine, 0.03)
    end
  end)
end)

t.test("a small thing that stands on a smooth mesh keeps its shadow", function()
  local cube = f.mesh(f.cube(), { smooth = true })
  local world = { cube, box({ 0, 1, -0.3 }, { 0.3, 1.1, 0.3 }), light.sun({ 1, 1, 0 }, 3) }
  t.equal(m.radiance(world, { -0.05, 2, 0 }, vec3.down, { max_depth = 2, samples = 4 }).mean, 0)
end)

local function is_black(world, eye)
  t.equal(m.mean(m.render { world = world, camera = eye, width = 32, height = 32, samples = 8 }), color(0))
end

t.test("no light reaches a smooth mesh through the floor that it is sunk in", function()
  local floor = plane(vec3.zero, vec3.up, m.white)
  m.each({ copied = smooth_ball(3), instanced = f.instanced(smooth_ball(3)) }, function(ball)
    for _, height in ipairs { 1, 0.7, 0, -0.8 } do
      local world = { floor, ball:rotate({ 1, 2, 3 }, 40):translate { 0, height, 0 }, light.sun({ 1, -0.4, 0.5 }, 3) }
      is_black(world, camera { { 3, 0.5, 3 }, { 0, 0.2, 0 }, vfov = 25 })
    end
  end)
end)

t.test("nor through a lid that lies close on it", function()
  local world = { f.mesh(f.cube(), { smooth = true }), box(vec3(-1.02), vec3(1.02)), light.sun(SUN, 3) }
  is_black(world, camera { { 0.2, 1.01, 0.3 }, { 0.2, 0, 0.3 }, ortho = 1.2 })
end)

t.test("a closed room with smooth normals is dark inside, and lets no light out", function()
  m.each({ ball = smooth_ball(3), cube = f.mesh(f.cube(), { smooth = true }),
    inward = f.mesh(f.rewound(f.cube(), 1), { smooth = true }) }, function(room)
    m.each({ copied = room, instanced = f.instanced(room) }, function(form)
      is_black({ form, light.sun(SUN, 3), light.point({ 0, 1.3, 0.2 }, 3) }, camera { panorama = true })
      is_black({ form, light.point({ 0.1, 0.5, 0.2 }, 3) }, camera { { 2, 3, 4 }, vec3.zero, vfov = 35 })
    end)
  end)
end)

t.finish()
