-- :scatter.
local t, m, f = require "harness", require "measure", require "figures"
local pi, COUNT = math.pi, 6000

-- Pearson's test, with a bound that chance passes less than once in 10,000 times.
local function spreads(shape, areas, bin_of)
  local counts, total, sum = {}, 0, 0
  for _, found in ipairs(shape:scatter(COUNT)) do
    local bin = bin_of(found.point, found.normal)
    assert(areas[bin], "a point at " .. tostring(found.point))
    counts[bin] = (counts[bin] or 0) + 1
  end
  for _, area in ipairs(areas) do total = total + area end
  for bin, area in ipairs(areas) do
    local expected = COUNT * area / total
    sum = sum + ((counts[bin] or 0) - expected) ^ 2 / expected
  end
  assert(sum < #areas + 5 * math.sqrt(2 * #areas) + 5, ("chi-square is %g in %d bins"):format(sum, #areas))
end

local function band(value, low, high, count) return math.min(1 + (value - low) * count // (high - low), count) end

t.test("each zone of a stretched and mirrored ball gets its share, with outward normals", function()
  local function girth(y) return math.sqrt(1 - y * y / 9 + y * y / 81) end
  local areas = {}
  for i = 1, 8 do
    areas[i] = m.integral(girth, 0.75 * i - 3.75, 0.75 * i - 3, 100)
  end
  local globe = f.ball(48)
  local both_halves = (sphere(0, 1) & box(-2, { 2, 0.1, 2 })) | (sphere(0, 1) & box({ -2, -0.1, -2 }, 2))
  m.each({ sphere(0, 1), f.mesh(globe, { normals = globe.vertices }), sdf(sdf.sphere(1), -1.2, 1.2), both_halves,
    points({ vec3.zero }, 1) }, function(ball)
    spreads(ball:scale { -1, 3, 1 }, areas, function(p, n)
      t.near((p / vec3(1, 3, 1)):length(), 1, 5e-3)
      t.near(n, (p / vec3(1, 9, 1)):unit(), 0.03)
      return band(p.y, -3, 3, 8)
    end)
  end)
  local inward = sphere(0, -1):scatter(1)[1]
  t.near(inward.normal, -inward.point)
end)

t.test("each face of a solid gets its share", function()
  for _, brick in ipairs { box(-1, 1), f.mesh(f.cube()) } do
    spreads(brick:scale { 1, 2, 4 }, { 8, 4, 2, 8, 4, 2 }, function(p, n)
      t.near(p:dot(n), (n * vec3(1, 2, 4)):length())
      local axis = n:dot(vec3(1, 2, 3))
      return math.floor(axis > 0 and axis + 0.5 or 3.5 - axis)
    end)
  end
  local slant = math.sqrt(2)
  spreads(cone { 0, { 0, 2, 0 }, 1, tip_radius = 3 }, { 3 * slant, 5 * slant, 1, 2.25, 6.75 }, function(p, n)
    local radius = (p * vec3(1, 0, 1)):length()
    if math.abs(n.y) > 0.99 then return n.y < 0 and 3 or radius < 1.5 and 4 or 5 end
    t.near({ radius, n.y, 0 }, { 1 + p.y, -1 / slant, 0 }, 1e-5)
    return band(p.y, 0, 2, 2)
  end)
end)

t.test("the members of a group get theirs, whatever they are", function()
  local cube = f.mesh(f.cube())
  local members = { { sphere(0, 1), 4 * pi }, { sdf(sdf.sphere(1), -1.5, 2), 4 * pi }, { cube, 24 },
    { cube:rotate(vec3.up, 30):scale { 1, 0.1, 1 }, 9.6 }, { disk(0, vec3(1), 2), 4 * pi },
    { quad(0, { 2, 0, 0 }, { 1, 3, 0 }), 6 }, { triangle(0, { 2, 0, 0 }, { 1, 3, 0 }), 3 },
    { cylinder(0, vec3.up, 1), 4 * pi }, { cone(0, { 0, 4, 0 }, 3), 24 * pi }, { torus(0, 1, 0.25), pi * pi },
    { box(-1, 1) - cylinder({ 0, -2, 0 }, { 0, 2, 0 }, 0.8), 24 + (3.2 - 1.28) * pi }, { box(-1, 1) | box(0, 2), 42 },
    { curve({ vec3.zero, vec3.up, { 0, 3, 0 } }, 0.5), 4 * pi }, { tube({ vec3.zero, { 0, 3, 0 } }, 1), 8 * pi },
    { points({ vec3.zero, { 0, 4, 0 } }, { 1, 0.5 }), 5 * pi } }
  local world, areas = { light.point(vec3.zero, 1), volume(sphere(0, 50), 1) }, {}
  for i, member in ipairs(members) do world[#world + 1], areas[i] = member[1]:translate { 10 * i, 0, 0 }, member[2] end
  spreads(group(world), areas, function(p) return (p.x + 5) // 10 end)
end)

t.test("it draws from math.random", function()
  local function first(seed)
    math.randomseed(seed)
    return sphere(0, 1):scatter(3)[1].point
  end
  t.equal(first(1), first(1))
  assert(first(1) ~= first(2))
  t.equal(#sphere(0, 1):scatter(0), 0)
end)

t.test("what has no area, or no end, is refused", function()
  local scatter = group {}.scatter
  t.raises("no surface", scatter, group {}, 1)
  t.raises("a plane is endless", scatter, plane(0, vec3.up), 1)
  t.raises("from 0 to 10000000", scatter, sphere(0, 1), 1e9)
end)

t.finish()
