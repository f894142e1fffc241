-- Geometry, as :hit and :bounds report it.
local t, m, f = require "harness", require "measure", require "figures"
local START = vec3(0, 0, 5)

local function hits(shape, from, direction, distance, normal, front)
  local hit = assert(shape:hit(ray(from, direction)), "missed")
  t.near(hit.t, distance, 1e-5)
  t.near(hit.point, ray(from, direction):at(distance), 1e-5)
  t.near(hit.normal, vec3(normal):unit(), 1e-5)
  t.equal(hit.front_face, front)
end

local function spans(shape, low, high)
  local found_low, found_high = shape:bounds()
  t.near(found_low, low)
  t.near(found_high, high)
end

t.test(":hit finds each shape, with its normal against the ray", function()
  m.each({ sphere(vec3.zero, 1), box(vec3(1), vec3(-1)), cylinder(vec3.down, vec3.up, 1), f.mesh(f.cube()),
    cylinder(vec3.forward, vec3.backward, 1), tube({ vec3.forward, vec3.backward }, 1), plane(vec3(1), START),
    disk(vec3.backward, START, 1), quad({ -1, -1, 1 }, { 2, 0, 0 }, { 0, 2, 0 }), cone(vec3.backward, -START, 1),
    triangle({ -1, -1, 1 }, { 1, -1, 1 }, { 0, 1, 1 }) }, function(shape)
    for _, form in ipairs { shape, f.instanced(shape), shape:scale { -1, 2, 1 } } do
      hits(form, START, vec3.forward, 4, START, true)
      hits(form, vec3.zero, START, 1, -START, false)
      t.equal(form:hit(ray(START, START)), nil)
    end
  end)
  hits(cone(vec3.down, vec3.up, 1), START, vec3.forward, 4.5, { 0, 1, 2 }, true)
  hits(sphere(vec3.zero, -1), START, vec3.forward, 4, START, false)
  hits(sphere(vec3.zero, 1):translate(vec3(1e9)), vec3(1e9) + START, vec3.forward, 4, START, true)
  hits(sphere(vec3.zero, 1), START * 1e8, vec3.forward, 5e8 - 1, START, true)
  hits(plane(vec3.zero, vec3.up), { 0.1, 1e4, 0 }, vec3.down, 1e4, vec3.up, true)
  t.equal(group { light.point(vec3.zero), volume(sphere(vec3.zero, 1), 9) }:hit(ray(START, -START)), nil)
  t.equal(group {}:hit(ray(START, -START)), nil)
end)

t.test(":hit finds a terrain under each of its vertices", function()
  local terrain = { vertices = {}, faces = {} }
  for i = 0, 399 do
    terrain.vertices[i + 1] = vec3(i % 20 * 0.3, math.sin(i), i // 20 * 0.3)
    if i % 20 > 0 and i > 20 then table.insert(terrain.faces, { i - 20, i, i + 1, i - 19 }) end
  end
  local ground = f.mesh(terrain)
  for i, vertex in ipairs(terrain.vertices) do
    local hit = ground:hit(ray(vertex + vec3(0, 10, 0), vec3.down))
    t.near(assert(hit, "missed vertex " .. i).point, vertex, 1e-4)
  end
end)

t.test(":bounds is tight, and leaves out planes and lamps", function()
  spans(sphere({ 1, 2, 3 }, -1), { 0, 1, 2 }, { 2, 3, 4 })
  spans(sphere(vec3.zero, 1):rotate({ 1, 2, 3 }, 30), -1, 1)
  spans(cone(vec3.zero, vec3.right, 2), { 0, -2, -2 }, { 1, 2, 2 })
  spans(f.mesh(f.cube()):rotate(vec3.up, 45), -vec3(2 ^ 0.5, 1, 2 ^ 0.5), vec3(2 ^ 0.5, 1, 2 ^ 0.5))
  spans(group { volume(sphere(vec3.zero, 1), 1), plane(vec3(9), vec3.up), light.point(vec3(9), 1, 1) }, -1, 1)
  t.equal(group {}:bounds(), nil)
end)

t.test("a mesh that is measured again and again has the bounds of a new one, and of its points", function()
  local points, faces = { vec3(99) }, {} -- no face uses the first
  for i = 2, 3001 do points[i] = vec3.random_unit() * vec3(3, 1, i % 3) + vec3(1000, 0, 0) end
  for i = 1, 1000 do faces[i] = { 3 * i - 1, 3 * i, 3 * i + 1 } end
  local old = mesh(points, faces)
  for degrees = 0, 360, 15 do
    local function placed(shape) return shape:rotate(vec3.up, degrees):scale { -1, 2, 1 } end
    local cos, sin, low, high = math.cos(math.rad(degrees)), math.sin(math.rad(degrees)), vec3(1e9), vec3(-1e9)
    for i = 2, #points do
      local p = points[i]
      p = vec3(-cos * p.x - sin * p.z, 2 * p.y, cos * p.z - sin * p.x)
      low, high = low:min(p), high:max(p)
    end
    spans(placed(old), low, high)
    for _, method in ipairs { "bounds", "bounding_sphere" } do
      local got, fresh = { old[method](placed(old)) }, { old[method](placed(mesh(points, faces))) }
      assert(got[1] == fresh[1] and got[2] == fresh[2])
    end
  end
end)

t.test(":bounds holds a shape that spins many times", function()
  for _, degrees in ipairs { 360, 3600, 32 * 360 } do
    local low, high = sphere({ 10, 0, 0 }, 1):spin(vec3.up, degrees):bounds()
    t.near(low, { -11, -1, -11 }, 0.1)
    t.near(high, { 11, 1, 11 }, 0.1)
  end
end)

t.test(":align turns +y to a direction", function()
  for _, direction in ipairs { vec3.up, vec3.down, vec3(1, 2, 3), vec3(1e-9, -1, 0), vec3(0, 0, 1e-200) } do
    local at = (direction * 1e100):unit() * 3
    spans(sphere({ 0, 3, 0 }, 1):align(direction), at - 1, at + 1)
  end
end)

-- The face must fill a square of 3 by 3 cells, but for the upper two of the middle column.
local function check_is_a_u(vertices, face)
  local shape = mesh(vertices, { face })
  for cell = 0, 8 do
    local hit = shape:hit(ray({ cell % 3 + 0.4, cell // 3 + 0.7, 1 }, vec3.forward))
    t.equal(hit and hit.front_face, cell ~= 4 and cell ~= 7 or nil)
  end
end

t.test("a concave face covers just its own area, from whichever corner it starts", function()
  local outline = { { 0, 0 }, { 1, 0 }, { 3, 0 }, { 3, 3 }, { 2, 3 }, { 2, 1 }, { 1, 1 }, { 1, 3 }, { 0, 3 } }
  for start = 1, #outline do
    local vertices, face = {}, {}
    for i, at in ipairs(outline) do vertices[i], face[i] = vec3(at[1], at[2], 0), (i + start) % #outline + 1 end
    check_is_a_u(vertices, face)
  end
end)

t.test("a corner that is given twice, or twice but for a rounding, does not change a concave face", function()
  local outline = { { 0, 0 }, { 3, 0 }, { 3, 3 }, { 2, 3 }, { 2, 1 }, { 1, 1 }, { 1, 3 }, { 0, 3 } }
  for _, slip in ipairs { vec3.zero, vec3(1e-15, 0, 0), vec3(-1e-15, 1e-15, 0), vec3(1e-15, -1e-15, 0) } do
    for doubled = 1, (1 << #outline) - 1 do
      local vertices, face = {}, {}
      for i, at in ipairs(outline) do
        table.insert(vertices, vec3(at[1], at[2], 0))
        if doubled >> i - 1 & 1 == 1 then table.insert(vertices, vertices[#vertices] + slip) end
      end
      for i = 1, #vertices do face[i] = i % #vertices + 1 end
      check_is_a_u(vertices, face)
    end
  end
end)

t.test("zero normals, degenerate faces and vanished shapes are harmless", function()
  local figure, zeros = f.cube(), {}
  for i = 1, 8 do zeros[i] = vec3.zero end
  local point = vec3(0, 0, 3)
  figure.faces = { { 1, 1, 1 }, { 1, 2, 2 }, { 1, 2, 1, 2 }, table.unpack(figure.faces) }
  local nothing = group { sphere(point, 0), box(point, point), cylinder(point, point, 1), cone(point, START, 0),
    disk(point, START, 0), quad(point, START, START), tube({ point, point }, 1), mesh({}, {}),
    mesh({ point, point, point }, { { 1, 2, 3 } }), mesh({ vec3(2), vec3(3), vec3(4) }, { { 1, 2, 3 } }),
    sphere(vec3.zero, 1):scale(1e-30):translate(vec3(3)), box(vec3(0), vec3(1)):scale(1e-60):translate(vec3(3)) }
  for _, extra in ipairs { nothing, nothing:with(material.light(1)), f.instanced(nothing), volume(nothing, 1) } do
    m.agrees(m.radiance({ f.mesh(figure, { normals = zeros }), extra }, START, -START, { background = 1 }), 0.5)
  end
end)

t.finish()
