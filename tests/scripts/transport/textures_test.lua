local t, m, f = require "harness", require "measure", require "figures"

local function seen(world, from, direction)
  return m.render { world = world, camera = m.beam(from, direction), width = 1, height = 1, samples = 1 }:get(1, 1)
end

-- Its red is u and its green is v.
local chart = image(64, 64)
for y = 1, 64 do
  for x = 1, 64 do chart:set(x, y, color((x - 0.5) / 64, 1 - (y - 0.5) / 64, 0)) end
end
local UV = material.light(texture.image(chart))

local function uv_is(shape, from, direction, u, v) t.near(seen(shape:with(UV), from, direction), { u, v, 0 }, 1e-3) end

t.test("a sphere's uv is the book's, at any size", function()
  for _, radius in ipairs { 1, -1 } do
    local ball = sphere(vec3.zero, radius)
    uv_is(ball, { 5, 0, 0 }, vec3.left, 0.5, 0.5)
    uv_is(ball, { 0, 0, 5 }, vec3.forward, 0.25, 0.5)
    uv_is(ball, { 0, 5, -5 }, { 0, -1, 1 }, 0.75, 0.75)
  end
  uv_is(sphere({ 0, 0, -1000 }, 1000), { 0, 0, 5 }, vec3.forward, 0.25, 0.5)
end)

t.test("u runs right and v upward, seen from the front", function()
  local from = vec3(0.5, -0.5, 5)
  uv_is(quad({ -1, -1, 0 }, { 2, 0, 0 }, { 0, 2, 0 }), from, vec3.forward, 0.75, 0.25)
  uv_is(triangle({ 0, -1, 0 }, { 2, -1, 0 }, { 0, 3, 0 }), from, vec3.forward, 0.25, 0.125)
  uv_is(plane(vec3.zero, vec3.backward), { 3.75, 0.25, 5 }, vec3.forward, 0.75, 0.25)
  for degrees = 0, 270, 90 do
    uv_is(box(vec3(-1), vec3(1)):rotate(vec3.up, degrees), from, vec3.forward, 0.75, 0.25)
  end
  uv_is(box(vec3(-1), vec3(1)), { 0.5, 5, 0.5 }, vec3.down, 0.75, 0.25)
  uv_is(disk(vec3.zero, vec3.up, 1), { 0.5, 5, 0.5 }, vec3.down, 0.75, 0.25)
  uv_is(disk(vec3.zero, vec3.backward, 1), from, vec3.forward, 0.75, 0.25)
  uv_is(cylinder(vec3.down, vec3.up, 1), from, vec3.forward, 0.25 + 1 / 12, 0.25)
  uv_is(cone(vec3.down, vec3.up, 1), { 0, -0.5, 5 }, vec3.forward, 0.25, 0.25)
  uv_is(mesh { { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }, { { 1, 2, 3, 4 } },
    uvs = { { 1, 1 }, { 0, 1 }, { 0, 0 }, { 1, 0 } } }, from, vec3.forward, 0.25, 0.75)
end)

t.test("a floor between two layers of a checker shows one of them", function()
  local look = material.light(texture.checker(1, 1, 2))
  m.each({ plane = plane(vec3.zero, vec3.up), quad = quad({ -9, 0, -9 }, { 18, 0, 0 }, { 0, 0, 18 }),
    box = box(vec3(-9), { 9, 0, 9 }), disk = disk(vec3.zero, vec3.up, 9), cylinder = cylinder(vec3.down, vec3.zero, 9),
    mesh = mesh { { { -9, 0, -9 }, { 9, 0, -9 }, { 0, 0, 9 } }, { { 1, 2, 3 } } },
  }, function(floor)
    for _, form in ipairs { floor, f.instanced(floor) } do
      local world = form:with(look):rotate({ 1, 2, 3 }, 33):translate { 0.1, 0.2, 0.3 }
      local function place(p) return f.turned(p, { 1, 2, 3 }, 33) + vec3(0.1, 0.2, 0.3) end
      for x = 0, 1 do
        local eye = camera { place(vec3(x + 1, 3, 2)), place(vec3(x + 0.5, 0, 0.5)), vfov = 5 }
        t.near(m.reading(m.render { world = world, camera = eye, samples = 8 }).mean, 1 + x)
      end
    end
  end)
end)

local function panel(look) return quad({ 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, look) end

local function filled(value)
  local picture = image(1, 1)
  picture:set(1, 1, value)
  return picture
end

t.test("an image is filtered between the centres of its pixels, and copied at the call", function()
  local picture = image(2, 1)
  picture:set(2, 1, 4)
  local world = panel(material.light(texture.image(picture)))
  picture:set(1, 1, 9)
  for u, value in pairs { [0.1] = 0, [0.375] = 1, [0.5] = 2, [0.9] = 4 } do
    t.near(seen(world, { u, 0.5, 1 }, vec3.forward), value, 1e-3)
  end
end)

t.test("an sRGB file is decoded once as a colour, and not as an amount", function()
  t.write("grey.ppm", "P3 1 1 255 102 102 102\n")
  local path = t.folder .. "/grey.ppm"
  for _, source in ipairs { path, image.load(path) } do
    t.near(seen(panel(material.light(texture.image(source))), vec3(0.5), vec3.forward), (0.455 / 1.055) ^ 2.4, 1e-4)
  end
  -- Fuzz f shows a light of angular sine s by the share 1 - sqrt((1 - s^2)(1 - s^2 / f^2)).
  local world = { plane(vec3.zero, vec3.up, material.metal(1, texture.image(path))),
    sphere({ 0, 10, 0 }, 1, material.light(1)) }
  m.agrees(m.radiance(world, vec3.up, vec3.down), 1 - math.sqrt(0.99 * (1 - 0.01 / 0.16)))
end)

t.test("a texture cannot make a surface give back more than it gets", function()
  local world = panel(material.lambertian(texture.image(filled(50))))
  m.agrees(m.radiance(world, vec3(0.5), vec3.forward, { background = 1 }), 1)
end)

t.test("fog takes its albedo from a texture", function()
  local function glow(albedo)
    local world = { volume(sphere(vec3(0.5), 0.4), 2, albedo):translate(vec3.right), light.sun { vec3.up } }
    return m.radiance(world, { 1.5, 0.5, 5 }, vec3.forward, { max_depth = 2 })
  end
  m.agrees(glow(texture.checker(1, 0.5, 0)), glow(1).mean / 2)
end)

t.test("--resume traces again when a texture's file has changed", function()
  t.write("s.lua", 'render { world = sphere({0, 0, -2}, 1, material.light(texture.image "t.ppm")), width = 8 }')
  for _, run in ipairs { { 100, 1 }, { 100, 0 }, { 101, 1 } } do
    t.write("t.ppm", "P3 1 1 255 0 0 " .. run[1] .. "\n")
    t.equal(#t.traced(t.succeeds("s.lua --resume --stats -")), run[2])
  end
end)

t.test("a picture stands upright on a disk, and spans a smooth face that has no uvs", function()
  local picture = image(2, 2)
  picture:set(1, 1, 1) -- only the top left is white
  local paint = material.light(texture.image(picture))
  local function corners(shape, from, right)
    local function at(x, y) return m.radiance(shape, from + right * x + vec3.up * y, -from, { samples = 1 }).mean end
    return ("%.0f%.0f%.0f%.0f"):format(at(-0.6, 0.6), at(0.6, 0.6), at(-0.6, -0.6), at(0.6, -0.6))
  end
  for _, normal in ipairs { vec3.forward, vec3.backward, vec3.right, vec3.left } do
    t.equal(corners(disk(vec3.zero, normal, 1, paint), normal, vec3.up:cross(normal)), "1000")
  end
  local face = { vertices = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }, faces = { { 1, 2, 3, 4 } } }
  local flat = corners(mesh(face):with(paint), vec3.backward, vec3.right)
  face.smooth = true
  t.equal(corners(mesh(face):with(paint), vec3.backward, vec3.right), flat)
end)

t.finish()
