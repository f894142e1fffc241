-- Lights with one side, and light.area, held to closed forms.
local t, m = require "harness", require "measure"
local pi, up = math.pi, vec3.up
local front = material.light { 1, sides = 1 }

-- The irradiance from a radiance of 1, on the axis of a rectangle at the distance h.
local function under_rectangle(width, depth, h)
  local x, y = width / 2 / h, depth / 2 / h
  local a, b = math.sqrt(1 + x * x), math.sqrt(1 + y * y)
  return 2 * (x / a * math.atan(y / a) + y / b * math.atan(x / b))
end

local SQUARE = under_rectangle(2, 2, 1)
local corners = { { -1, 1, -1 }, { 1, 1, -1 }, { 1, 1, 1 }, { -1, 1, 1 } }

-- Each is above the origin, and faces it.
local function panels(look)
  return {
    quad = { quad(corners[1], { 2, 0, 0 }, { 0, 0, 2 }, look), SQUARE },
    triangles = {
      group(triangle(corners[1], corners[2], corners[3], look), triangle(corners[1], corners[3], corners[4], look)),
      SQUARE,
    },
    disk = { disk(up, vec3.down, 1, look), pi / 2 },
  }
end

t.test("only the front shines, however the shape is placed", function()
  local places = {
    still = function(shape) return shape end,
    mirrored = function(shape) return shape:scale { -1, 1, 1 } end,
    moving = function(shape) return shape:move { 1e-6, 0, 0 } end,
    both = function(shape) return shape:scale({ 1, 1, -1 }):move { 1e-6, 0, 0 } end,
  }
  for _, look in ipairs { front, material.light { function(p) return 1 + 1e-9 * p.x end, sides = 1 } } do
    m.each(panels(look), function(panel)
      m.each(places, function(place)
        local shape = place(panel[1])
        m.agrees(m.irradiance(shape), panel[2])
        t.near(m.irradiance(shape:scale({ 1, -1, 1 }):translate { 0, 2, 0 }).mean, 0, 0)
        t.near(m.radiance(shape, { 0.1, 0, 0.2 }, up, { samples = 1 }).mean, 1, 1e-6)
        t.near(m.radiance(shape, { 0.1, 2, 0.2 }, vec3.down, { samples = 1, background = 1 }).mean, 0, 0)
      end)
    end)
  end
end)

t.test("a bent pair of triangles, and closed shapes, shine outward", function()
  local function roof(look)
    local bent = { corners[1], { 1, 1.5, -1 }, corners[3], corners[4] }
    return mesh { bent, { { 1, 2, 3 }, { 1, 3, 4 } }, material = look }
  end
  m.agrees(m.irradiance(roof(front)), m.irradiance(roof(material.light(1)), { samples = 4096 }).mean)
  m.agrees(m.irradiance(sphere(2 * up, 1, front)), pi / 4)
  m.agrees(m.irradiance(box({ -1, 1, -1 }, { 1, 2, 1 }, front)), SQUARE)
  t.near(m.irradiance(sphere(2 * up, -1, front)).mean, 0, 0)
  t.near(m.irradiance(sphere(vec3.zero, 3, front)).mean, 0, 0)
  m.agrees(m.irradiance(sphere(vec3.zero, -3, front)), pi)
end)

t.test("lights that face away take no samples", function()
  local lamp, all = light.area { 10 * up, size = 0.1, color = 100 }, {}
  for i = 1, 20 do all[i] = light.area { { i, 3, 0 }, lookat = { i, 4, 0 }, color = 100 } end
  local reading = m.irradiance({ lamp, all }, { samples = 1 })
  t.near(reading.mean, 1, 1e-2)
  assert(reading.error < 1e-3, reading.error)
end)

t.test("`sides` is 1 or 2, and can be read and replaced", function()
  assert(front.sides == 1 and material.light(1).sides == 2 and front:with { emit = 3 }.sides == 1)
  t.near(m.radiance(disk(up, up, 1, front:with { sides = 2 }), vec3.zero, up).mean, 1, 0)
  assert(select(2, pcall(material.light, 1, 3)):find "'sides'")
end)

t.test("an area light has the light of a point, spread over its rectangle", function()
  m.agrees(m.irradiance(light.area { up, size = 2, color = 4 }), SQUARE)
  m.agrees(m.irradiance(light.area(up, vec3.zero, { 3, 0.5 }, 1.5)), under_rectangle(3, 0.5, 1))
  for _, size in ipairs { 0, 1e-9, 0.01 } do
    m.agrees(m.irradiance(light.area { { 3, 4, 0 }, size = size, color = 25 }), 0.8)
  end
  m.agrees(m.irradiance(light.area { 5 * up, lookat = { 3, 1, 0 }, size = 0.01, color = 25 }), 0.8)
  m.agrees(m.irradiance(light.area({ { 1, 0, 0 }, size = 2, color = 4 }):rotate({ 0, 0, 1 }, 90):scale(7)), SQUARE)
  m.agrees(m.irradiance(light.area({ up, size = 2, color = 4 }):with(m.black):move { 1e-6, 0, 0 }), SQUARE)
end)

t.test("it blocks no light, not even in a mirror", function()
  local near, far = light.area { up, size = 2, color = 4 }, light.area { 2 * up, size = 4, color = 32 }
  local away = light.area { 0.5 * up, lookat = up, size = 9 }
  m.agrees(m.irradiance({ near, far, away, light.sun(up, 2, 20) }, { background = 0.5 }), 3 * SQUARE + 2 + pi / 2)
  local mirror = plane(vec3.zero, up, material.metal(1))
  m.agrees(m.radiance({ mirror, near, far, away }, 9 * up, vec3.down, { background = 0.5 }), 1 + 2 + 0.5)
end)

t.test("the camera, the passes and :hit do not see it, and its width is level", function()
  local lamp = light.area { { 0, 0, -1 }, size = { 4, 1 }, color = 4 }
  t.near(m.radiance(lamp, vec3.zero, { 0, 0, -1 }, { background = 0.25 }).mean, 0.25, 1e-6)
  assert(not lamp:hit(ray(vec3.zero, { 0, 0, -1 })) and not lamp:bounds())
  local world = { lamp, plane({ 0, 0, 1 }, { 0, 0, -1 }, material.metal(1)) }
  t.near(m.radiance(world, { 1.9, 0.4, 0 }, { 0, 0, 1 }).mean, 1, 1e-6)
  t.near(m.radiance(world, { 0.4, 0.6, 0 }, { 0, 0, 1 }).mean, 0, 0)
end)

t.test("it may lie in a ceiling, which stays shut", function()
  local room = { light.area { up, size = 2, color = 4 }, plane(up, up, m.black) }
  m.agrees(m.irradiance(room, { background = 5 }), SQUARE)
end)

t.test("fog and tinted glass dim it as they do a shape that shines", function()
  local fog = volume(box({ -9, 0.5, -9 }, { 9, 5, 9 }), 0.7, 0)
  local mirror, lamp = plane(vec3.zero, up, material.metal(1)), light.area { 2 * up, size = 2, color = 4 }
  m.agrees(m.radiance({ mirror, fog, lamp }, 0.1 * up, vec3.down), math.exp(-0.7 * 1.5))
  local ink = box({ -9, 1, -9 }, { 9, 5, 9 }, material.principled { 1, 0, 0, 1, 1, absorb = 0.5 })
  m.agrees(m.radiance({ mirror, ink, lamp }, 0.1 * up, vec3.down), 0.5)
end)

t.test("its shaft in haze is a point light's, times the cosine", function()
  local density = 1e-4
  local world = { light.area { up, size = 0.01, color = 1 / density }, volume(box(vec3(-2), vec3(2)), density) }
  local slant = m.integral(function(y) return (1 - y) / (0.25 + (1 - y) ^ 2) ^ 1.5 end, -2, 1, 3000)
  m.agrees(m.radiance(world, { 0.5, 3, 0 }, vec3.down, { max_depth = 2, samples = 64 }), slant / (4 * pi))
end)

t.test("it makes caustics, and only in front", function()
  local function floor_under(lookat)
    local world = {
      plane(vec3.zero, up, material.lambertian(0.02)),
      quad({ 1, 0, -5 }, { 0, 9, 0 }, { 0, 0, 10 }, material.metal(1)),
      light.area { 2 * up, lookat = lookat, size = 0.02, color = 8 },
    }
    return m.mean(m.render { world = world, camera = m.beam(0.5 * up, vec3.down, 0.1), samples = 1024 }).r * pi / 0.02
  end
  local direct, mirrored = 8 / 4 * 0.5 ^ 0.5, 8 / 8 * 0.5 ^ 0.5
  t.near(floor_under { 1, 1, 0 }, direct + mirrored, 0.04)
  t.near(floor_under { -1, 2.5, 0 }, 0, 0)
end)

t.test("it throws shadows on a catcher", function()
  local world = {
    plane(vec3.zero, up, material.shadow_catcher()),
    quad({ 0, 1, -9 }, { 9, 0, 0 }, { 0, 0, 18 }, m.black),
    light.area { 2 * up, size = 1, color = 9 },
  }
  local picture = m.render { world = world, camera = m.beam(0.5 * up, vec3.down), background = 1e-4 }
  m.agrees(m.reading(picture, 1e4), 0.5)
end)

t.test("bad arguments are named", function()
  local cases = {
    ["'size' must be a number or {width, height}"] = { up, size = { 1, 2, 3 } },
    ["'size' must be 0 or more"] = { up, size = { 1, -1 } },
    ["the same point"] = { vec3.zero },
    ["'color'"] = { up, color = -1 },
  }
  m.each(cases, function(fields, message)
    local _, problem = pcall(light.area, fields)
    assert(tostring(problem):find(message, 1, true), problem)
  end)
end)

t.finish()
