-- The helpers that make distance functions, against distances known from geometry.
local t = require "harness"

local sqrt = math.sqrt

-- Each row is x, y, z and the distance there.
local function has_distances(solid, rows)
  for _, row in ipairs(rows) do t.near(solid(vec3(row[1], row[2], row[3])), row[4], 1e-9) end
end

local function agree(a, b)
  for _ = 1, 200 do
    local p = vec3.random(-4, 4)
    t.near(a(p), b(p), 1e-9)
  end
end

local ball, cube = sdf.sphere(1), sdf.box(2)

t.test("a sphere, a box, a torus and a plane", function()
  has_distances(sdf.sphere({ 1, 2, 3 }, 2), { { 1, 2, 3, -2 }, { 4, 6, 3, 3 } })
  has_distances(sdf.box(vec3(2, 4, 6), vec3.zero),
    { { 1, 2, 3, -1 }, { 1, 2, 5.5, -0.5 }, { 1, -3, 3, 3 }, { 5, 8, 1, 5 }, { -1, -2, -2, 3 } })
  has_distances(sdf.torus({ 0, 1, 0 }, 3, 1), { { 0, 5, 0, 4 }, { 0, 1, -3, -1 }, { 6, 1, 8, 6 } })
  has_distances(sdf.plane({ 0, 1, 0 }, { 0, 3, 4 }), { { 9, 4, 4, 5 }, { 0, 0, 0, -0.6 } })
end)

t.test("a cylinder, a capsule and a cone", function()
  has_distances(sdf.cylinder({ 1, 0, 0 }, { 5, 0, 0 }, 1),
    { { 3, 0, 0, -1 }, { 4.75, 0, 0, -0.25 }, { 2, 3, 4, 4 }, { -1, 0.5, 0, 2 }, { 8, 0, 5, 5 } })
  has_distances(sdf.capsule({ 1, 0, 0 }, { 5, 0, 0 }, 1), { { 1, 0, 0, -1 }, { 2, 3, 4, 4 }, { 8, 0, 4, 4 } })
  -- The triangle through this cone has sides of 5, 5 and 6, and so a circle of radius 1.5 inside it.
  has_distances(sdf.cone(vec3.zero, { 0, 4, 0 }, 3),
    { { 0, 1.5, 0, -1.5 }, { 0, 6, 0, 2 }, { 1, -2, 0, 2 }, { 0, -4, 6, 5 }, { 5.5, 5, 0, 5 }, { 1, 0.1, 0, -0.1 } })
end)

t.test("a solid that has shrunk to a point is still a distance", function()
  for _, name in ipairs { "cylinder", "capsule", "cone" } do has_distances(sdf[name](0, 0), { { 3, 4, 0, 5 } }) end
end)

t.test("the short forms stand about the origin, and arguments may have names", function()
  agree(ball, sdf.sphere(vec3.zero, 1))
  agree(ball, sdf.sphere { radius = 1 })
  agree(ball, sdf.sphere { center = { 0, 0, 0 }, radius = 1 })
  agree(sdf.box { 2, 4, 6 }, sdf.box({ -1, -2, -3 }, { 1, 2, 3 }))
  agree(cube, sdf.box { size = 2 })
  agree(sdf.torus { 2, tube_radius = 1 }, sdf.torus(vec3.zero, 2, 1))
  agree(sdf.plane(vec3.up), function(p) return p.y end)
  for _, name in ipairs { "cylinder", "capsule", "cone" } do
    agree(sdf[name](0.5, 2), sdf[name](vec3.down, vec3.up, 0.5))
    agree(sdf[name] { radius = 0.5, height = 2 }, sdf[name] { vec3.down, vec3.up, radius = 0.5 })
  end
end)

t.test("union, intersection and difference take any number of solids, also in lists", function()
  local left, right = sdf.sphere({ -1, 0, 0 }, 2), sdf.sphere({ 1, 0, 0 }, 2)
  has_distances(sdf.union(left, right), { { 5, 0, 0, 2 }, { -4, 0, 0, 1 } })
  has_distances(sdf.intersection(left, right), { { 0, 0, 0, -1 }, { 2, 0, 0, 1 }, { 0, sqrt(3), 0, 0 } })
  has_distances(sdf.difference(left, right), { { -2, 0, 0, -1 }, { 0, 0, 0, 1 } })
  agree(sdf.difference(sdf.box(5), left, right), sdf.difference(sdf.box(5), sdf.union(left, right)))
  agree(sdf.union { left, false, { right, { cube } } }, sdf.union(left, right, cube))
end)

t.test("a smooth operation fills a corner with a parabola, from `radius` along each wall", function()
  local floor, wall = sdf.plane(vec3.up), sdf.plane(vec3.right)
  -- Bezier's curve through (2, 0), the corner and (0, 2).
  for s = 0, 1, 0.125 do
    local x, y = 2 * s ^ 2, 2 * (1 - s) ^ 2
    has_distances(sdf.smooth_union(floor, wall, 2), { { x, y, 0, 0 }, { 5, 1, 0, 1 } })
    has_distances(sdf.smooth_intersection { floor, wall, radius = 2 }, { { -x, -y, 0, 0 } })
    has_distances(sdf.smooth_difference({ floor, wall }, 2), { { x, -y, 0, 0 } })
  end
  agree(sdf.smooth_union(floor, wall, 0), sdf.union(floor, wall))
end)

t.test("round, shell and blend", function()
  has_distances(sdf.round(cube, 1), { { 2, 0, 0, 0 }, { 4, 5, 0, 4 } })
  has_distances(sdf.shell(ball, 0.2), { { 0, 0, 0, 0.9 }, { 1, 0, 0, -0.1 }, { 0, 1.1, 0, 0 } })
  agree(sdf.blend(ball, sdf.sphere(3), 0.25), sdf.sphere(1.5))
  agree(sdf.blend(ball, sdf.sphere(3), 1), sdf.sphere(3))
  has_distances(sdf.blend(ball, sdf.sphere(3), 1.5), { { 4, 0, 0, 0 } })
end)

t.test("translate, rotate, scale and mirror move a solid as the methods move a shape", function()
  local bead = sdf.sphere({ 2, 0, 0 }, 0.5)
  agree(sdf.translate(bead, { 0, 1, 2 }), sdf.sphere({ 2, 1, 2 }, 0.5))
  agree(sdf.rotate(bead, vec3.up, 90), sdf.sphere({ 0, 0, -2 }, 0.5))
  agree(sdf.rotate(bead, vec3.one, 120), sdf.sphere({ 0, 2, 0 }, 0.5))
  agree(sdf.scale(bead, -2), sdf.sphere({ -4, 0, 0 }, 1))
  has_distances(sdf.scale(ball, { 2, 3, 4 }), { { 0, 3, 0, 0 }, { 0, 0, 4, 0 }, { 5, 0, 0, 3 } })
  agree(sdf.mirror(bead), sdf.union(bead, sdf.sphere({ -2, 0, 0 }, 0.5)))
  agree(sdf.mirror(bead, { -1, 1, 0 }), sdf.union(bead, sdf.sphere({ 0, 2, 0 }, 0.5)))
end)

t.test("a twist turns each level, and never overstates a distance", function()
  local twisted, surface = sdf.twist(sdf.cylinder({ 2, -9, 0 }, { 2, 9, 0 }, 0.5), 90), {}
  has_distances(twisted, { { 2.5, 0, 0, 0 }, { 0, 1, -2.5, 0 }, { 0, -1, 1.5, 0 } })
  for y = -6, 6, 0.02 do
    table.insert(surface, vec3(2.5 * math.cos(y * math.pi / 2), y, -2.5 * math.sin(y * math.pi / 2)))
  end
  for _ = 1, 200 do
    local p = vec3.random(-4, 4)
    local distance = math.abs(twisted(p))
    for _, point in ipairs(surface) do assert(distance <= (p - point):length()) end
  end
end)

t.test("a repetition is the union of its copies, even of a lopsided solid", function()
  local bead, endless, counted = sdf.sphere({ 0.3, 0.1, -0.2 }, 0.3), {}, {}
  for x = -4, 4 do
    for z = -3, 3 do table.insert(endless, sdf.translate(bead, { 1.5 * x, 0, 2 * z })) end
  end
  agree(sdf.repeated(bead, { 1.5, 0, 2 }), sdf.union(endless))
  for x = -1, 1 do
    for y = -0.5, 0.5 do table.insert(counted, sdf.translate(bead, { 2 * x, 2 * y, 0 })) end
  end
  agree(sdf.repeated(bead, 2, { 3, 2, 1 }), sdf.union(counted))
end)

t.test("copies around an axis, on whichever side the first one stands", function()
  for _, count in ipairs { 1, 2, 3, 7, 40 } do
    local bead, axis, copies = sdf.sphere(vec3.random(-3, 3), 0.1), vec3.random_unit(), {}
    for i = 1, count do copies[i] = sdf.rotate(bead, axis, 360 * i / count) end
    agree(sdf.around(bead, count, axis), sdf.union(copies))
  end
  has_distances(sdf.around(sdf.sphere({ 0, 1, 3 }, 1), 4), { { -3, 1, 0, -1 }, { 0, 5, 0, 4 } })
end)

t.test("every helper compiles, and can be called inside a compiled function with arguments that vary", function()
  for _, make in ipairs {
    function(x) return sdf.union(sdf.sphere(x), sdf.box { 1, 2, x }, sdf.torus { x, tube_radius = 0.1 }) end,
    function(x) return sdf.smooth_difference(sdf.cylinder(x, 2), sdf.cone(vec3.zero, vec3(x), 1), x) end,
    function(x) return sdf.smooth_intersection { sdf.capsule(1, x), sdf.plane(vec3(x, 1, 0)), radius = 0.2 } end,
    function(x) return sdf.blend(sdf.round(cube, x), sdf.shell(ball, x), x) end,
    function(x) return sdf.mirror(sdf.scale(sdf.rotate(sdf.translate(cube, vec3(x)), vec3.one, x), x)) end,
    function(x) return sdf.repeated(sdf.twist(cube, 50 * x), 3 + x, { 2, 1, 3 }) end,
    function(x) return sdf.around(sdf.sphere(vec3.right, x), 5) end,
  } do
    for _, f in ipairs { make(0.7), function(p) return make(0.7 + 0.2 * math.sin(p.y))(p) end } do
      agree(texture.checker(1, f, f), f)
    end
  end
end)

t.test("a wrong argument is named", function()
  t.raises("sdf.sphere: 'radius' is missing (nil)", sdf.sphere, vec3.zero)
  t.raises("sdf.sphere: 'radius' must be 0 or more, not -1", sdf.sphere, -1)
  t.raises("did you mean 'radius'?", sdf.sphere, { raduis = 1 })
  t.raises("sdf.box: 'high' must be a number or a finite vec3", sdf.box, vec3.zero, vec3(math.huge))
  t.raises("sdf.cylinder: 'height' is missing (nil)", sdf.cylinder, 1)
  t.raises("sdf.plane: 'normal' must not be the zero vector", sdf.plane, vec3.zero)
  t.raises("'solid 2' must be a function of a point, such as sdf.sphere(1), not a shape", sdf.union, ball, group {})
  t.raises("sdf.union: needs at least one solid", sdf.union, {})
  t.raises("is missing (nil)", sdf.union, ball, nil, cube)
  t.raises("is missing (nil)", sdf.difference, ball, nil)
  t.raises("sdf.smooth_union: 'radius' is missing (nil)", sdf.smooth_union, ball, cube)
  t.raises("sdf.union: unknown field 'radius'", sdf.union, { ball, radius = 1 })
  t.raises("sdf.scale: 'factor' must not be 0", sdf.scale, ball, { 1, 0, 1 })
  t.raises("sdf.around: 'count' must be a whole number from 1, not 2.5", sdf.around, ball, 2.5)
  t.raises("sdf.twist: 'degrees' must be a finite number, not NaN", sdf.twist, ball, 0 / 0)
  local loop = {}
  loop[1] = loop
  t.raises("one holds itself", sdf.union, loop)
  t.fails("-e '\nsdf.round(1, 1)'", ":2: sdf.round: 'solid' must be a function")
end)

t.finish()
