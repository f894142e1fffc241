-- Subsurface scattering, against radiative transfer and against fog of the same particles.
local t, m, f = require "harness", require "measure", require "figures"

local function wax(fields)
  return material.principled({ color = 1, ior = 1, subsurface = 0.1 }):with(fields or {})
end

local function mean_of(world, fields)
  local all = { world = world, camera = m.beam({ 0, 9, 0 }, vec3.down, 0.5), samples = 128, background = 1 }
  for name, value in pairs(fields or {}) do all[name] = value end
  return m.mean(m.render(all))
end

local function cube(x, paint) return box(vec3(x - 1, -2, -1), vec3(x + 1, 0, 1), paint) end

local function doubled(figure)
  local both = { vertices = figure.vertices, faces = {} }
  for i, face in ipairs(figure.faces) do
    both.faces[2 * i - 1], both.faces[2 * i] = face, { face[4], face[3], face[2], face[1] }
  end
  return both
end

-- Each has a flat top at y = 0, or nearly, and is deep.
local function solids(paint)
  local function block(figure) return f.mesh(figure):translate(vec3.down):with(paint) end
  return {
    box = cube(0, paint), plane = plane(vec3.zero, vec3.up, paint),
    quad = quad({ -9, 0, -9 }, { 18, 0, 0 }, { 0, 0, 18 }, paint),
    sphere = sphere({ 0, -5, 0 }, 5, paint), scaled = box(vec3(-1), vec3(1, 0, 1)):scale { 9, 3, 5 }:with(paint),
    mesh = block(f.cube()), inside_out = block(f.rewound(f.cube(), 1)), doubled = block(doubled(f.cube())),
    moving = f.instanced(cube(0, paint)), flush = { cube(-1, paint), cube(1, paint) },
    overlapping = { cube(-0.9, paint), cube(0.9, paint) },
    sdf = sdf { function(p) return (p - vec3(0, -3, 0)):length() - 3 end,
      low = { -4, -7, -4 }, high = { 4, 1, 4 }, material = paint },
  }
end

t.test("a thick piece of any shape has the colour that was asked for", function()
  m.each(solids(wax { color = color(0.8, 0.5, 0.2), subsurface = 0.03 }), function(solid)
    t.near(mean_of(solid), { 0.8, 0.5, 0.2 }, 0.02)
  end)
end)

t.test("white loses no light and makes none, in a shape that is open too", function()
  local paint = wax { subsurface = color(0.3, 0.1, 0.01), ior = 1.5 }
  m.each({ sphere = sphere({ 0, -1, 0 }, 1, paint), plane = plane(vec3.zero, vec3.up, paint),
    disk = disk(vec3.zero, vec3.up, 0.5, paint) }, function(solid)
    t.near(mean_of(solid), color(1), 0.035)
  end)
end)

t.test("a white slab passes on what diffusion theory says", function()
  -- 4/3 over the optical thickness plus twice Hopf's constant.
  local slab = box(vec3(-50, -1, -50), vec3(50, 0, 50), wax { subsurface = color(0.1, 0.25, 0.5) })
  local got = mean_of(slab, { background = function(d) return d.y < 0 and 1 or 0 end, samples = 2048 })
  local function passed(thickness) return 4 / 3 / (thickness + 2 * 0.7104) end
  t.near(got, { passed(10), passed(4), passed(2) }, 0.01)
end)

t.test("a sun and a lamp without size light it as they light a matte surface", function()
  for _, lamp in ipairs { light.sun({ 1, 1, 0 }, math.pi * math.sqrt(2)), light.point({ 0, 100, 0 }, 1e4 * math.pi) } do
    t.near(mean_of({ cube(0, wax { color = 0.6, subsurface = 0.02 }), lamp }, { background = 0 }), color(0.6), 0.02)
  end
end)

t.test("no light comes in through the floor that it stands on or is sunk in", function()
  local from_below = function(d) return d.y < 0 and 1 or 0 end
  for _, depth in ipairs { 0, 0.05 } do
    local world = { box(vec3(-1, -depth, -1), vec3(1, 0.1, 1), wax()), plane(vec3.zero, vec3.up) }
    t.near(mean_of(world, { background = from_below }), color(0), 1e-3)
  end
end)

t.test("all the light of a lamp in a white ball comes out", function()
  -- 4 pi times the intensity, over the ball's area, leaves with a radiance of that over pi.
  local lamps = { light.point({ 0, -1, 0 }, math.pi), sphere({ 0, -1, 0 }, 0.02, material.light(2500)) }
  for _, lamp in ipairs(lamps) do
    local world = { sphere({ 0, -1, 0 }, 1, wax { subsurface = 0.5 }), lamp }
    t.near(mean_of(world, { background = 0, samples = 1024 }), color(1), 0.06)
  end
end)

t.test("a path that dives under water and emerges in air has left the water", function()
  local water = material.principled { color = 1, ior = 1, transmission = 1, absorb = color(1, 0.99, 0.99) }
  local world = { box(vec3(-0.7, -1, -0.7), vec3(0.7, 0.05, 0.7), wax { subsurface = 0.5 }),
    box(vec3(-3, -2, -3), vec3(3, 0, 0.72), water) }
  local seen = mean_of(world, { camera = m.beam({ 0, -0.2, 9 }, vec3.forward, 0.3) })
  assert(seen.g > 0.96 and seen.g < seen.r, tostring(seen)) -- no way through the water is longer than 4
end)

t.test("what lies flush under a thin piece shows through it, with its texture or its light", function()
  local slab = box(vec3(-9, 0, -9), vec3(9, 0.001, 9), wax { subsurface = 1 })
  local red = material.lambertian(function(p) return p.x < 50 and color(0.8, 0.1, 0.1) or color(0.1) end)
  t.near(mean_of { slab, plane(vec3.zero, vec3.up, red) }, { 0.8, 0.1, 0.1 }, 0.02)
  for _, lamp in ipairs { plane(vec3.zero, vec3.up), quad({ -20, 0, -20 }, { 0, 0, 40 }, { 40, 0, 0 }) } do
    t.near(mean_of({ slab, lamp:with(material.light(1)) }, { background = 0 }), color(1), 0.02)
  end
end)

t.test("a way too short for floats leaves a matte surface, and a colour's may be 0", function()
  t.near(mean_of(cube(0, wax { color = 0.5, subsurface = 1e-12 })), color(0.5), 0.005)
  t.near(mean_of(cube(0, wax { color = 0.5, subsurface = color(0.05, 0, 0) })), color(0.5), 0.03)
end)

t.test("bad distances are errors", function()
  t.raises("'subsurface'", material.principled, { subsurface = -1 })
  t.raises("or a number, not false", material.principled, { subsurface = false })
  t.raises("'subsurface'", material.principled, { subsurface = 0 / 0 })
  t.raises("'subsurface'", material.principled, { subsurface = texture.noise(1) })
end)

t.test("rough glass has no diffuse base to go under", function()
  local glass = material.principled { color = color(1, 0.2, 0.2), transmission = 1, roughness = 1 }
  local more = { samples = 1024, background = sky.gradient(0, 1) }
  t.near(mean_of(cube(0, glass:with { subsurface = 0.1 }), more), mean_of(cube(0, glass), more), 0.005)
end)

t.finish()
