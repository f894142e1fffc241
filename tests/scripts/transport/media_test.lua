-- Clear solids in and against one another, held to the laws of Snell, Fresnel and Beer.
local t, m, f = require "harness", require "measure", require "figures"
local o, staging = require "optics", require "staging"
local AIR, WATER, ICE, GLASS, FLINT = 1, 1.33, 1.31, 1.5, 1.9

local function clear(ior, fields)
  local all = { color = 1, transmission = 1, roughness = 0, ior = ior }
  for name, value in pairs(fields or {}) do all[name] = value end
  return material.principled(all)
end

-- It only absorbs.
local function ink(absorb, priority) return clear(AIR, { absorb = absorb, priority = priority }) end

local function slab(top, bottom, look, reach)
  reach = reach or 40
  return box({ -reach, bottom, -reach }, { reach, top, reach }, look)
end

local function descending(degrees) return vec3(math.sin(math.rad(degrees)), -math.cos(math.rad(degrees)), 0) end
local function cos(degrees) return math.cos(math.rad(degrees)) end

local function in_both_orders(shapes, body)
  local reversed = {}
  for i, shape in ipairs(shapes) do reversed[#shapes + 1 - i] = shape end
  m.each({ given = shapes, reversed = reversed }, body)
end

-- The share of a glowing floor's light that reaches a camera above the shapes, or at `from`.
local function passes(shapes, degrees, expected, from)
  in_both_orders(shapes, function(world)
    local floor = plane({ 0, -9, 0 }, vec3.up, material.light(1))
    m.agrees(m.radiance({ world, floor }, from or { 0, 5, 0 }, descending(degrees), { samples = 128 }), expected)
  end)
end

t.test("light dies away with the distance inside, in each channel, for any solid and either material", function()
  local absorb = color(0.9, 0.5, 0.1)
  m.each({
    box = box(vec3(-1), vec3(1)), sphere = sphere(vec3.zero, 1), cylinder = cylinder(vec3.down, vec3.up, 1),
    cone = cone(vec3.left, vec3.right, 2), mesh = f.mesh(f.cube()), fine_mesh = f.mesh(f.ball(46)),
    sdf = sdf(sdf.sphere(1), -1.2, 1.2), moving = f.instanced(sphere(vec3.zero, 1)),
  }, function(shape)
    m.each({ principled = ink(absorb), dielectric = material.dielectric { 1, absorb = absorb } }, function(look)
      local eye = m.beam({ 0, 5, 0 }, vec3.down)
      local seen = m.mean(m.render { world = shape:with(look), camera = eye, background = 1, samples = 64 })
      t.near(seen, absorb * absorb, 0.01)
    end)
  end)
end)

t.test("absorb_distance is in units of the world, however the solid is scaled", function()
  local block = slab(0, -1, clear(AIR, { absorb = 0.5, absorb_distance = 4 }))
  m.each({ copied = block, instanced = f.instanced(block) }, function(form)
    passes({ form }, 60, 0.5 ^ (2 / 4))
    passes({ form:scale(3) }, 0, 0.5 ^ (3 / 4))
    passes({ form:scale { -2, 0.5, 7 } }, 60, 0.5 ^ (1 / 4))
  end)
  for _, size in ipairs { 1e-6, 1e6 } do
    local ball = sphere(vec3.zero, size, clear(AIR, { absorb = 0.5, absorb_distance = size }))
    local eye = m.beam({ 0, 5 * size, 0 }, { 0, -size, 0 }, 1e-5 * size)
    m.agrees(m.reading(m.render { world = ball, camera = eye, background = 1 }), 0.25)
  end
end)

t.test("an absorb of 0 is black, and no NaN", function()
  local seen = m.render { world = slab(0, -1, ink { 0, 1, 0 }), camera = m.beam(vec3.up, vec3.down), background = 1 }
  t.near(m.mean(seen), { 0, 1, 0 }, 0.01)
end)

-- Each has its solids, and the layers that they come to: {index, thickness, what is left after a unit}.
local function stacks()
  local glass, water = clear(GLASS, { absorb = 0.8 }), clear(WATER, { absorb = 0.6 })
  local function layer_of_glass(depth) return { GLASS, depth, 0.8 } end
  local function layer_of_water(depth) return { WATER, depth, 0.6 } end
  return {
    touching = { { slab(1, 0, glass), slab(0, -1, water) }, { layer_of_glass(1), layer_of_water(1) } },
    nested = { { slab(1, -1, glass), slab(0.5, 0, water, 30) },
      { layer_of_glass(0.5), layer_of_water(0.5), layer_of_glass(1) } },
    flush_with_the_top = { { slab(1, -1, glass), slab(1, 0, water, 30) }, { layer_of_water(1), layer_of_glass(1) } },
    flush_with_the_bottom = { { slab(1, -1, glass), slab(0, -1, water, 30) },
      { layer_of_glass(1), layer_of_water(1) } },
    the_smaller_fills_the_overlap = { { slab(1, -0.5, glass), slab(0.5, -1, water, 30) },
      { layer_of_glass(0.5), layer_of_water(1.5) } },
    -- The water has the larger surface and the larger box.
    smaller_is_by_volume = { { slab(1, -1, glass, 30), slab(-0.8, -1.2, water, 50) },
      { layer_of_glass(1.8), layer_of_water(0.4) } },
    priority_comes_before_size = {
      { slab(1, -0.5, clear(GLASS, { absorb = 0.8, priority = 1 })), slab(0.5, -1, water, 30) },
      { layer_of_glass(1.5), layer_of_water(0.5) } },
    negative_priority = { { slab(1, -1, glass), slab(0.5, 0, clear(FLINT, { absorb = 0.1, priority = -1 }), 30) },
      { layer_of_glass(2) } },
    bubble = { { slab(1, -1, glass), slab(0.5, -0.5, clear(AIR), 30) },
      { layer_of_glass(0.5), { AIR, 1 }, layer_of_glass(0.5) } },
    three_deep = { { slab(1, -1, glass), slab(0.8, -0.8, water, 35), slab(0.2, 0, clear(FLINT), 30) },
      { layer_of_glass(0.2), layer_of_water(0.6), { FLINT, 0.2 }, layer_of_water(0.8), layer_of_glass(0.2) } },
    left_in_another_order = { { slab(1, -0.5, water), slab(0.5, -1, glass, 35), slab(0, -1.5, clear(FLINT), 30) },
      { layer_of_water(0.5), layer_of_glass(0.5), { FLINT, 1.5 } } },
    one_material_twice = { { slab(1, -0.5, glass), slab(0.5, -1, glass) }, { layer_of_glass(2) } },
    one_solid_twice = { { slab(1, -1, glass), slab(1, -1, glass) }, { layer_of_glass(2) } },
  }
end

t.test("layers pass what Fresnel and Beer allow, whether they nest, overlap or touch", function()
  m.each(stacks(), function(stack)
    for _, degrees in ipairs { 0, 65 } do passes(stack[1], degrees, o.transmittance(stack[2], cos(degrees))) end
  end)
end)

t.test("so they do wherever they stand, copied or instanced", function()
  m.each(stacks(), function(stack)
    staging.each(4, function(stage)
      local shapes, layers, unit = { table.unpack(stack[1]) }, {}, math.abs(stage.scale.y)
      if unit < 0.1 or unit > 10 then return end -- The solid would be all clear, or all black.
      for i, layer in ipairs(stack[2]) do layers[i] = { layer[1], layer[2] * unit, layer[3] } end
      shapes[#shapes + 1] = plane({ 0, -9, 0 }, vec3.up, material.light(1))
      local picture = stage:view(shapes, { degrees = 50, height = 3, background = 0, samples = 64 })
      m.agrees(m.reading(picture), o.transmittance(layers, cos(50)))
    end)
  end)
end)

t.test("a ray is shifted by each layer as Snell's law says", function()
  m.each(stacks(), function(stack)
    local x, drop = 0, 10
    for _, layer in ipairs(stack[2]) do
      x, drop = x + layer[2] * math.tan(math.acos(o.refracted(cos(50), AIR, layer[1]))), drop - layer[2]
    end
    local target = disk({ x + drop * math.tan(math.rad(50)), -5, 0 }, vec3.up, 0.01, material.light(1))
    local share = m.radiance({ stack[1], target }, { 0, 5, 0 }, descending(50), { samples = 8 }).mean
    assert(share > 0.75 * o.transmittance(stack[2], cos(50)), "the ray misses")
  end)
end)

t.test("a dielectric's index is relative to what surrounds it, and a principled one's is not", function()
  local function in_water(look) return { slab(1, -1, clear(WATER)), slab(0.5, 0, look, 30) } end
  local function lands(shapes, ior)
    local function shift(depth, index) return depth * math.tan(math.acos(o.refracted(cos(50), AIR, index))) end
    local target = disk({ shift(8, AIR) + shift(1.5, WATER) + shift(0.5, ior), -5, 0 }, vec3.up, 0.01)
    local world = { shapes, target:with(material.light(1)) }
    assert(m.radiance(world, { 0, 5, 0 }, descending(50), { samples = 8 }).mean > 0.6, "the ray misses")
  end
  lands(in_water(clear(GLASS)), GLASS)
  lands(in_water(material.dielectric(GLASS)), GLASS * WATER)
  lands(in_water(material.dielectric(1 / WATER)), AIR)
  lands({ slab(1, -1, material.dielectric(WATER)), slab(0.5, 0, clear(GLASS), 30) }, GLASS)
  lands({ slab(1, -1, material.dielectric(WATER)), slab(0.5, 0, material.dielectric(1 / WATER), 30) }, AIR)
end)

t.test("a solid gives its colour once, if the ray is ever in a part that it fills", function()
  local function tinted(shade, priority) return clear(AIR, { color = shade, priority = priority }) end
  passes({ slab(1, -1, tinted(0.8)), slab(0.5, 0, tinted(0.5), 30) }, 0, 0.4)
  passes({ slab(1, -0.5, tinted(0.8)), slab(0.5, -1, tinted(0.5), 30) }, 0, 0.4)
  passes({ slab(1, -0.5, tinted(0.8, 1)), slab(0.5, -1, tinted(0.5), 30) }, 0, 0.4)
  passes({ slab(1, 0, tinted(0.8)), slab(0, -1, tinted(0.5)) }, 0, 0.4)
  passes({ slab(1, -1, tinted(0.8, 1)), slab(0.5, 0, tinted(0.5), 30) }, 0, 0.8)
  passes({ slab(1, -0.5, material.dielectric(1, 0.8)), slab(0.5, -1, material.dielectric(1, 0.9), 30) }, 0, 0.72 ^ 2)
end)

t.test("a boundary between equal indices cannot be seen, even if it is rough", function()
  for _, roughness in ipairs { 0, 0.5 } do
    local inner = sphere({ 2.6, 0, 0.3 }, 0.8, clear(GLASS, { roughness = roughness }))
    passes({ slab(1, -1, clear(GLASS)), inner }, 30, o.transmittance({ { GLASS, 2 } }, cos(30)))
  end
end)

t.test("a sphere that is inside out is a hollow", function()
  local shell = { sphere(vec3.zero, 2, ink(0.5)), sphere(vec3.zero, -1, ink(0.5)) }
  for from, depth in pairs { [5] = 2, [1.5] = 1.5, [0] = 1, [-1.5] = 0.5 } do
    passes(shell, 0, 0.5 ^ depth, vec3(0, from, 0))
  end
end)

t.test("of two solids of one volume, the same fills the overlap however they are turned", function()
  m.each({ mesh = f.mesh(f.cube()), box = box(vec3(-1), vec3(1)), ball = sphere(vec3.zero, 1) }, function(shape)
    local pair = group { shape:scale { 1.3, 1, 0.7 }:with(ink(0.9)),
      shape:scale { 0.7, 1, 1.3 }:translate { 0, 0.5, 0 }:with(ink(0.5)) }
    local function seen(degrees)
      return m.radiance(pair:rotate(vec3.up, degrees), { 0, 5, 0 }, vec3.down, { background = 1, samples = 4 }).mean
    end
    for degrees = 10, 350, 10 do t.near(seen(degrees), seen(0), 0.03) end
  end)
end)

t.test("many solids may overlap", function()
  local blob, onion = {}, {}
  for i = 1, 40 do blob[i] = sphere({ 0, i / 50, 0 }, 1, ink(0.5)) end
  for i = 1, 12 do onion[i] = sphere(vec3.zero, i / 4, ink(i == 1 and 0.25 or 1)) end
  passes(blob, 0, 0.5 ^ (2 + 39 / 50))
  passes(onion, 0, 0.5)
end)

t.test("a drink may end on the wall of its tumbler or reach into it", function()
  local tumbler = f.lathe({ { 0, 0 }, { 1, 0 }, { 1, 2 }, { 0.8, 2 }, { 0.8, 0.3 }, { 0, 0.3 } }, 16)
  local function drink(radius, bottom)
    local figure = f.lathe({ { 0, bottom }, { radius, bottom }, { radius, 1.5 }, { 0, 1.5 } }, 16)
    return f.mesh(figure):with(clear(WATER, { absorb = 0.6 }))
  end
  local flat, wall = cos(180 / 16), { GLASS, 0.2 * cos(180 / 16) }
  for priority, fill in pairs { [0] = drink(0.8, 0.3), [1] = drink(0.9, 0.1) } do
    local full = group { f.mesh(tumbler):with(clear(GLASS, { priority = priority })), fill }
    local lying = full:translate(vec3.down):rotate(vec3.up, 180 / 16):rotate(vec3.right, 90)
    passes({ lying }, 0, o.transmittance({ wall, { WATER, 1.6 * flat, 0.6 }, wall }, 1))
    passes({ full:translate { 0.1, 0, 0.2 } }, 0, o.transmittance({ { WATER, 1.2, 0.6 }, { GLASS, 0.3 } }, 1))
  end
end)

t.test("ice that floats through the surface displaces the water", function()
  local layers = { { ICE, 1.2 }, { WATER, 1, 0.6 } }
  passes({ slab(0, -2, clear(WATER, { absorb = 0.6 })), slab(0.2, -1, clear(ICE), 20) }, 40,
    o.transmittance(layers, cos(40)))
end)

-- Water below y = 0: closed, or only its surface.
local function seas(look)
  local sheet = quad({ -90, 0, -90 }, { 0, 0, 180 }, { 180, 0, 0 }, look)
  return {
    box = slab(0, -90, look, 90), mesh = f.mesh(f.cube()):translate(vec3.down):scale(90):with(look),
    sheet = sheet, instanced_sheet = f.instanced(sheet), plane = plane(vec3.zero, vec3.up, look),
  }
end

-- The two kinds of camera start their paths in different ways.
local function eyes(from, direction)
  return { ortho = m.beam(from, direction), pinhole = camera { from, vec3(from) + direction, vfov = 1e-3 } }
end

local function under_water(look, shapes, from, direction, expected, fields)
  m.each(seas(look), function(sea)
    m.each(eyes(from, direction), function(eye)
      fields = fields or {}
      fields.world, fields.camera, fields.samples = { sea, shapes }, eye, 64
      m.agrees(m.reading(m.render(fields)), expected)
    end)
  end)
end

t.test("a camera under water sees through water from the start, in any direction", function()
  local from = vec3(0, -3, 0)
  for _, direction in ipairs { vec3.down, vec3.right, vec3.up } do
    under_water(clear(WATER, { absorb = 0.6 }), sphere(from + direction * 2.5, 0.5, material.light(1)), from, direction,
      0.36)
  end
end)

t.test("it sees the sky in Snell's window, and the deep beyond it", function()
  local water, bed = clear(WATER, { absorb = 0.8 }), plane({ 0, -3, 0 }, vec3.up, material.light(0.25))
  for _, degrees in ipairs { 0, 45, 55 } do
    local reflected, left = o.fresnel(cos(degrees), WATER, AIR), 0.8 ^ (1 / cos(degrees))
    local expected = left * (1 - reflected + reflected * left ^ 3 * 0.25)
    under_water(water, bed, vec3.down, -descending(degrees), expected, { background = 1 })
  end
end)

t.test("it sees glass, bubbles and gloss by their contrast with water", function()
  local from, lamp = vec3.down, plane({ 0, -9, 0 }, vec3.up, material.light(1))
  local lid = disk({ 0, -0.5, 0 }, vec3.up, 0.3, m.black)
  for _, ior in ipairs { AIR, FLINT } do
    local reflected = o.fresnel(1, WATER, ior)
    under_water(clear(WATER), { slab(-2, -3, clear(ior), 5), lamp, lid }, from, vec3.down,
      (1 - reflected) / (1 + reflected))
  end
  local lacquer = slab(-2, -3, material.principled { color = 0, roughness = 0, ior = 4 }, 5)
  under_water(clear(WATER), { lacquer, lid:with(material.light(1)) }, from, vec3.down, o.fresnel(1, WATER, 4))
end)

t.test("a camera in a bubble under water is in air", function()
  local from = vec3(0, -3, 0)
  local shapes = { sphere(from, 1, clear(AIR)), sphere({ 3, -3, 0 }, 1, material.light(1)),
    sphere({ -3, -3, 0 }, 1, material.light(1)) }
  under_water(clear(WATER, { absorb = 0.6 }), shapes, from, vec3.right, 0.6)
end)

t.test("an orthographic view may be half under water", function()
  m.each(seas(ink(0.5)), function(sea)
    local world = { sea, quad({ -9, -9, -2 }, { 18, 0, 0 }, { 0, 18, 0 }, material.light(1)) }
    local picture = m.render { world = world, camera = camera { ortho = 2 }, samples = 64 }
    for y = 1, 8 do t.near(picture:get(4, y).r, y <= 4 and 1 or 0.25, 0.01) end
  end)
end)

t.test("a camera exactly on the surface looks down through water, and up through air", function()
  m.each(eyes(vec3.zero, vec3.down), function(eye)
    m.agrees(m.reading(m.render { world = slab(0, -1, ink(0.5)), camera = eye, background = 1 }), 0.5)
  end)
  m.agrees(m.radiance(slab(0, -1, ink(0.5)), vec3.zero, vec3.up, { background = 1 }), 1)
end)

t.test("a camera beside a pond, or under a glass table, is in air", function()
  local lamp = sphere({ 3, -1, 0 }, 1, material.light(1))
  m.each({ table = slab(1, 0.5, ink(0.5)), pond = disk({ -5, 0, 0 }, vec3.up, 2, ink(0.5)) }, function(shape)
    m.agrees(m.radiance({ shape, lamp }, vec3.down, vec3.right), 1)
  end)
end)

t.test("a skylight of one sheet of the book's glass leaves the room in air", function()
  local floor = slab(0, -1, material.principled { color = 0, roughness = 0 })
  local skylight = quad({ -1, 5, -1 }, { 0, 0, 2 }, { 2, 0, 0 }, material.dielectric(GLASS))
  m.agrees(m.radiance({ floor, skylight }, vec3.up, descending(45), { background = 1 }), o.fresnel(cos(45), AIR, GLASS))
end)

t.test("water dims a light that is in it, whichever ray finds that", function()
  -- A ball of radius 1 at a height of 2.
  local ball = 2 * math.pi * m.integral(function(c) return c * 0.7 ^ (2 * c - math.sqrt(4 * c * c - 3)) end,
    math.sqrt(0.75), 1, 2000)
  m.each(seas(clear(WATER, { absorb = 0.7 })), function(sea)
    m.each({
      point = { light.point({ 0, 2, 0 }, 4), 0.49 }, spot = { light.spot({ 0, 2, 0 }, vec3.zero, 4), 0.49 },
      ball = { sphere({ 0, 2, 0 }, 1, material.light(1)), ball },
      sdf = { sdf(sdf.sphere({ 0, 2, 0 }, 1), -3.2, 3.2, material.light(1)), ball },
    }, function(case)
      m.agrees(m.irradiance({ sea:translate { 0, 5, 0 }, case[1] }, { samples = 128 }), case[2] * 0.7 ^ 0.001)
    end)
  end)
end)

t.test("fog in water adds to what the water takes", function()
  passes({ slab(1, -1, ink(0.8)), volume(slab(2, 0), 0.3, 0) }, 0, 0.64 * math.exp(-0.6))
end)

t.test("a heap of clear solids vanishes in a furnace", function()
  local heap = {}
  for i = 1, 12 do
    local look = clear(1 + math.random(), { priority = i % 3 })
    local at = vec3(math.random(0, 2), math.random(0, 2), math.random(0, 2)) / 2 - 0.5
    heap[i] = i % 2 == 0 and sphere(at, 0.5, look) or box(at - 0.5, at + 0.5, look)
  end
  local eye = camera { { 2, 3, 6 }, vec3.zero, vfov = 15 }
  t.near(m.mean(m.render { world = heap, camera = eye, background = 1, samples = 128 }).r, 1, 0.02)
end)

t.test("a bad value of a medium's field is named", function()
  m.each({ principled = material.principled, dielectric = material.dielectric }, function(make)
    make { absorb = "#80c0ff", absorb_distance = 0.1, priority = 2 }
    m.each({
      absorb = { -0.1, 1.1, 0 / 0, "red", texture.checker(1, 0, 1), function() return 1 end },
      absorb_distance = { 0, -1, 0 / 0, "far", vec3(1) }, priority = { 0 / 0, "high", vec3(1) },
    }, function(values, field)
      for _, value in ipairs(values) do t.raises("'" .. field .. "'", make, { [field] = value }) end
    end)
  end)
end)

t.test("a window or a skylight of one sheet leaves the gloss in a room as it is", function()
  local floor = quad({ -9, 0, -9 }, { 0, 0, 18 }, { 18, 0, 0 }, material.principled { color = 0, roughness = 0 })
  local skylight = quad({ -0.2, 5, -0.2 }, { 0, 0, 0.4 }, { 0.4, 0, 0 }, clear(GLASS))
  local FRESNEL_AT_45 = 0.0502
  m.agrees(m.radiance({ floor, skylight }, vec3.up, descending(45), { background = 1 }), FRESNEL_AT_45, "skylight")
  local window = quad({ -9, -9, 1 }, { 18, 0, 0 }, { 0, 18, 0 }, clear(GLASS))
  local wall = floor:rotate(vec3.right, 90)
  -- Head on, the window reflects 0.04, and what it passes comes back from the wall again and again.
  local expected = 0.04 + 0.96 ^ 2 * 0.04 / (1 - 0.04 ^ 2)
  m.agrees(m.radiance({ wall, window }, { 0, 0, 2 }, vec3.forward, { background = 1, samples = 4096 }), expected)
end)

t.test("an absorbing mesh that is wound inward is the solid that it looks like", function()
  local cube = f.mesh(f.rewound(f.cube(), 1)):with(ink(0.5))
  m.agrees(m.radiance(cube, { 0.1, 5, 0.2 }, vec3.down, { background = 1 }), 0.25)
end)

t.test("a texture tints glass that touches other glass as a colour does", function()
  local tinted = clear(AIR, { color = texture.checker(1, 0.25, 0.25) })
  in_both_orders({ slab(1, 0, clear(AIR, { absorb = 0.5 }), 1), slab(0, -1, tinted) }, function(world)
    m.agrees(m.radiance(world, { 0.1, 5, 0.2 }, vec3.down, { background = 1 }), 0.125)
  end)
end)

t.test("eight solids may share a face", function()
  local world = {}
  for i = 1, 8 do world[i] = slab(0, -i, ink(1 - i / 100), i) end
  local expected = 1
  for i = 1, 8 do expected = expected * (1 - i / 100) end
  m.agrees(m.radiance(world, { 0.1, 5, 0.2 }, vec3.down, { background = 1 }), expected)
end)

t.finish()
