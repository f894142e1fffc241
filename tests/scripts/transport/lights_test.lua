-- Each kind of light, against its irradiance in closed form.
local t, m, f = require "harness", require "measure", require "figures"
local pi, glow, AXIS = math.pi, material.light(1), vec3(1, 2, 3)

-- Lambert's formula for the irradiance at the origin, from the faces that look at it.
local function lambert(figure, place)
  local sum, points = 0, {}
  for i, vertex in ipairs(figure.vertices) do points[i] = place(vertex):unit() end
  for _, face in ipairs(figure.faces) do
    local part = 0
    for i, index in ipairs(face) do
      local a, b = points[index], points[face[i % #face + 1]]
      part = part + math.atan(a:cross(b):length(), a:dot(b)) * a:cross(b):unit().y / 2
    end
    sum = sum + math.abs(part)
  end
  return sum / (figure.is_flat and 1 or 2) -- a convex body covers its outline twice
end

local function flat(vertices)
  local face = {}
  for i = 1, #vertices do face[i] = i end
  return { vertices = vertices, faces = { face }, is_flat = true }
end

local function ball_irradiance(center, radius) return pi * radius ^ 2 * center.y / center:length() ^ 3 end

local rim = {}
for i = 1, 200 do rim[i] = vec3(math.sin(pi * i / 100), 0, math.cos(pi * i / 100)) end

local SHAPES = {
  sphere = { sphere({ 0, 0, 0 }, 1), ball = true },
  inside_out_sphere = { sphere({ 0, 0, 0 }, -1), ball = true },
  quad = { quad({ 0, 0, 0 }, { 1, 0, 0 }, { 0, 0, 1 }), flat { vec3(0), vec3(1, 0, 0), vec3(1, 0, 1), vec3(0, 0, 1) } },
  triangle = { triangle({ 0, 0, 0 }, { 1, 0, 0 }, { 0, 0, 1 }), flat { vec3(0), vec3(1, 0, 0), vec3(0, 0, 1) } },
  disk = { disk({ 0, 0, 0 }, vec3.up, 1), flat(rim) },
  box = { box(vec3(-1), vec3(1)), f.cube() },
  mesh = { f.mesh(f.ball(5)), f.ball(5) },
  cylinder = { cylinder(vec3.down, vec3.up, 1), f.lathe({ { 0, -1 }, { 1, -1 }, { 1, 1 }, { 0, 1 } }, 200) },
  cone = { cone(vec3.down, vec3.up, 1), f.lathe({ { 0, -1 }, { 1, -1 }, { 0, 1 } }, 200) },
  tube = { tube({ vec3.down, vec3.up }, 1), f.lathe({ { 0, -1 }, { 1, -1 }, { 1, 1 }, { 0, 1 } }, 32) },
}

-- An ellipsoid is an affine image of a ball, so its outline is the image of the ball's.
local function outline_of_ellipsoid(scale, degrees, center)
  local eye = f.turned(-center, AXIS, -degrees) / scale
  local side, points = eye:cross(vec3.right):unit() * math.sqrt(1 - 1 / eye:length_squared()), {}
  for i = 1, 200 do points[i] = eye / eye:length_squared() + f.turned(side, eye, 1.8 * i) end
  return flat(points)
end

local function expected(case, scale, degrees, center)
  return lambert(case.ball and outline_of_ellipsoid(scale, degrees, center) or case[2],
    function(p) return f.turned(p * scale, AXIS, degrees) + center end)
end

local CENTER = vec3(1, 3, -0.5)
for name, scale in pairs { turned = vec3(1), stretched = vec3(1.5, 0.4, 0.8), mirrored = vec3(-1, 0.7, 1.2) } do
  t.test("a " .. name .. " emitter has its irradiance, flattened or instanced", function()
    m.each(SHAPES, function(case)
      local function place(shape) return shape:scale(scale):rotate(AXIS, 70):translate(CENTER) end
      local truth = expected(case, scale, 70, CENTER)
      m.agrees(m.irradiance(place(case[1]:with(glow))), truth, "flattened")
      m.agrees(m.irradiance(place(f.instanced(case[1]:with(glow)))), truth, "instanced")
      m.agrees(m.irradiance(place(f.instanced(f.instanced(case[1]))):with(glow)), truth, "dressed")
    end)
  end)
end

t.test("an emitter that spins and travels has the mean of its irradiance", function()
  local scale, travel = vec3(1.5, 0.4, 0.8), vec3(-2, 1, 0)
  m.each(SHAPES, function(case)
    local truth = m.integral(function(s) return expected(case, scale, 90 * s, CENTER + travel * s) end, 0, 1, 20)
    m.agrees(m.irradiance(case[1]:with(glow):scale(scale):spin(AXIS, 90):move(travel):translate(CENTER)), truth)
  end)
  local truth = m.integral(function(s) return ball_irradiance(CENTER + travel * s, 0.5) end, 0, 1, 100)
  m.agrees(m.irradiance(sphere(CENTER, 0.5, glow):move(travel)), truth)
end)

t.test("a sun's color is its irradiance, whatever its angle", function()
  for _, angle in ipairs { 0, 0.001, 0.02, 0.53, 60 } do
    m.agrees(m.irradiance(light.sun { direction = { 3, 4, 0 }, color = 2, angle = angle }), 1.6, angle)
  end
  m.agrees(m.irradiance(light.sun { direction = vec3.up, angle = 180 }), 1)
  m.agrees(m.irradiance(light.sun { direction = vec3.up }:rotate(vec3.right, 60):scale(7)), 0.5)
  m.agrees(m.irradiance(light.sun { direction = vec3.up, angle = 0 }:spin(vec3.right, 90)), 2 / pi)
  m.agrees(m.radiance(light.sun { direction = vec3.up, angle = 60 }, vec3.zero, vec3.up), 4 / pi)
end)

t.test("a point light falls off with the square of distance", function()
  for _, radius in ipairs { 0, 1e-12, 1e-7, 1e-4, 0.1, 2 } do
    local lamp = light.point { position = { 3, 4, 0 }, color = 50, radius = radius }
    m.agrees(m.irradiance(lamp), 1.6, radius)
    m.agrees(m.irradiance(lamp:scale(3):with(m.black)), 1.6, "scaled " .. radius)
    m.agrees(m.irradiance(lamp:scale { -1, 1, 1 }), 1.6, "mirrored " .. radius)
  end
  m.agrees(m.irradiance(light.point { position = vec3.up }:move(vec3.up)), 0.5)
  m.agrees(m.radiance(light.point { position = { 0, 3, 0 }, radius = 0.5 }, vec3.zero, vec3.up), 4 / pi)
end)

t.test("a spot is whole in its core, half way through its blend, and dark outside", function()
  local function at(degrees)
    local aim = vec3(0, 2, 0) + f.turned(vec3.down, vec3.right, degrees)
    return m.irradiance(light.spot { position = { 0, 2, 0 }, lookat = aim, color = 4, angle = 80, blend = 0.5 })
  end
  m.agrees(at(19), 1)
  m.agrees(at(math.deg(math.acos((math.cos(math.rad(20)) + math.cos(math.rad(40))) / 2))), 0.5)
  m.agrees(at(41), 0)
  for _, angle in ipairs { 0.01, 0.1, 1, 360 } do
    m.agrees(m.irradiance(light.spot { position = { 0, 2, 0 }, color = 4, angle = angle }), 1, angle)
  end
end)

t.test("a glowing plane, or a light from inside, fills the sky", function()
  m.agrees(m.irradiance(plane(vec3.up, vec3.up, glow)), pi)
  for _, name in ipairs { "sphere", "box", "cylinder", "cone", "mesh", "tube" } do
    m.agrees(m.irradiance(SHAPES[name][1]:with(glow)), pi, name)
    m.agrees(m.irradiance(SHAPES[name][1]:with(glow):scale { 1, 2, -3 }), pi, "stretched " .. name)
  end
end)

t.test("textures and vertex colours tint an emitter", function()
  local function part(x) return flat { vec3(x, 1, 0), vec3(x + 1, 1, 0), vec3(x + 1, 1, 1), vec3(x, 1, 1) } end
  local function same(p) return p end
  local panel = quad({ 0, 1, 0 }, { 2, 0, 0 }, { 0, 0, 1 }, material.light(texture.checker(1, 5, 2)))
  m.agrees(m.irradiance(panel), 2 * lambert(part(0), same) + 5 * lambert(part(1), same))
  local ramp = f.mesh(part(0), { colors = { 0, 1, 1, 0 } }):with(material.light(3))
  local truth = m.integral(function(x)
    return m.integral(function(z) return 3 * x / (1 + x * x + z * z) ^ 2 end, 0, 1, 60)
  end, 0, 1, 60)
  m.agrees(m.irradiance(ramp), truth)
  m.agrees(m.irradiance(f.instanced(ramp)), truth)
  local even = material.light(texture.checker(0.3, 2, 2))
  m.each(SHAPES, function(case)
    local lamp = case[1]:with(even):rotate(AXIS, 70):translate(CENTER)
    m.agrees(m.irradiance(lamp), 2 * expected(case, vec3(1), 70, CENTER))
  end)
end)

t.test("vertex colours multiply emit as they do a light", function()
  local tint, figure = color(1, 0.5, 0.25), flat { vec3(-1, 1, -1), vec3(1, 1, -1), vec3(1, 1, 1), vec3(-1, 1, 1) }
  local panel = f.mesh(figure, { colors = { tint.b, tint.b, tint.b, tint.b } })
  m.each({ light = material.light(2), emit = material.principled { color = 0, ior = 1, emit = 2 },
    mapped = material.principled { color = 0, ior = 1, emit = texture.checker(1, 2, 2) } }, function(look)
    local tinted = f.mesh(figure, { colors = { tint, tint, tint, tint }, material = look })
    t.near(m.mean(m.render { world = tinted, camera = m.beam(vec3.zero, vec3.up), samples = 1 }), 2 * tint, 0.01)
    for _, form in ipairs { panel, f.instanced(panel) } do
      m.agrees(m.irradiance(form:with(look)), 2 * tint.b * lambert(figure, function(p) return p end))
    end
  end)
end)

t.test("ten thousand lights are not picked uniformly", function()
  local lamps, truth, squares = {}, 0, 0
  for i = 0, 9999 do
    local at = vec3(i % 100 - 50, 1, i // 100 - 50)
    local part = ball_irradiance(at, 1e-3)
    lamps[i + 1], truth, squares = light.point { position = at, color = pi * 1e-6 }, truth + part, squares + part ^ 2
  end
  local reading = m.irradiance(lamps)
  m.agrees(reading, truth)
  assert(reading.error < 0.1 * math.sqrt((10000 * squares - truth ^ 2) / (64 * 256)), "as noisy as a uniform pick")
end)

t.test("lights of all kinds add up", function()
  local world = { light.sun { direction = { 1, 1, 0 }, color = 0.2, angle = 10 }, light.point { vec3.up * 2 },
    sphere({ -2, 2, 0 }, 0.5, glow), light.spot { position = { 0, 1, 0 }, color = 0.1 }, light.point { vec3.down } }
  m.agrees(m.irradiance(world), 0.2 * math.sqrt(0.5) + 0.25 + ball_irradiance(vec3(-2, 2, 0), 0.5) + 0.1)
end)

t.test("fuzzy metal shows a light by the share of its lobe that meets it", function()
  -- A ray at angle a to the mirror direction meets the ball of fuzz where its cosine is -q +- r.
  local fuzz, sine = 0.5, 0.3
  local mirror = plane(vec3.zero, vec3.up, material.metal(1, fuzz))
  local share = 1 - math.sqrt(1 - sine ^ 2) * math.sqrt(1 - (sine / fuzz) ^ 2)
  m.agrees(m.radiance({ mirror, sphere({ 0, 10, 0 }, 10 * sine, glow) }, vec3.up, vec3.down), share)
  m.agrees(m.radiance({ mirror, sphere({ 0, 10, 0 }, 6, glow) }, vec3.up, vec3.down), 1)
end)

t.test("a shadow ray is the path's next ray, and stops at what is in the way", function()
  local lamp = light.point { position = { 0, 2, 0 }, color = 4 }
  m.agrees(m.irradiance(lamp, { max_depth = 1 }), 0)
  m.agrees(m.irradiance { lamp, disk(vec3.up, vec3.up, 0.1) }, 0)
  m.agrees(m.irradiance { lamp, disk(vec3.up * 2.01, vec3.up, 0.1) }, 1)
  m.agrees(m.irradiance {}, 0)
  m.agrees(m.irradiance({}, { background = 1 }), pi)
  -- Each bounce in a ball of albedo a brings a times as much again.
  local room = { sphere(vec3.zero, 1, material.lambertian(0.5)), light.point { position = vec3.zero, color = pi } }
  for depth = 2, 4 do m.agrees(m.radiance(room, vec3.zero, AXIS, { max_depth = depth }), 1 - 0.5 ^ (depth - 1)) end
end)

t.test("a light that lies in the plane of a ceiling shines, among few shapes or many", function()
  local ceiling, panel = plane({ 0, 1, 0 }, vec3.down, material.lambertian(0)), material.light(1)
  local crowd = {}
  for i = 1, 40 do crowd[i] = quad({ 50 + i, 1, 0 }, { 0, 0, 9 }, { 9, 0, 0 }) end
  -- A square's form factor is four times that of a corner: Howell's catalogue, B-3.
  local square = 4 * math.atan(1 / math.sqrt(2)) / math.sqrt(2)
  for _, others in ipairs { {}, crowd } do
    m.agrees(m.irradiance { ceiling, quad({ -1, 1, -1 }, { 2, 0, 0 }, { 0, 0, 2 }, panel), others }, square, "quad")
    m.agrees(m.irradiance { ceiling, disk({ 0, 1, 0 }, vec3.up, 1, panel), others }, math.pi / 2, "disk")
  end
end)

t.finish()
