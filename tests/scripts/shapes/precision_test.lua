-- No leaks and no acne, at any size and distance.
local t, m, f = require "harness", require "measure", require "figures"
local AXIS = vec3(1, 2, 3)

local CLOSED = {
  sphere = sphere(vec3.zero, 1), box = box(vec3(-1), vec3(1)), cylinder = cylinder(vec3.down, vec3.up, 1),
  cone = cone(vec3.down, vec3.up, 1), cube = f.mesh(f.cube()), mesh = f.mesh(f.ball(6)),
  smooth = f.mesh(f.ball(3), { smooth = true }), tube = tube({ vec3.down, vec3.zero, { 0.3, 1, 0 } }, 0.5),
}

-- A scale, and where the centre goes.
local PLACES = {
  plain = { vec3(1), vec3(0) }, stretched = { vec3(-3, 0.2, 1), vec3(1, 2, 3) }, tiny = { vec3(1e-9), vec3(0) },
  huge = { vec3(1e9), vec3(0) }, far = { vec3(1), vec3(1e7, -2e7, 3e7) },
}

local function in_each_place(shapes, body)
  m.each(shapes, function(shape)
    m.each(PLACES, function(place)
      m.each({ flattened = shape, instanced = f.instanced(shape) }, function(form)
        body(form:scale(place[1]):rotate(AXIS, 40):translate(place[2]), place[2], place[1].z)
      end)
    end)
  end)
end

t.test("no ray leaks out of a closed shape", function()
  in_each_place(CLOSED, function(room, center, size)
    local eye = camera { lookfrom = center, lookat = center + vec3(size), panorama = true }
    local world = { room:with(m.white), light.sun { direction = AXIS } }
    t.equal(m.reading(m.render { world = world, camera = eye, background = 1, samples = 16, max_depth = 40 }).mean, 0)
  end)
end)

t.test("every ray that leaves a convex shape reaches the sky", function()
  local convex = { CLOSED.sphere, CLOSED.box, CLOSED.cylinder, CLOSED.cone, CLOSED.cube, disk(vec3.zero, AXIS, 1) }
  in_each_place(convex, function(shape, center, size)
    local eye = camera { lookfrom = center + vec3(0, 0, 6 * size), lookat = center, vfov = 20 }
    local picture = m.render { world = shape:with(m.white), camera = eye, background = 1, samples = 64, max_depth = 2 }
    t.near(m.reading(picture).mean, 1)
  end)
end)

t.test("a coarse smooth mesh vanishes in a furnace", function()
  local eye = camera { lookfrom = { 0, 0, 6 }, lookat = vec3.zero, vfov = 20 }
  m.agrees(m.reading(m.render { world = CLOSED.smooth:with(m.white), camera = eye, background = 1 }), 1)
end)

local function sunlit(world, from, lookat, expected)
  local eye = camera { lookfrom = from, lookat = lookat, vfov = 20 }
  local lit = { group { world }:with(m.white), light.sun { direction = { 3, 4, 0 }, color = math.pi, angle = 0 } }
  m.agrees(m.reading(m.render { world = lit, camera = eye, max_depth = 2, samples = 32 }), expected or 0.8)
end

t.test("a vast floor has no acne, and takes the shadow of a small thing", function()
  m.each({
    plane = plane({ 1e6, 0, 1e6 }, vec3.up), quad = quad({ -1e6, 0, -1e6 }, { 2e6, 0, 0 }, { 0, 0, 2e6 }),
    box = box(vec3(-1e6), { 1e6, 0, 1e6 }), disk = disk(vec3.zero, vec3.up, 1e6),
    mesh = CLOSED.cube:translate(vec3.down):scale(1e6), cylinder = cylinder({ 0, -1e6, 0 }, vec3.zero, 1e6),
    sphere = sphere({ 0, -1e6, 0 }, 1e6),
  }, function(floor)
    m.each({ flattened = floor, instanced = f.instanced(floor) }, function(form)
      sunlit(form, { 0, 2, 2 }, vec3.zero)
      sunlit({ form, sphere({ 0.75, 1, 0 }, 0.5) }, { 0, 0.3, 0.3 }, vec3.zero, 0)
    end)
  end)
end)

t.test("a planet is smooth underfoot, with a moon and among other planets", function()
  local earth, moon = sphere({ 0, -6.371e6, 0 }, 6.371e6), sphere({ 0, 1e8, -3.7e8 }, 1.737e6)
  sunlit({ earth, moon }, { 0, 2, 2 }, vec3.zero)
  sunlit({ earth, moon, sphere({ -9, 1, 0 }, 1) }, { 0, 2, 2 }, vec3.zero)
  local planets = {}
  for i = 1, 12 do planets[i] = sphere({ 3e7 * i, -5e7, 0 }, 7e6) end
  sunlit({ planets, earth }, { 0, 2, 2 }, vec3.zero)
  sunlit({ planets, earth, sphere({ 0.75, 1, 0 }, 0.5) }, { 0, 0.3, 0.3 }, vec3.zero, 0)
end)

t.test("a ball keeps its light from far away", function()
  for _, distance in ipairs { 1e3, 3e4, 1e5, 1e6 } do
    local eye = camera { lookfrom = AXIS:unit() * distance, lookat = vec3.zero, vfov = math.deg(1 / distance) }
    m.agrees(m.reading(m.render { world = CLOSED.sphere, camera = eye, background = 1, samples = 16 }), 0.5, distance)
  end
end)

t.test("a camera exactly on the ground sees the sky", function()
  m.each({ sphere({ 0, -1000, 0 }, 1000), plane(vec3.zero, vec3.up), box(vec3(-9), { 9, 0, 9 }) }, function(ground)
    local picture = m.render { world = { ground, sphere({ 0, 1, -6 }, 1) }, background = 1, samples = 16 }
    for x = 1, 8 do t.near(picture:get(x, 1), 1) end
  end)
end)

t.test("glass keeps its inside through any transform", function()
  -- From inside, at 45 degrees to a face, glass reflects totally. Were it taken for the outside, light would pass.
  m.each({ box = CLOSED.box, mesh = CLOSED.cube, cylinder = CLOSED.cylinder }, function(shape)
    m.each({ vec3(1), vec3(-1, 1, 1), vec3(2, -1, 3), vec3(-1) }, function(scale)
      for _, form in ipairs { shape, f.instanced(shape), f.instanced(shape:scale { -1, 1, 1 }) } do
        local glass = form:with(material.dielectric(1.5)):scale(scale):rotate(AXIS, 40)
        local from, way = f.turned(vec3(0, 0.9, 0), AXIS, 40), f.turned(vec3(1, 1, 0), AXIS, 40)
        m.agrees(m.radiance(glass, from, way, { background = 1, max_depth = 2, samples = 4 }), 0)
        t.equal(glass:hit(ray(from, way)).front_face, false)
      end
    end)
  end)
end)

t.test("long paths converge in every pixel", function()
  local world = { plane({ 0, 0, -20 }, vec3.backward, material.light(1)) }
  for i = 1, 8 do world[i + 1] = box({ -9, -9, -i - 0.5 }, { 9, 9, -i }, material.dielectric(1.5)) end
  local samples = 65536
  local picture = render {
    world = world, camera = camera { ortho = 1 }, background = 0, width = 4, height = 4, samples = samples,
    max_depth = 500, output = false,
  }
  -- Stokes: 16 faces that each reflect R pass (1 - R) / (1 + 15 R). Within 3.5 errors of independent samples.
  for i = 0, 15 do
    assert(math.abs(picture:get(i % 4 + 1, i // 4 + 1).g - 0.96 / 1.6) < 3.5 * math.sqrt(0.6 * 0.4 / samples))
  end
end)

t.test("a face too small to see, as at the pole of a ball, stops no ray that passes it by", function()
  local vertices, faces = { { 0, 0, 0 }, { 1e-17, 0, 0 }, { 0, 0, 1e-17 } }, { { 1, 2, 3 } }
  for x = 1, 6 do
    table.move({ { x, -1, -1 }, { x + 0.2, 1, 1 }, { x, -1, 1 } }, 1, 3, 3 * x + 1, vertices)
    faces[x + 1] = { 3 * x + 1, 3 * x + 2, 3 * x + 3 }
  end
  local fins = mesh(vertices, faces)
  for x = 0, 5 do t.equal(fins:hit(ray(vec3(x + 0.6, 0.5, 0.3), vec3(0.01, -1, 0.02))), nil) end
end)

t.finish()
