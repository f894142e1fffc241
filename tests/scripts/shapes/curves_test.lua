-- Curves, tubes, points and meshes that deform, against their closed forms.
local t, m, f = require "harness", require "measure", require "figures"
local pi, glow = math.pi, material.light(1)

local function list(count, item)
  local items = {}
  for i = 1, count do items[i] = item(i) end
  return items
end

local function line(from, to, pieces)
  return list(pieces + 1, function(i) return from:lerp(to, (i - 1) / pieces) end)
end

local function circle(pieces)
  return list(pieces + 1, function(i) return vec3(math.cos(2 * pi * i / pieces), math.sin(2 * pi * i / pieces), 0) end)
end

-- The distance from a point to a round cone, by a search among the balls that sweep it out.
local function distance_to_segment(p, a, b, first, last)
  local function at(s) return (p - a:lerp(b, s)):length() - first - s * (last - first) end
  local low, high = 0, 1
  for _ = 1, 30 do
    local left, right = low + 0.382 * (high - low), high - 0.382 * (high - low)
    if at(left) < at(right) then high = right else low = left end
  end
  return at(low)
end

local function distance_to_curve(p, places, radii)
  local least = math.huge
  for i = 2, #places do
    least = math.min(least, distance_to_segment(p, places[i - 1], places[i], radii[i - 1], radii[i]))
  end
  return least
end

-- The hits of a ray that goes on through each.
local function crossings(shape, from, direction)
  local hits = {}
  while true do
    local hit = shape:hit(ray(from, direction))
    if not hit then return hits end
    hits[#hits + 1], from = hit, hit.point + direction * 1e-4
  end
end

t.test("a ray crosses the surface of a tangled curve, and nothing else", function()
  math.randomseed(1)
  for round = 1, 12 * t.rounds do
    local step, places = round % 2 == 0 and 0.15 or 0.9, { vec3.zero }
    for i = 2, 12 do places[i] = places[i - 1] * 0.8 + vec3.random_unit() * step end
    local radii = list(12, function() return round % 3 == 0 and 0.2 or 0.4 * math.random() end)
    local shape = curve(places, radii)
    for _ = 1, 20 do
      local direction = vec3.random_unit()
      local from = places[math.random(12)] + vec3.random_unit() * 0.4 * math.random()
      local inside = distance_to_curve(from, places, radii) < 0
      for _, hit in ipairs(crossings(shape, from, direction)) do
        t.near(distance_to_curve(hit.point, places, radii), 0, 2e-5)
        t.equal(hit.front_face, not inside)
        inside = not inside
      end
      t.equal(inside, false)
    end
  end
end)

-- Each is 2 thick along z through the origin.
local A, B = vec3(0, 0, -1), vec3(0, 0, 1)
local TWO_DEEP = {
  capsule = curve({ A * 0.5, B * 0.5 }, 0.5),
  dense = curve(line(A * 0.5, B * 0.5, 60), 0.5),
  retraced = curve({ A * 0.5, B * 0.5, A * 0.5, B * 0.2 }, 0.5),
  crossed = curve({ { -3, 0, 0 }, { 3, 0, 0 }, { 0, 3, 0 }, { 0, -3, 0 } }, 1),
  tapered = curve({ A * 0.25, B * 0.9 }, { 0.75, 0.1 }),
  ball = curve({ vec3.zero }, 1),
  dense_tube = tube(line(A, B, 40), 0.5),
  stubby_tube = tube(line(A, B, 5), 3),
  stretched = curve(line(A * 0.25, B * 0.25, 9), 0.25):scale { 1, -3, 2 },
}

t.test("no inner face shows in glass, in fog or in a cutout", function()
  local function through(world) return m.radiance(world, vec3(0, 0, 5), vec3.forward, { background = 1 }) end
  local tinted = material.principled { 1, transmission = 1, roughness = 0, ior = 1, absorb = 0.5 }
  m.each(TWO_DEEP, function(shape)
    t.equal(#crossings(shape, vec3(0, 0, 5), vec3.forward), 2)
    m.agrees(through(volume { shape, density = 0.5, albedo = 0 }), math.exp(-1), "fog")
    m.agrees(through(shape:with(tinted)), 0.25, "glass")
    m.agrees(through(f.instanced(shape):with(tinted)), 0.25, "instanced glass")
    m.agrees(through(shape:with(material.principled { 0, specular = 0, alpha = 0.5 })), 0.25, "cutout")
  end)
end)

t.test("from inside an opaque tube or ring, a lamp far along it shines", function()
  local lamp = light.point { position = { 0, 3, 0 } }
  m.agrees(m.irradiance { lamp, tube(line(vec3(0, -1, 0), vec3(0, 4, 0), 70), 0.5, m.black) }, 1 / 9)
  local ring = curve(circle(40), 0.5, m.black):rotate(vec3.backward, -9):translate { -1, -0.2, 0 }
  m.agrees(m.irradiance { lamp:translate { 0, -2.5, 0 }, ring:translate { 0, 0.4, 0 } }, 4)
end)

t.test("a tube keeps its thickness between sharp turns, and has flat ends", function()
  local places = { vec3(-3, 0, 0), vec3(-2.6, 2, 0), vec3(-2.3, 0, 0), vec3(-1.9, 2, 0) }
  local zigzag = tube(places, 0.05)
  for i = 2, 4 do
    local middle, along = places[i - 1]:lerp(places[i], 0.5), (places[i] - places[i - 1]):unit()
    local side = along:cross(vec3.forward)
    t.near(zigzag:hit(ray(middle + side * 0.08, -side)).t, 0.03, 1e-5)
  end
  local along = (places[4] - places[3]):unit()
  local hit = zigzag:hit(ray(places[4] + along + vec3(0, 0, 0.04), -along))
  t.near(hit.t, 1, 1e-5)
  t.near(hit.normal, along, 1e-5)
end)

t.test("a thin curve is as thick from far away, and far from the origin", function()
  for _, place in ipairs { vec3.zero, vec3(1e7, 0, 0) } do
    local hair = curve({ place - vec3(1, 1, 0), place + vec3(1, 1, 0) }, 1e-3)
    local function at(aside) return hair:hit(ray(place + vec3(aside, -aside, 0) / 2 ^ 0.5 + B * 100, A)) end
    t.near(at(6e-4).t, 100 - 8e-4, 2e-5)
    t.equal(at(1.01e-3), nil)
  end
end)

t.test("u runs around a curve, and v along it by length", function()
  local bent = curve({ vec3.zero, vec3.up, vec3(3, 1, 0) }, 0.1)
  local function uv(from, direction)
    local hit = bent:hit(ray(from, direction))
    return vec3(hit.u, hit.v, 0)
  end
  t.near(uv(vec3(0, 0.5, -1), B), { 0.25, 0.125, 0 }, 1e-5)
  t.near(uv(vec3(-1, 0.5, 0), vec3.right), { 0.5, 0.125, 0 }, 1e-5)
  t.near(uv(vec3(2, 1, 1), A), { 0.75, 0.75, 0 }, 1e-5)
end)

t.test("a smooth curve goes through its points, and round between them", function()
  local ring = curve { circle(12), 0.01, smooth = true }
  for degrees = 0, 355, 5 do
    local way = f.turned(vec3.right, B, degrees)
    t.near(ring:hit(ray(vec3.zero, way)).t, 0.99, degrees % 30 == 0 and 1e-4 or 4e-3) -- the spline sags by 0.0017
  end
end)

t.test("gentle joints shade as the round shape that they stand for, and sharp ones as they are", function()
  -- The facets of this ring lean by up to 0.08 from a torus, and those of the bead by 0.04 from x^2 + y^2 / 1.5 = 1.
  local ring = tube(circle(40), 0.4)
  local bead = curve(line(vec3.down * 0.4, vec3.up * 0.4, 20), function(p) return math.sqrt(1 - 2 * p.y ^ 2) end)
  math.randomseed(1)
  for _ = 1, 100 do
    local core, way = f.turned(vec3.right, B, 360 * math.random()), vec3.random_unit()
    way = (core * way.x + B * way.z):unit()
    for _, shape in ipairs { ring, f.instanced(ring), ring & sphere(0, 2) } do
      t.near(shape:hit(ray(core + way * 0.5, -way)).normal, way, 0.01) -- a chord sags by 0.008 radii
    end
    local hit = bead:hit(ray({ 5, math.random() - 0.5, 0 }, vec3.left))
    t.near(hit.normal, (hit.point / vec3(1, 1.5, 1)):unit(), 5e-3)
  end
  for _, places in ipairs { { vec3.left, vec3.zero, vec3(1, 1, 0) }, { vec3.left * 9, vec3.zero, vec3(9, 1, 0) } } do
    t.near(tube(places, 0.2):hit(ray({ -0.1, -1, 0 }, vec3.up)).normal, vec3.down, 1e-5)
  end
end)

t.test("colours multiply the material's, and blend along a curve", function()
  local function seen(world, x) return m.mean(m.render { world = world, camera = m.beam({ x, 0, 5 }, A) }) end
  local places, colors = { vec3.zero, vec3.right }, { vec3(1, 0.5, 0), vec3(0, 0.5, 1) }
  local strand, dots = curve { places, 0.1, glow, colors = colors }, points { places, 0.1, glow, colors = colors }
  t.near(seen(strand, 0.25), { 0.75, 0.5, 0.25 }, 2e-3)
  t.near(seen(curve { places, 0.1, glow, colors = { 1, 0 } }, 0.25), 0.75, 2e-3)
  t.near(seen(dots, 1), colors[2], 2e-3)
  t.near(seen(dots:scale { 2, 1, 1 }:with(material.light(2)), 0), colors[1] * 2, 4e-3)
  t.near(seen(dots, 0.5), 0)
end)

t.test("curves and points shine as their outlines say", function()
  -- A convex light gives pi times its radiance times the share of the cosine-weighted sky that it covers. For a
  -- cylinder without end that is radius / height, and this one's ends take under a ten-thousandth from it.
  for _, pieces in ipairs { 1, 7, 3000 } do
    local rod = curve(line(vec3(-30, 1, 0), vec3(30, 1, 0), pieces), 0.25, glow)
    m.agrees(m.irradiance(rod), pi * 0.25, pieces)
    m.agrees(m.irradiance(f.instanced(rod):scale(0.5):move(vec3.right)), pi * 0.25, "instance of " .. pieces)
  end
  local dots = points { { { 0, 2, 0 }, { 3, 4, 0 } }, { 0.5, 1 }, glow, colors = { 0.25, 1 } }
  m.agrees(m.irradiance(dots), pi * (0.25 / 16 + 4 / 125))
end)

t.test("bounds are those of the balls, or of a tube's rims", function()
  local function check(shape, low, high)
    local a, b = shape:bounds()
    t.near(a, low)
    t.near(b, high)
  end
  check(curve({ vec3.zero, vec3(3, 0, 0) }, { 1, 0.5 }), vec3(-1), { 3.5, 1, 1 })
  check(points({ vec3.zero, vec3(3, 0, 0), vec3(9) }, { 1, 0.5, 0 }):scale { 1, 2, 1 }, { -1, -2, -1 }, { 3.5, 2, 1 })
  check(tube(line(A, B, 50), 0.5), { -0.5, -0.5, -1 }, { 0.5, 0.5, 1 })
end)

t.test("over a million points are all there", function()
  local cloud = points { function(i) return vec3(i % 1025, i // 1025, 0) end, 0.25, count = 1025 * 1025 - 1 }
  t.near(select(2, cloud:bounds()), { 1024.25, 1024.25, 0.25 })
  for i = 1, 1024 do t.near(cloud:hit(ray({ i, i * 7 % 1025, 1 }, A)).t, 0.75, 1e-3) end
end)

t.test("functions give what lists give", function()
  local function place(i) return vec3(i, i * i, 0) end
  local function radius(p, i) return 0.1 * i + 0.01 * p.y end
  local radii = list(3, function(i) return radius(place(i), i) end)
  for _, make in ipairs { curve, points } do
    local function picture(it) return m.render { world = it, camera = camera { frame = it }, background = 1 } end
    t.equal(t.difference(picture(make { place, radius, colors = function(p) return p / 9 end, count = 3 }),
      picture(make { list(3, place), radii, colors = list(3, function(i) return place(i) / 9 end) })), 0)
  end
end)

t.test("odd lists give the sensible shape, or an error", function()
  local down = ray(B * 5, A)
  for _, make in ipairs { curve, points } do
    t.equal(make({}, 1):hit(down), nil)
    t.equal(make({ A, B }, 0):hit(down), nil)
    t.near(make({ B, B, B }, { 0.5, 1, 0 }):hit(down).t, 3)
    t.raises("'radius' must have one entry for each of the 2 points, not 1", make, { A, B }, { 1 })
    t.raises("'colors' must have one entry for each of the 2 points", make, { { A, B }, 1, colors = { 1, 1, 1 } })
    t.raises("[2] must be a vec3", make, { A, { 0, 0 / 0, 0 } }, 1)
    t.raises("radius[2] must be a finite number of 0 or more", make, { A, B }, { 1, -1 })
    t.raises("'radius'", make, { A, B }, -1)
    t.raises("'count'", make, { math.abs, 1 })
    t.raises("'count'", make, { math.abs, 1, count = 50000001 })
    t.raises("does not for point 1", make, { function() end, 1, count = 1 })
  end
  t.near(curve { { A, A, B, B, A }, 1, smooth = true }:hit(down).t, 3, 1e-5)
end)

local function square(corners, moved, look) return mesh { corners, { { 1, 2, 3, 4 } }, look, moved = moved } end
local UNIT = { vec3(0, 0, 0), vec3(1, 0, 0), vec3(1, 1, 0), vec3(0, 1, 0) }
local WIDE = { vec3(0, 0, 0), vec3(3, 0, 0), vec3(3, 1, 0), vec3(0, 1, 0) }

t.test("a mesh that deforms covers a point for the share of the time that it is there", function()
  local growing = square(UNIT, WIDE, glow)
  for x, share in pairs { [0.5] = 1, [1.5] = 0.75, [2.5] = 0.25, [3.5] = 0 } do
    m.agrees(m.radiance({ square(UNIT):translate(A), growing }, { x, 0.4, 5 }, A), share)
    m.agrees(m.radiance(f.instanced(growing):scale { -1, 1, 1 }, { -x, 0.4, 5 }, A), share)
  end
  t.near(select(2, growing:bounds()), { 3, 1, 0 })
  t.equal(growing:hit(ray({ 1.5, 0.4, 5 }, A)), nil)
  t.raises("'moved' must have one entry for each of the 4 vertices, not 1", square, UNIT, { A })
end)

t.test("its flow is that of the point that is seen", function()
  local picture = m.render { world = square(UNIT, WIDE), camera = m.beam({ 0.5, 0.4, 5 }, A, 0.1), passes = "flow",
    width = 1, height = 1 }
  t.near(picture:pass("flow"):get(1, 1), { 10, 0, 0 }, 1e-3)
end)

t.test("its texture moves with it, and fog fills it", function()
  local ramp = material.light(function(p) return p.x end)
  m.agrees(m.radiance(square(UNIT, WIDE, ramp), { 0.5, 0.4, 5 }, A), 0.25 * math.log(3))
  local cube = f.cube()
  local swelling = mesh { cube.vertices, cube.faces, moved = list(#cube.vertices, function(i)
    return cube.vertices[i] * 2
  end) }
  m.agrees(m.radiance(volume { swelling, density = 0.25, albedo = 0 }, { 0.1, 0.3, 5 }, A, { background = 1 }),
    2 * (math.exp(-0.5) - math.exp(-1)))
end)

t.finish()
