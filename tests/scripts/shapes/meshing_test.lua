-- lathe, torus, surface, heightfield and mesh{crease=}, against closed forms.
local t, m, f, solids = require "harness", require "measure", require "figures", require "solids"
local pi, sin, cos = math.pi, math.sin, math.cos

local function hit(shape, from, direction) return (assert(shape:hit(ray(from, direction)), "missed")) end
local function from_side(shape, y) return hit(shape, { 9, y, 0 }, vec3.left) end
local function from_above(shape, x, z) return hit(shape, { x, 9, z }, vec3.down) end

local function reversed(list)
  local result = {}
  for i, item in ipairs(list) do result[#list + 1 - i] = item end
  return result
end

local function globe(u, v) return vec3(-cos(2 * pi * u) * sin(pi * v), -cos(pi * v), sin(2 * pi * u) * sin(pi * v)) end
local CAN = { { 0, 0 }, { 1, 0 }, { 1, 2 }, { 0, 2 } }

t.test("a lathe holds what Pappus says, whichever way its profile runs", function()
  m.each({
    cone = { { { 0, 0 }, { 1, 0 }, { 0, 3 } }, pi },
    cup = { { { 0, 0 }, { 2, 0 }, { 2, 2 }, { 1, 2 }, { 1, 1 }, { 0, 1 } }, 7 * pi },
    ring = { { { 1, 0 }, { 2, 0 }, { 1, 3 }, { 1, 0 } }, 2 * pi * 4 / 3 * 1.5 },
    ["closed along the axis"] = { { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 }, { 0, 0 } }, pi },
  }, function(case)
    solids.holds(lathe(case[1]), case[2])
    solids.holds(lathe { reversed(case[1]) }, case[2])
  end)
end)

t.test("a lathe is smooth around, sharp at corners, and has u around and v along", function()
  local paint = material.metal(0.5)
  for _, can in ipairs { lathe(CAN, paint), lathe(reversed(CAN), paint, { steps = 64 }) } do
    t.near(from_side(can, 1.99).normal, vec3.right, 1e-4)
    t.near(from_above(can, 0.99, 0).normal, vec3.up)
    t.near(hit(can, { 0.6, 1, 9 }, vec3.forward).normal, { 0.6, 0, 0.8 }, 2e-3)
    local front = hit(can, { 0, 0.5, 9 }, vec3.forward)
    t.near({ front.u, front.v, 0 }, { 0.25, 1.5 / 4, 0 }, 1e-4)
    t.equal(front.material, paint)
  end
  t.equal(from_side(lathe { { { 1, 2 }, { 1, 0 } } }, 1).front_face, true)
  t.equal(from_above(lathe { { { 0, 0 }, { 1, 0 } } }, 0.5, 0).front_face, true)
end)

t.test("a spline runs through the points, and has a corner where one is given twice", function()
  local arc = {}
  for i = 0, 8 do arc[i + 1] = { sin(pi * i / 8), -cos(pi * i / 8) } end
  local ball = lathe { arc, smooth = true }
  solids.holds(ball, 4 / 3 * pi)
  t.near(from_side(ball, arc[4][2]).point.x, arc[4][1], 1e-4)
  t.near(from_above(ball, 0.1, 0).normal, { 0.1, 0.995, 0 }, 0.02)
  solids.holds(lathe { { CAN[1], CAN[2], CAN[2], CAN[3], CAN[3], CAN[4] }, smooth = true }, 2 * pi)
  t.equal(select(2, lathe { CAN[1], CAN[2], CAN[3], CAN[4], smooth = true }:bounds()),
    select(2, lathe { CAN, smooth = true }:bounds()))
end)

t.test("a torus lies flat, and is round to a ten-thousandth", function()
  local center = vec3(1, 2, 3)
  local ring = torus(center, 1, 0.4)
  solids.holds(ring, 2 * pi * pi * 0.16)
  for _, found in ipairs(ring:scatter(200)) do
    local spoke = found.point - center - ((found.point - center) * vec3(1, 0, 1)):unit()
    t.near(spoke:length(), 0.4, 1.7 * 2.5e-4)
    t.near(found.normal, spoke:unit(), 1e-3)
  end
  solids.holds(torus(0, 0, 1), 4 / 3 * pi)
  solids.holds(torus(0, 1, 1), 2 * pi * pi)
  t.equal(torus(0, 1, 0):bounds(), nil)
end)

t.test("a surface that closes faces outward, and shows no seam or pole", function()
  for _, point in ipairs { globe, function(u, v) return globe(v, u) end, function(u, v) return globe(1 - u, v) end } do
    local ball = surface(point, { steps = 64 })
    solids.holds(ball, 4 / 3 * pi)
    for _, outward in ipairs { vec3(-1, 0.2, 0.01):unit(), vec3(0.01, 1, 0.01):unit() } do
      t.near(hit(ball, 2 * outward, -outward).normal, outward, 2e-3)
    end
  end
end)

t.test("an open surface faces along du x dv, and has its parameters as uv", function()
  local sheet = surface { function(u, v) return { u, 2 * v, 0 } end, steps = { 3, 1 } }
  local found = hit(sheet, { 0.2, 1.4, 1 }, vec3.forward)
  t.equal(found.front_face, true)
  t.near({ found.u, found.v, 0 }, { 0.2, 0.7, 0 }, 1e-5)
end)

t.test("a heightfield follows its function, or its image as a map lies", function()
  local found = from_above(heightfield(function(x, z) return x * x - z end, -1, 1), 0.5, -0.25)
  t.near(found.point.y, 0.5, 1e-4)
  t.near(found.normal, vec3(-1, 1, 1):unit(), 1e-3)
  t.near({ found.u, found.v, 0 }, { 0.75, 0.625, 0 }, 1e-4)
  t.equal(found.front_face, true)
  local map = image(2, 2)
  map:set(2, 1, 1)
  t.write("map.pgm", "P2 2 2 100 0 50 0 0\n")
  for height, top in pairs { [map] = 4, [t.folder .. "/map.pgm"] = 2 } do
    local land = heightfield { height, { 0, 1, 0 }, { 2, 5, 2 }, steps = 8 }
    t.near(from_above(land, 1.5, 0.5).point.y, 1 + top * 0.75 * 0.75, 1e-4)
  end
end)

t.test("a crease keeps the sharper edges of a smooth mesh", function()
  local can = f.lathe({ { 0, 0 }, { 1, 0 }, { 1, 2 }, { 0, 2 } }, 12)
  t.near(from_side(f.mesh(can, { crease = 40 }), 1.9).normal, vec3.right, 1e-4)
  t.near(from_above(f.mesh(can, { smooth = true, crease = 40 }), 0.9, 0).normal, vec3.up)
  for _, crease in ipairs { 0, 20 } do
    local found = hit(f.mesh(can, { crease = crease }), { 9, 1, 0.01 }, vec3.left)
    t.near(found.normal, { cos(pi / 12), 0, sin(pi / 12) }, 1e-4)
  end
  local all_smooth = from_side(f.mesh(can, { smooth = true }), 1.9).normal
  t.near(from_side(f.mesh(can, { crease = 100 }), 1.9).normal, all_smooth, 1e-5)
end)

t.test("bad input is named", function()
  t.raises("none may be negative", lathe, { { 0, 0 }, { -1, 1 } })
  t.raises("2 or more points", lathe, { { 1, 0 } })
  t.raises("profile[2] must be a pair", lathe, { { 1, 0 }, "x" })
  t.raises("for (0, 0) it gave nil", surface, function() end)
  t.raises("the limit is 20000000", surface, { globe, steps = 5000 })
  t.raises("must return a finite number", heightfield, function(x) return 1 / x end, 0, 1)
  t.raises("'tube_radius' must be 0 or more", torus, 0, 1, -1)
  t.raises("'crease'", f.mesh, f.cube(), { crease = -1 })
end)

t.finish()
