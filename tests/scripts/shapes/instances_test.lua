-- A script cannot tell whether a shape was flattened, instanced or taken from the last frame.
local t, m, f = require "harness", require "measure", require "figures"
local AXIS = vec3(1, 2, 3)

local ramp = image(4, 4)
for i = 0, 15 do ramp:set(i % 4 + 1, i // 4 + 1, color(i % 4, i // 4, 1) / 3) end
local LOOKS = {
  normal = material.normal(), checker = material.light(texture.checker(0.37, { 1, 0, 0 }, { 0, 1, 0 })),
  image = material.light(texture.image(ramp)), marble = material.light(texture.noise(2)),
}
local SHAPES = {
  sphere = sphere({ 0.1, 0, 0 }, 1), inside_out = sphere(vec3.zero, -1), box = box(vec3(-0.7), vec3(0.8)),
  cylinder = cylinder({ 0.2, -1, 0 }, vec3.up, 0.7), cone = cone(vec3.down, { 0, 1, 0.3 }, 1),
  disk = disk(vec3.zero, AXIS, 1), quad = quad(vec3(-1), { 2, 0, 1 }, { 0, 2, 0 }), plane = plane(vec3.down, AXIS),
  triangle = triangle(vec3(-1), vec3.right, vec3.up), smooth = f.mesh(f.ball(4), { smooth = true }),
  tube = tube({ vec3.down, vec3.right, vec3.up }, 0.4),
}

local function picture(world, eye)
  return m.render { world = world, camera = eye or camera { { 0.3, 1, 6 }, vec3.zero, vfov = 25 }, width = 24,
    height = 24, samples = 1, antialias = false }
end

-- Rounding may move an edge across the centre of a pixel or two.
local function alike(a, b)
  assert(m.unlike(a, picture {}) > 0.02, "there is nothing to compare")
  assert(m.unlike(a, b) < 0.005, ("%.1f%% of the pixels differ"):format(100 * m.unlike(a, b)))
end

t.test("thousands of copies of a small mesh look like as many instances", function()
  local blade, copies, instances = f.mesh(f.cube()):scale { 0.01, 0.1, 0.02 }:with(LOOKS.normal), {}, {}
  for i = 1, 3000 do
    local at = vec3.random(-1, 1)
    copies[i], instances[i] = blade:rotate(AXIS, i):translate(at), f.instanced(blade):rotate(AXIS, i):translate(at)
  end
  alike(picture(copies), picture(instances))
end)

t.test("the room for copies is the world's, and not each group's", function()
  t.write("a.lua", [[
    local vertices, faces, world = {}, {}, {}
    for i = 1, 1002 do vertices[i], faces[i] = { i / 1e3, i % 2, 0 }, i <= 1000 and { i, i + 1, i + 2 } or nil end
    local leaf = mesh(vertices, faces)
    for i = 1, 300 do
      local leaves = {}
      for j = 1, 60 do leaves[j] = leaf:translate { 0, 0, j + i / 1e3 } end
      world[i] = group(leaves):translate { 2 * i, 0, 0 }
    end
    render { world = world, width = 2, samples = 1, output = false }
    print(io.open("/proc/self/status"):read("a"))]])
  assert(tonumber(t.succeeds("a.lua").out:match("VmHWM:%s*(%d+)")) < 800000) -- copies of all would take 1.5 GB
end)

t.test("flattened and instanced shapes look the same", function()
  m.each(SHAPES, function(shape)
    m.each(LOOKS, function(look)
      m.each({ even = vec3(1.1), uneven = vec3(1.2, 0.7, 1), mirrored = vec3(-1, 1, 1) }, function(scale)
        local function place(part) return part:scale(scale):rotate(AXIS, 25):translate { 0.1, 0.2, 0 } end
        local flattened = picture(place(shape:with(look)))
        alike(flattened, picture(place(f.instanced(shape:with(look)))))
        alike(flattened, picture(f.instanced(place(f.instanced(shape))):with(look)))
      end)
    end)
  end)
end)

t.test("a texture follows its shape through a transform", function()
  m.each(SHAPES, function(shape)
    m.each({ checker = LOOKS.checker, image = LOOKS.image, marble = LOOKS.marble }, function(look)
      local function place(p) return f.turned(p * 3, AXIS, 100) + vec3(5, 6, 7) end
      local eye = camera { place(vec3(0.3, 1, 6)), place(vec3.zero), f.turned(vec3.up, AXIS, 100), 25 }
      alike(picture(shape:with(look)), picture(shape:with(look):scale(3):rotate(AXIS, 100):translate { 5, 6, 7 }, eye))
    end)
  end)
end)

t.test("motions that cancel leave a shape and its texture still", function()
  m.each(SHAPES, function(shape)
    local painted = shape:with(LOOKS.checker)
    local there = group { painted:move { 1, 2, 0 }:spin(AXIS, 200) }
    alike(picture(painted), picture(group { there:spin(AXIS, -200) }:move { -1, -2, 0 }))
  end)
end)

t.test("a texture travels with a moving shape", function()
  -- The ray slides from x = 0.75 to 0.25 on the shape, so it never leaves one cell.
  local look = material.light(texture.checker(1, 1, 0))
  m.each({ sphere(vec3(0.5), 0.4, look), box(vec3(0.1), vec3(0.9), look) }, function(shape)
    m.agrees(m.radiance(shape:move { 0.5, 0, 0 }:translate { 7, 0, 0 }, { 7.75, 0.5, 5 }, vec3.forward), 1)
    m.agrees(m.radiance(shape:move { 2, 0, 0 }, { 1.5, 0.5, 5 }, vec3.forward), 0.4)
  end)
end)

t.test("later transforms carry a motion along", function()
  local low, high = sphere(vec3.zero, 1):move { 2, 0, 0 }:scale(2):rotate({ 0, 0, 1 }, 90):bounds()
  t.near(low, vec3(-2))
  t.near(high, { 2, 6, 2 })
  local blade = quad({ 0, 0, 0 }, { 2, 0, 0 }, { 0, 2, 0 }, material.light(1)):spin({ 0, 0, 1 }, 180)
  m.agrees(m.radiance(blade, { -1, 1, 5 }, vec3.forward), 0.5)
  m.agrees(m.radiance(blade:scale { -1, 1, 1 }, { 1, 1, 5 }, vec3.forward), 0.5)
  m.agrees(m.radiance(blade:scale { -1, 1, 1 }, { -1, -1, 5 }, vec3.forward), 0)
end)

t.test("instances nest deeper than the tracer's levels", function()
  local leaf = f.mesh(f.ball(46), { material = LOOKS.checker })
  local nested, moving = leaf, leaf
  for i = 1, 12 do
    local hidden = nested:translate { 0, 0, 100 * 2 ^ i }
    nested, moving = group { nested:rotate(AXIS, 10), hidden }, f.instanced(moving:rotate(AXIS, 10))
  end
  alike(picture(leaf:rotate(AXIS, 120)), picture(nested))
  alike(picture(leaf:rotate(AXIS, 120)), picture(moving))
end)

t.test("the outermost :with wins", function()
  for _, wrap in ipairs { group, f.instanced } do
    local inner = wrap { SHAPES.box:with(material.light(1)) }
    local middle = wrap { inner:with(material.light(2)) }
    for value, world in ipairs { wrap { inner }, wrap { middle }, wrap { middle }:with(material.light(3)) } do
      m.agrees(m.radiance(world, { 0, 0, 5 }, vec3.forward), value)
    end
    m.agrees(m.irradiance(middle:translate { 0, 3, 0 }:with(m.black)), 0)
  end
end)

t.test("each of many instances of a lamp lights from its own place", function()
  local lamp, world, truth = {}, {}, 0
  for i = 1, 50 do lamp[i] = sphere({ i / 50, 0, 0 }, 1e-3, material.light(1e4)) end
  lamp = group(lamp)
  for i = 1, 120 do
    local at, power = vec3(i * 0.37 % 5, 2, i / 10 - 6), i % 3
    world[i] = (power == 1 and lamp or lamp:with(power == 0 and m.black or material.light(2e4))):translate(at)
    for j = 1, 50 do truth = truth + power * math.pi * 1e-2 * 2 / (at + vec3(j / 50, 0, 0)):length() ^ 3 end
  end
  m.agrees(m.irradiance(world), truth)
end)

local EVERYTHING = [[
local points = {}
for i = 1, 140 do points[i] = vec3(math.sin(i / 9), i / 100, math.cos(i / 9)) end
local coil, stone = tube(points, 0.1, material.metal(0.8, 0.3)), material.lambertian(texture.noise(3))
for frame = 1, 3 do
  render { width = 48, height = 32, samples = 8, output = "f####.pfm",
    camera = camera { { 0, 3, 7 }, vec3.up, vfov = 40 },
    world = { plane(vec3.zero, vec3.up, material.lambertian(texture.checker(1, 0.2, 0.8))),
      coil:rotate(vec3.up, 40 * frame):spin(vec3.up, 10), coil:with(material.light(0.3 * frame)):translate { 3, 0, 0 },
      box(vec3(0.1), vec3(0.8), material.dielectric()):move { 0.2, 0, 0 }, cone({ -3, 0, 0 }, { -3, 2, 0 }, 1, stone),
      disk({ 0, 4, 0 }, vec3.up, 1, material.light(texture.checker(0.5, 1, 4))), light.sun { { 1, 2, 3 } },
      volume(coil:scale(frame), 0.5, 0.9), volume(sphere({ 1, 1, 1 }, 1), 0.5, 0.7), light.spot { { 2, 3, 2 } },
      light.point({ -2, 2, 2 }, 2, 0.1):move(vec3.up) } }
end]]

t.test("the bytes depend neither on threads nor on the frames before", function()
  t.write("all.lua", EVERYTHING)
  t.succeeds("all.lua -j 1 -o one/f####.pfm")
  t.succeeds("all.lua -j 7 -o seven/f####.pfm")
  for frame = 1, 3 do t.succeeds(("all.lua -j 2 --frames %d-%d -o fresh/f####.pfm"):format(frame, frame)) end
  t.equal(t.contents("seven"), t.contents("one"))
  t.equal(t.contents("fresh"), t.contents("one"))
end)

t.finish()
