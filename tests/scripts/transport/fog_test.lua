-- Volumes, against Beer and Lambert's law and single scattering.
local t, m, f = require "harness", require "measure", require "figures"
local exp, pi, AHEAD, START = math.exp, math.pi, vec3(0, 0, -1), vec3(0, 0, 20)
local ball, cube = sphere(vec3.zero, 1), box(vec3(-1), vec3(1))

local function soot(boundary, density) return volume(boundary, density or 0.4, 0) end

-- Through pixel centres, with a view so narrow that every ray is the same.
local function passes(world, depth, from, direction)
  local eye = m.beam(from or START, direction or AHEAD, 1e-30)
  m.agrees(m.reading(m.render { world = world, camera = eye, background = 1, samples = 128 }), exp(-depth))
end

local function at(z) return vec3(0, 0, z) end

local function six_quads()
  local figure, quads = f.cube(), {}
  for i, face in ipairs(figure.faces) do
    local a, b, d = figure.vertices[face[1]], figure.vertices[face[2]], figure.vertices[face[4]]
    quads[i] = i % 2 == 0 and quad(a, b - a, d - a) or quad(a, d - a, b - a)
  end
  return group(quads)
end

local TWO_DEEP = {
  sphere = ball, inside_out = sphere(vec3.zero, -1), box = cube, cylinder = cylinder(vec3.down, vec3.up, 1),
  lying_cylinder = cylinder(at(-1), at(1), 1), cone = cone(vec3.down, vec3.up, 2), cone_tip = cone(at(-1), at(1), 1),
  tube = tube({ at(-1), at(0), at(1) }, 1), diagonal = f.mesh(f.cube()), corner = f.mesh(f.ball(4)),
  pole = f.mesh(f.ball(4)):rotate(vec3.right, 90), inward = f.mesh(f.rewound(f.cube(), 1)),
  inconsistent = f.mesh(f.rewound(f.cube(), 2)), quads = six_quads(), large = f.mesh(f.ball(46)),
  edge = f.mesh(f.cube()):rotate(vec3.up, 45):scale(0.5 ^ 0.5), mirrored = f.mesh(f.cube()):scale { -1, 1, 1 },
}

t.test("fog dims by its depth in any boundary, from outside and inside", function()
  m.each(TWO_DEEP, function(boundary)
    passes(soot(boundary), 0.8)
    passes(soot(boundary), 0.6, at(0.5))
    passes(soot(boundary):scale { 1, -1, 2 }:translate(at(3)), 1.6)
    passes(soot(f.instanced(boundary)), 0.8)
  end)
end)

t.test("a boundary of long, slanted rods is crossed once at each", function()
  local rods = {}
  for i = 1, 200 do
    local along = vec3(math.cos(i), math.sin(i), 0) * 8
    rods[i] = cylinder(at(-0.03 * i) - along, at(-0.03 * i) + along, 0.005)
  end
  passes(soot(rods), 0.8)
  passes(soot(f.instanced(rods)), 0.8)
  passes(soot(rods), 0.4, at(-3.015))
end)

t.test("volumes add, but the parts of one boundary unite", function()
  passes({ soot(ball), soot(cube:translate(at(1)), 0.1) }, 1)
  passes({ soot(ball), soot(ball), soot(ball) }, 2.4)
  m.each({ sphere = ball, box = cube, mesh = f.mesh(f.cube()), mirrored = TWO_DEEP.mirrored,
    tube = TWO_DEEP.tube }, function(other)
    passes(soot { ball, other:translate(at(1)) }, 1.2)
    passes(soot { cube, other:translate(at(2)) }, 1.6)
  end)
end)

t.test("a boundary may be concave or hollow", function()
  passes(soot { ball:scale(2), sphere(vec3.zero, -1) }, 0.8)
  passes(soot { ball:scale(2), sphere(vec3.zero, -1) }, 0.4, at(0))
  passes(soot { cube:scale(2), TWO_DEEP.inward }, 0.8)
  passes(soot(f.mesh(f.lathe({ { 1, -1 }, { 2, -1 }, { 2, 1 }, { 1, 1 }, { 1, -1 } }, 8))), 0.8)
end)

t.test("a ray may cross a boundary many times", function()
  m.each({ 4, 127, 128, 300 }, function(count)
    local beads, cloud = {}, {}
    for i = 1, count do beads[i], cloud[i] = sphere(at(-3 * i), 1), sphere(at(-(i // 2) / (count // 2)), 1) end
    passes(soot(beads, 0.5 / count), 1)
    passes({ soot(cloud), soot(cube:translate(at(-9))) }, 2)
  end)
end)

t.test("a boundary may coincide with a surface", function()
  passes({ soot(ball), ball:with(material.dielectric(1)) }, 0.8)
  passes({ soot(cube), cube:with(material.dielectric(1)) }, 0.8)
  passes({ soot(cube), plane(at(-1), at(1), material.metal(1)) }, 1.6)
  passes({ soot(cube), plane(at(0), at(1), material.metal(1)) }, 0.8)
end)

t.test("density is per unit of the world, and :with leaves fog alone", function()
  for _, size in ipairs { 1e-6, 1e6 } do passes(soot(cube, 0.4 / size):scale(size), 0.8, START * size) end
  passes(soot(cube):with(material.light(5)), 0.8)
  passes(soot(cube, 0), 0)
  m.agrees(m.radiance(soot(cube, 1e30), START, AHEAD, { background = 1 }), 0)
end)

t.test("a volume moves and spins", function()
  local function through(world) return m.radiance(world, START, AHEAD, { background = 1 }) end
  m.agrees(through(soot(cube):move { 4, 0, 0 }), 0.75 + 0.25 * exp(-0.8))
  m.agrees(through(soot(ball:move { 2, 0, 0 })),
    0.5 + 0.5 * m.integral(function(x) return exp(-0.8 * math.sqrt(1 - x * x)) end, 0, 1, 500))
  m.agrees(through(soot(cube):spin(vec3.up, 45)),
    m.integral(function(s) return exp(-0.8 / math.cos(s * pi / 4)) end, 0, 1, 100))
end)

t.test("fog dims the light of lamps", function()
  local slab = soot(cube:translate { 0, 2, 0 })
  m.agrees(m.irradiance { slab, light.sun { direction = vec3.up } }, exp(-0.8))
  m.agrees(m.irradiance { slab, light.point { position = { 0, 2, 0 }, color = 4 } }, exp(-0.4))
  local patchy = sphere({ 0, 2, 0 }, 0.01, material.light(texture.checker(1, 4e4 / pi, 4e4 / pi)))
  m.agrees(m.irradiance { slab, patchy }, exp(-0.4 * (1 - 0.02 / 3)))
end)

t.test("fog scatters a light inside it by Henyey and Greenstein's function", function()
  local lamp = vec3(0, 1, -1)
  for _, g in ipairs { 0, 0.6, -0.6 } do
    local truth = m.integral(function(s)
      local toward = lamp - AHEAD * s
      local phase = (1 - g * g) / (4 * pi * (1 + g * g - 2 * g * toward:unit():dot(AHEAD)) ^ 1.5)
      return 0.8 * 0.5 * exp(-0.5 * (s + toward:length())) * phase / toward:length_squared()
    end, 0, 3, 500)
    local fog = volume { ball:scale(3), 0.5, 0.8, anisotropy = g }
    for _, radius in ipairs { 0, 0.001 } do
      m.agrees(m.radiance({ fog, light.point(lamp, 1, radius) }, at(0), AHEAD, { max_depth = 2 }), truth, g)
    end
  end
end)

t.test("white fog vanishes in a furnace", function()
  for _, g in ipairs { 0, 0.8 } do
    local fog = { volume { cube, 1.5, 1, anisotropy = g }, volume(ball:translate(at(1)), 1, 1) }
    m.agrees(m.radiance(fog, START, AHEAD, { background = 1, max_depth = 1000 }), 1)
    local walls = f.mesh(f.cube(), { material = material.light(1) }):scale(4)
    m.agrees(m.radiance({ fog, walls }, at(3), AHEAD, { max_depth = 1000 }), 1)
  end
end)

t.test("so it does however dense it is, unless max_depth is given", function()
  for _, density in ipairs { 10, 100 } do
    m.agrees(m.radiance(volume(ball, density), START, AHEAD, { background = 1, samples = 128 }), 1)
  end
  -- With one ray only what is never scattered is left.
  m.agrees(m.radiance(volume(ball, 0.5), START, AHEAD, { background = 1, max_depth = 1 }), exp(-1))
  assert(m.radiance(volume(ball, 100), START, AHEAD, { background = 1, max_depth = 50, samples = 32 }).mean < 0.85)
end)

t.finish()
