-- :fit, :transform, and what a hit tells of its surface.
local t, f = require "harness", require "figures"

local function spans(shape, low, high)
  local found_low, found_high = shape:bounds()
  t.near(found_low, low)
  t.near(found_high, high)
end

local function hit_at(shape, x, y) return assert(shape:hit(ray(vec3(x, y, 9), vec3.forward)), "missed") end

t.test(":fit stands a shape on the floor at a size", function()
  local brick = box(vec3(10, 20, 30), vec3(18, 22, 34))
  spans(brick:fit(), { -0.5, 0, -0.25 }, { 0.5, 0.25, 0.25 })
  spans(brick:fit { size = 4 }, { -2, 0, -1 }, { 2, 1, 1 })
  spans(group { sphere(vec3(5), 3), plane(vec3.zero, vec3.up) }:fit(2), { -1, 0, -1 }, { 1, 2, 1 })
  t.raises("'size'", brick.fit, brick, 0)
  t.raises("no size", brick.fit, group {})
end)

t.test(":transform takes rows, with the offset last", function()
  local cube, rows = box(vec3.zero, vec3(1)), { { 0, -2, 0, 10 }, { 1, 0, 0, 20 }, { 0, 0, 3, 30 } }
  spans(cube:transform(rows), { 8, 20, 30 }, { 10, 21, 33 })
  rows[4] = { 0, 0, 0, 1 }
  spans(cube:transform { matrix = rows }, { 8, 20, 30 }, { 10, 21, 33 })
  local sheared = hit_at(cube:transform { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 1, 0, 1, 0 } }, 0.5, 0.5)
  t.near(sheared.point, { 0.5, 0.5, 1.5 }, 1e-5)
  t.near(sheared.normal, vec3(-1, 0, 1):unit(), 1e-5)
  t.raises("last column", cube.transform, cube, { rows[1], rows[2], rows[3], { 1, 2, 3, 1 } })
  t.raises("flatten", cube.transform, cube, { rows[1], rows[2], rows[2] })
  t.raises("'matrix'", cube.transform, cube, { rows[1], rows[2], { 0, 0, 1, 0 / 0 } })
  for _, wrong in ipairs { 1, { 1, 2, 3 }, { rows[1], rows[2] }, { rows[1], rows[2], { 0, 0, 1 } } } do
    t.raises("3 or 4 rows of 4 numbers", cube.transform, cube, wrong)
  end
end)

t.test("a hit has the outermost tag and material", function()
  local red, lamp = material.lambertian "#ff0000", material.light(2)
  local ball = sphere(vec3.zero, 1, red)
  for _, wrap in ipairs { function(shape) return shape end, f.instanced } do
    local bare = hit_at(wrap(sphere(vec3.zero, 1)), 0, 0)
    assert(bare.tag == nil and bare.material == nil)
    t.equal(hit_at(wrap(sphere(vec3.zero, 1)):hide("camera"), 0, 0).material, nil)
    local pair = wrap(group { ball:tag(0), wrap(ball:tag(1)):with(lamp):tag(7):translate { 3, 0, 0 } })
    local left, right = hit_at(pair, 0, 0), hit_at(pair, 3, 0)
    assert(left.tag == 0 and left.material == red and right.tag == 7 and right.material == lamp)
    assert(left.material ~= lamp)
  end
  hit_at(sphere(vec3.zero, 2, material.metal(0.25)), 0, 0)
  collectgarbage()
  t.equal(hit_at(sphere(vec3.zero, 2, material.metal(0.25)), 0, 0).material, material.metal(0.25))
end)

t.test("a hit has the uv that a texture gets", function()
  local card = quad({ -1, -1, 0 }, { 4, 0, 0 }, { 0, 2, 0 })
  local hit = hit_at(card, 0, 0.5)
  t.near(vec3(hit.u, hit.v, 0), { 0.25, 0.75, 0 }, 1e-5)
  local shown = material.unlit(function(_, _, u, v) return color(u, v, 0) end)
  local sheet = mesh { vertices = { { -1, -1, 0 }, { 3, -1, 0 }, { -1, 3, 0 } }, faces = { { 1, 2, 3 } },
    uvs = { { 0.5, 0.5 }, { 0, 1 }, { 0.25, 0 } } }
  for _, shape in ipairs { sphere(vec3.zero, 1), box(vec3(-1), vec3(1)), cylinder(vec3.down, vec3.up, 1), sheet } do
    for _, form in ipairs { shape, f.instanced(shape):rotate(vec3(1, 2, 3), 25) } do
      local view = camera { lookfrom = vec3(0.3, 0.2, 9), lookat = vec3(0.3, 0.2, 0), ortho = 1e-3 }
      local seen = render { world = form:with(shown), camera = view, width = 1, height = 1, samples = 1,
        output = false }
      hit = hit_at(form, 0.3, 0.2)
      t.near(vec3(hit.u, hit.v, 0), (seen:get(1, 1)), 1e-3)
    end
  end
end)

t.finish()
