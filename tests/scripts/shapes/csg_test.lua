-- a - b, a & b and a | b, held to which points they hold.
local t, m, f = require "harness", require "measure", require "figures"

local cube = box(-1, 1)
local matte = material.lambertian
local red, green, blue = matte { 1, 0, 0 }, matte { 0, 1, 0 }, matte { 0, 0, 1 }
local function drill(radius, paint) return cylinder({ 0, -2, 0 }, { 0, 2, 0 }, radius, paint) end
local function from_above(shape, x, z) return shape:hit(ray({ x, 5, z or 0 }, vec3.down)) end

---- Random trees. Each maker gives a shape, and a function that says whether it holds a point.

local function largest(v) return math.max(math.abs(v.x), math.abs(v.y), math.abs(v.z)) end
local function across(p) return math.sqrt(p.x ^ 2 + p.z ^ 2) end
local function in_cube(p) return largest(p) < 1 end

local CONVEX = {
  { cube, in_cube },
  { cube, in_cube },
  { sphere(0, 1), function(p) return p:length() < 1 end },
  { cylinder(vec3.down, vec3.up, 1), function(p) return across(p) < 1 and math.abs(p.y) < 1 end },
  { cone(vec3.down, vec3.up, 1), function(p) return across(p) < (1 - p.y) / 2 and p.y > -1 end },
}
-- As a model has it: an open mesh for each material.
local function cube_in_halves()
  local first, second = f.cube(), f.cube()
  first.faces, second.faces = { table.unpack(first.faces, 1, 3) }, { table.unpack(second.faces, 4, 6) }
  return group(f.mesh(first, { material = red }), f.mesh(second, { material = blue }))
end

local ANY = {
  { cube_in_halves(), in_cube },
  { f.mesh(f.cube()), in_cube },
  { f.instanced(f.mesh(f.cube())), in_cube },
  { f.instanced(cube), in_cube },
  { sdf(function(p) return p.y - 0.5 end, -1, 1), function(p) return in_cube(p) and p.y < 0.5 end },
  { group(sphere(0, 1), sphere(0, -0.5, blue)), function(p) return p:length() < 1 and p:length() > 0.5 end },
  { tube({ vec3.down, vec3.zero, vec3.up }, 1), CONVEX[4][2] },
  { curve({ vec3.down / 2, vec3.zero, vec3.up / 2 }, 0.5), function(p)
    return (p - vec3(0, math.max(-0.5, math.min(p.y, 0.5)), 0)):length() < 0.5
  end },
  { points({ vec3.down / 2, vec3.up / 2 }, 0.75), function(p)
    return vec3(p.x, math.abs(p.y) - 0.5, p.z):length() < 0.75
  end },
  table.unpack(CONVEX),
}

local function pick(list) return list[math.random(#list)] end
local function each_axis(choices) return vec3(pick(choices), pick(choices), pick(choices)) end

-- Sizes and places are on a coarse grid, so that faces are often flush.
local function operand(kinds)
  local shape, holds = table.unpack(pick(kinds))
  if math.random(2) == 1 then shape = shape:with(pick { red, green }) end
  local size, at = each_axis { 0.5, 1, 1, -1 }, each_axis { -0.5, 0, 0, 0.5 }
  return shape:scale(size):translate(at), function(p) return holds((p - at) / size) end
end

local JOINS = {
  function(a, b, in_a, in_b) return a - b, function(p) return in_a(p) and not in_b(p) end end,
  function(a, b, in_a, in_b) return a & b, function(p) return in_a(p) and in_b(p) end end,
  function(a, b, in_a, in_b) return a | b, function(p) return in_a(p) or in_b(p) end end,
  function(a, b, in_a, in_b)
    local up = pick { vec3.up, vec3.left }
    return (a | b) & plane(up / 2, up), function(p) return (in_a(p) or in_b(p)) and p:dot(up) < 0.5 end
  end,
}

local function tree(kinds, depth)
  if depth == 0 then return operand(kinds) end
  local a, in_a = tree(kinds, depth - 1)
  local b, in_b = tree(kinds, math.random(0, depth - 1))
  return pick(JOINS)(a, b, in_a, in_b)
end

local STEP = 2e-4

-- A true sliver may be thinner than a step, where one operand is tangent to another.
local function changes_near(holds, point, direction, inside)
  for i = 20, -20, -1 do
    if holds(point + direction * STEP * i / 20) ~= inside then return true end
  end
end

-- Each hit must take the ray in or out, and between hits nothing may change. What is inside lies within the bounds.
local function check_ray(shape, holds, from, direction, low, high)
  repeat
    local hit, inside = shape:hit(ray(from, direction)), holds(from)
    local length = hit and (hit.point - from):length() or 8
    for distance = 0, length - 5 * STEP, math.max(STEP, (length - 6 * STEP) / 8) do
      local p = from + direction * distance
      assert(holds(p) == inside, "a face is missing")
      assert(not inside or largest((p - (low + high) / 2) / (high - low)) <= 0.5 + 1e-6, "the bounds are too small")
    end
    assert(not hit or hit.front_face ~= inside, "a face is the wrong way round")
    assert(not hit or changes_near(holds, hit.point, direction, inside), "a face bounds nothing")
    from = hit and hit.point + direction * STEP
  until not hit
end

t.test("random trees hold the points that they should, where faces are flush too", function()
  for seed = 1, 120 * t.rounds do
    math.randomseed(seed)
    local shape, holds = tree(seed % 2 == 0 and CONVEX or ANY, 1 + seed % 3)
    local axis, degrees, offset = vec3.random(-1, 1), pick { 0, 35 }, each_axis { 0, 0, 20 }
    local function placed_holds(p) return holds(f.turned(p - offset, axis, -degrees)) end
    shape = shape:rotate(axis, degrees):translate(offset)
    if seed % 5 == 0 then shape = f.instanced(shape) end
    local low, high = shape:bounds()
    for _ = 1, 40 do
      local from = vec3.random(-2, 2)
      local direction = (vec3.random(-1, 1) - from):unit()
      local ok, problem = pcall(check_ray, shape, placed_holds, from + offset, direction, low, high)
      assert(ok, ("seed %d: %s"):format(seed, problem))
    end
  end
end)

t.test("so do crowds, which are searched a stretch at a time", function()
  math.randomseed(1)
  local centers, balls = {}, {}
  for i = 1, 300 do centers[i] = vec3.random(-1, 1) end
  for i, center in ipairs(centers) do balls[i] = sphere(center, 0.12) end
  local function in_ball(p)
    for _, center in ipairs(centers) do
      if (p - center):length() < 0.12 then return true end
    end
    return false
  end
  for shape, holds in pairs {
    [cube - balls] = function(p) return in_cube(p) and not in_ball(p) end,
    [cube & points(centers, 0.12)] = function(p) return in_cube(p) and in_ball(p) end,
  } do
    math.randomseed(2)
    for _ = 1, 15 * t.rounds do
      local from = vec3.random(-2, 2)
      check_ray(shape, holds, from, (vec3.random(-1, 1) - from):unit(), shape:bounds())
    end
  end
end)

---- Pictures, which take the widest kernel

local function picture_of(world, fields)
  fields = fields or {}
  fields.world, fields.width, fields.height, fields.samples = world, 48, 48, fields.samples or 4
  fields.camera = camera { lookfrom = { 3, 4, 5 }, lookat = vec3.zero, vfov = 35 }
  return m.render(fields)
end

t.test("flush faces leave no skin, seam or speckle", function()
  local flush, halves = cylinder(vec3.down, vec3.up, 0.5), { box(-1, { 0.25, 1, 1 }), box({ 0.25, -1, -1 }, 1) }
  local solid = f.mesh(f.cube())
  m.each({
    hole = { cube - flush, cube - drill(0.5) },
    hole_in_mesh = { solid - flush, cube - drill(0.5) },
    shared_face = { halves[1] | halves[2], cube },
    same_twice = { cube & solid, cube },
    half = { cube - halves[2], halves[1] },
    nothing = { cube - solid, group {} },
  }, function(pair)
    for _, paint in ipairs { material.lambertian(0.5), material.dielectric(1.5) } do
      local function seen(shape)
        return picture_of({ shape:with(paint):rotate({ 1, 2, 3 }, 20), light.sun({ 1, 3, 2 }, 2) },
          { background = sky.gradient(), caustics = false })
      end
      t.near(m.unlike(seen(pair[1]), seen(pair[2])), 0, 0.005)
    end
  end)
  t.equal((cube - cube):bounds(), nil)
end)

t.test("a cut face has the material and tag of its cutter, or else those of what was cut", function()
  local block = box(-1, 1, red):tag(7)
  local function dent(paint) return sphere(vec3.up, 0.5, paint) end
  t.equal(from_above(block - dent(green), 0).material, green)
  t.equal(from_above(block - dent(green), 0.7).material, red)
  t.equal(from_above(block - dent(), 0).material, red)
  t.equal(from_above(block - f.instanced(dent()), 0).material, red)
  t.equal(from_above(block - f.instanced(dent()), 0).tag, 7)
  t.equal(from_above(block - dent():tag(8), 0).tag, 8)
  t.equal(from_above((block - dent(green)):with(blue), 0).material, blue)
  t.equal(from_above(cube & dent(green), 0).material, green)
  t.equal(from_above(block | box(-1, 1, green), 0).material, red)
  t.equal(from_above((block - box(-2, 2, blue)) | box(-1, 1, green), 0).material, green)
  local pair, lid = { block, sphere({ 3, 0, 0 }, 1, blue):tag(8) }, plane(vec3.zero, vec3.down)
  for _, opened in ipairs { pair - lid, pair & box(-5, { 5, 0, 5 }), box(-5, { 5, 0, 5 }) & pair } do
    t.equal(from_above(opened, 0).material, red)
    t.equal(from_above(opened, 3).material, blue)
    t.equal(from_above(opened, 3).tag, 8)
  end
  t.near(from_above(block - dent(), 0.3).normal, { -0.6, 0.8, 0 }, 1e-5)
  t.near(from_above(block - dent(), 0.3).u, dent():hit(ray({ 0.3, -5, 0 }, vec3.up)).u, 1e-5)
end)

t.test("bounds are those of what is left", function()
  local rim = math.sqrt(0.75)
  m.each({
    lens = { sphere({ 0, 0, 0.5 }, 1) & sphere({ 0, 0, -0.5 }, 1), { -rim, -rim, -0.5 }, { rim, rim, 0.5 } },
    cap = { sphere(0, 1) - plane({ 0, 0.5, 0 }, vec3.up), { -rim, 0.5, -rim }, { rim, 1, rim } },
    turned = { (sphere(0, 1) - box(-2, { 2, 0, 2 })):rotate({ 0, 0, 1 }, 30), { -1, -0.5, -1 }, { rim, 1, 1 } },
    drilled = { cube - drill(0.5), vec3(-1), vec3(1) },
  }, function(case)
    local low, high = case[1]:bounds()
    t.near(low, case[2], 2e-3)
    t.near(high, case[3], 2e-3)
  end)
  t.equal((sphere(0, 1) & sphere(1.5, 1)):bounds(), nil)
  t.equal((plane(vec3.zero, vec3.up) - cube):bounds(), nil)
end)

t.test("a union that doubles itself is measured at once", function()
  local row, started = cube, os.clock()
  for _ = 1, 40 do row = row | row:translate(vec3.right) end
  t.near(select(2, row:bounds()), { 41, 1, 1 })
  assert(os.clock() - started < 5)
end)

t.test("thousands of cutters may come in a list or one at a time", function()
  local plate, holes = box({ 0, 0, -1 }, { 400, 0.1, 1 }), {}
  local chained = plate
  for i = 1, 12000 do
    holes[i] = drill(0.01):translate { i / 40, 0, 0 }
    chained = chained - holes[i]
  end
  for _, shape in ipairs { chained, plate - holes } do
    t.equal(from_above(shape, 250), nil)
    t.near(from_above(shape, 250.0125).point.y, 0.1, 1e-4)
  end
end)

t.test("cuts may be nested 2,000 deep", function()
  local shape = cube
  for _ = 1, 1000 do shape = (shape - sphere(vec3.up, 0.5)) & sphere(0, 2) end
  t.raises("CSG is nested too deeply", function() return shape - cube end)
  t.near(from_above(shape, 0).point.y, 0.5, 1e-4)
  t.near(select(2, shape:bounds()), vec3(1))
end)

t.test("points are scattered over what is left", function()
  local in_hole = 0
  for _, spot in ipairs((cube - drill(0.5)):scatter(2000)) do
    assert(across(spot.point) > 0.499 and (largest(spot.point) > 0.999 or across(spot.point) < 0.501))
    if largest(spot.point) < 0.999 then in_hole = in_hole + 1 end
  end
  t.near(in_hole / 2000, 2 * math.pi / (24 + 1.5 * math.pi), 0.04)
end)

t.test("a ray may cross more faces than there is room for with the others", function()
  local slots = {}
  for i = 1, 300 do slots[i] = box({ i, -2, -2 }, { i + 0.5, 2, 2 }) end
  local comb = box({ 0, -1, -1 }, { 301, 1, 1 }) - slots
  m.agrees(m.radiance(volume(comb, 0.005, 0), { -1, 0, 0 }, vec3.right, { background = 1, samples = 128 }),
    math.exp(-0.005 * 151))
end)

t.test("an operand may move through another", function()
  local shutter = box({ -1, -0.1, -1 }, { 1, 0, 1 }, m.black) - drill(0.25):translate { -1, 0, 0 }:move { 2, 0, 0 }
  m.agrees(m.radiance(shutter, vec3.up, vec3.down, { background = 1 }), 0.25)
end)

t.test("glass and fog fill what is left", function()
  local left, right = box(-1, { 0.5, 1, 1 }), box({ -0.5, -1, -1 }, 1)
  local tinted = material.principled {
    color = 1, transmission = 1, roughness = 0, ior = 1, absorb = 0.5, absorb_distance = 1,
  }
  m.each({ union = { left | right, 2 }, both = { left & right, 1 }, hollow = { cube - sphere(0, 0.25), 1.5 },
    meshes = { f.mesh(f.cube()) - f.mesh(f.cube()):scale(0.75), 0.5 } }, function(case)
    local shape, length = table.unpack(case)
    local function through(world) return m.radiance(world, { -3, 0.001, 0 }, vec3.right, { background = 1 }) end
    m.agrees(through(shape:with(tinted)), 0.5 ^ length, "glass")
    m.agrees(through(volume(shape, 0.5, 0)), math.exp(-0.5 * length), "fog")
  end)
end)

t.test("as a light, it gives what the sky behind it would", function()
  local ball, dent = sphere({ 0, 2, 0 }, 1), sphere({ 0, 1.2, 0 }, 0.7)
  local glow = material.light(1)
  m.each({
    pierced = (ball - drill(0.5):translate(vec3.up * 2)):with(glow),
    bowl = ball:with(m.black) - dent:with(glow),
    socket = ball:with(m.black) - box({ -0.4, 0, -0.4 }, { 0.4, 2, 0.4 }, glow),
    meshed = (f.mesh(f.cube()):translate { 0, 2, 0 } - box({ 0, 0, -2 }, 4)):with(glow),
  }, function(lamp)
    local covered = m.integral(function(share)
      return m.integral(function(angle)
        local out = math.sqrt(share)
        local hit = lamp:hit(ray(vec3.zero, { out * math.cos(angle), math.sqrt(1 - share), out * math.sin(angle) }))
        return hit and hit.material == glow and 0.5 or 0
      end, 0, 2 * math.pi, 32)
    end, 0, 0.7, 400)
    t.near(m.irradiance(lamp, { samples = 1024 }).mean, covered, 0.02 * covered)
  end)
end)

-- A path's own ray would find these once in 20,000 times.
t.test("a small light is sampled", function()
  local ball = sphere({ 0, 10, 0 }, 0.1, material.light(1e4))
  m.agrees(m.irradiance(ball - plane(0, vec3.right)), math.pi / 2, "half")
  m.agrees(m.irradiance(box({ -1, 10, -1 }, { 1, 11, 1 }, m.black) - ball), math.pi, "bowl")
end)

t.test("what is not closed is refused at the script's line", function()
  local open = f.cube()
  table.remove(open.faces)
  for message, shapes in pairs {
    ["the right shape is not closed"] = { quad(0, vec3.up, vec3.right), disk(0, vec3.up, 1), f.mesh(open) },
    ["holds a lamp"] = { light.sun(vec3.up, 1) },
    ["holds a volume"] = { { cube, volume(cube, 1) } },
    ["must be a shape or a list of shapes"] = { 1, sdf.sphere(1) },
  } do
    for _, shape in ipairs(shapes) do t.raises(message, function() return cube - shape end) end
  end
  t.write("open.lua", "local a = box(0, 1)\nreturn disk(0, vec3.up, 1) & a")
  t.fails("open.lua", "open.lua:2: operator &: the left shape is not closed")
end)

t.finish()
