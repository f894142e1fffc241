-- :subdivide and :displace.
local t, m, f, solids = require "harness", require "measure", require "figures", require "solids"
local pi = math.pi

local function toward(shape, direction)
  return (assert(shape:hit(ray(9 * vec3(direction), -vec3(direction))), "missed"))
end

-- Each face is a part with its own material, vertices and uvs.
local function cube_from_file()
  local cube, lines = f.cube(), { "mtllib cube.mtl", "vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1" }
  for _, p in ipairs(cube.vertices) do lines[#lines + 1] = ("v %g %g %g"):format(p.x, p.y, p.z) end
  for i, face in ipairs(cube.faces) do
    lines[#lines + 1] = ("usemtl m%d\nf %d/1 %d/2 %d/3 %d/4"):format(i % 2, table.unpack(face))
  end
  t.write("cube.mtl", "newmtl m0\nKd 1 0 0\nnewmtl m1\nKd 0 0 1\n")
  t.write("cube.obj", table.concat(lines, "\n") .. "\n")
  return model(t.folder .. "/cube.obj")
end

-- By the limit masks of Halstead, Kass and DeRose (1993), a corner ends at 1/2 and a face's middle at 68/81.
t.test("a cube tends to its limit surface, however it was made", function()
  m.each({ f.mesh(f.cube()), box(-1, 1), box(-2, 2):scale(0.5):tag(1), cube_from_file() }, function(cube)
    t.near(toward(cube:subdivide(1), vec3(1)).point, vec3(5 / 9), 1e-5)
    local ball = cube:subdivide(5)
    for _, sign in ipairs { vec3(1), vec3(-1, 1, 1), vec3(1, -1, -1) } do
      t.near(toward(ball, sign).point, sign / 2, 1e-3)
      t.near(toward(ball, sign).normal, sign:unit(), 1e-3)
    end
    for _, axis in ipairs { vec3.up, vec3.left, vec3.forward } do
      t.near(toward(ball, axis).point, axis * 68 / 81, 1e-3)
    end
    t.near(toward(ball, { 1, 1, 0 }).normal, vec3(1, 1, 0):unit(), 1e-3)
  end)
end)

t.test("a polygon stays one face", function()
  local vertices, faces = {}, { { 1, 2, 3, 4, 5 }, { 10, 9, 8, 7, 6 } }
  for i = 1, 5 do
    vertices[i] = vec3(1, 1, 0):rotate(vec3.up, 72 * i)
    vertices[i + 5], faces[i + 2] = vertices[i] * vec3(1, -1, 1), { i, i + 5, i % 5 + 6, i % 5 + 1 }
  end
  local pebble, way = mesh(vertices, faces):subdivide(2), vec3(1, 0.7, 0.2)
  for i = 1, 4 do t.near(toward(pebble, way:rotate(vec3.up, 72 * i)).t, toward(pebble, way).t, 1e-5) end
end)

t.test("materials, uvs, colours, tags and lamps are kept", function()
  local cube = cube_from_file()
  for _, made in ipairs { cube:subdivide(2), cube:subdivide(2, { smooth = false }):displace(0.1) } do
    solids.volume(made, 500)
    for _, axis in ipairs { vec3.up, vec3.down } do
      local found = toward(made:tag(7), axis)
      t.equal(found.material, toward(cube, axis).material)
      t.near({ found.u, found.v, found.tag }, { 0.5, 0.5, 7 }, 1e-4)
    end
  end
  local sheet = mesh { { { -1, 0, 1 }, { 1, 0, 1 }, { 1, 0, -1 }, { -1, 0, -1 } }, { { 1, 2, 3, 4 } },
    colors = { 0, 1, 1, 0 } }
  local lit = group(sheet, light.sun(vec3.up, pi)):subdivide(3)
  m.agrees(m.radiance(lit, { 0.5, 1, 0.99 }, vec3.down, { samples = 4 }), 0.75)
end)

t.test("a solid's mesh has the solid's uv", function()
  m.each({ sphere(0, 1), box(-1, 1), cylinder(vec3.down, vec3.up, 1), cone(vec3.down, vec3.up, 1),
    cone { vec3.down, vec3.up, 0.5, tip_radius = 1 } }, function(solid)
    local made = solid:displace(0)
    for _, way in ipairs { { 0.1, 1, 0.2 }, { 0.2, -1, 0.1 }, { 1, 0.3, 0.5 }, { -0.3, -0.2, -1 } } do
      local a, b = toward(solid, way), toward(made, way)
      t.near({ a.u, a.v, a.t }, { b.u, b.v, b.t }, 1e-3)
    end
  end)
end)

t.test("a curve's mesh has the curve's surface, uv and colours", function()
  local bent, ring = { { 0, -1, 0 }, { 0, 1, 0 }, { 1.5, 0.5, 0 }, { 1.5, 0.5, 1 } }, {}
  for i = 0, 12 do ring[i + 1] = vec3(1, i % 3 / 8, 0):rotate(vec3.up, 30 * i) end
  local tapered = curve { bent, { 0.3, 0.5, 0.2, 0 }, colors = { "#f00", "#0f0", "#00f", "#fff" } }
  m.each({ tube(bent, 0.3), tube(ring, 0.2), tapered, curve({ { 0, 0, 0 } }, 1) }, function(line)
    local made = line:displace(0)
    solids.volume(made, 200)
    for _, spot in ipairs(line:scatter(50)) do
      local inward = ray(spot.point + 0.01 * spot.normal, -spot.normal)
      local a, b = line:hit(inward), made:hit(inward)
      t.near(b.point, a.point, 2e-3)
      t.equal(b.front_face, a.front_face)
    end
  end)
  local a, b = toward(tapered, { -1, -0.2, 0.3 }), toward(tapered:displace(0), { -1, -0.2, 0.3 })
  t.near(vec3(b.u, b.v, 0), { a.u, a.v, 0 }, 1e-3)
  local function lit(shape) return m.radiance(shape:with(material.light(1)), { -2, 0.3, 0 }, vec3.right).mean end
  t.near(lit(tapered:subdivide(1)), lit(tapered), 0.01)
  solids.holds(curve({ vec3.down, vec3.up }, 0.4):displace(0.1), pi * 0.25 * (2 + 2 / 3))
end)

t.test("a mesh that deforms is refined at both ends of the shutter", function()
  local moved = {}
  for i, vertex in ipairs(f.cube().vertices) do moved[i] = 2 * vertex end
  t.near(select(2, f.mesh(f.cube(), { moved = moved, crease = 30 }):subdivide(1):bounds()), vec3(2))
end)

t.test("without smooth, faces are only cut", function()
  solids.holds(box(-1, 1):subdivide(3, { smooth = false }), 8, 1e-4)
  solids.holds(cone { 0, vec3.up, 0.5, tip_radius = 1 }:displace(0), pi / 3 * 1.75)
end)

t.test("a displacement is in the units and the place of the shape as it stands", function()
  local center = vec3(0, 5, 0)
  local ball = sphere(0, 1):scale { -2, 2, 2 }:translate(center):displace(function(p, n)
    t.near(p, center + 2 * n, 2e-3)
    return 0.5 + 0.25 * n.y
  end)
  solids.holds(ball, 4 / 3 * pi * 2.5 * (2.5 ^ 2 + 0.25 ^ 2))
end)

t.test("a displaced surface has new normals, and keeps its sharp edges", function()
  local ramp = quad({ -1, 0, 1 }, { 2, 0, 0 }, { 0, 0, -2 }):subdivide(3):displace(function(_, _, u) return 2 * u end)
  t.near(toward(ramp, vec3.up).point, vec3.up, 1e-5)
  t.near(toward(ramp, vec3.up).normal, vec3(-1, 1, 0):unit(), 1e-5)
  t.near(toward(box(-1, 1):displace(math.sqrt(3)), { 1, 0.9, 0.9 }).normal, vec3.right)
  t.near(toward(box(-1, 1):displace(math.sqrt(3)), vec3.up).point, { 0, 2, 0 }, 1e-5)
end)

t.test("a part with many uses is subdivided once", function()
  local crowd = f.mesh(f.cube())
  for level = 1, 20 do crowd = group(crowd, crowd:translate { 3 * 2 ^ level, 0, 0 }) end
  t.near(select(2, crowd:subdivide(1):bounds()).y, 1)
end)

t.test("what cannot be done is refused", function()
  local cube = box(-1, 1)
  t.raises("the limit is 20000000", cube.subdivide, cube, 11)
  t.raises("from 0 to 12", cube.subdivide, cube, 100)
  t.raises("a plane is endless", cube.subdivide, group(cube, plane(0, vec3.up)), 1)
  t.raises("an sdf has no mesh", cube.displace, sdf(sdf.sphere(1), -2, 2), 1)
  t.raises("a volume has no mesh", cube.subdivide, volume(cube, 1), 1)
  t.raises("must return a finite number", cube.displace, cube, function(p) return p end)
  t.raises("my own", cube.displace, cube, function() error("my own") end)
end)

t.finish()
