-- :hide. A hidden thing must look just as it would to the rays that see it, and be absent for the rest.
local t, m = require "harness", require "measure"
local pi, up, down, principled = math.pi, vec3.up, vec3.down, material.principled
local mirror = material.metal(1)

local function floor(look) return plane(vec3.zero, up, look) end

-- Two noisy readings of the same thing.
local function same(a, b, label)
  m.agrees({ mean = a.mean, error = (a.error ^ 2 + b.error ^ 2) ^ 0.5 }, b.mean, label)
end

local function grid(look)
  local vertices, faces = {}, {}
  for i = 0, 70 * 70 - 1 do
    vertices[i + 1] = vec3(i % 70 / 34.5 - 1, 2, i // 70 / 34.5 - 1)
    if i % 70 < 69 and i // 70 < 69 then faces[#faces + 1] = { i + 1, i + 2, i + 72, i + 71 } end
  end
  return mesh { vertices, faces, material = look }
end

-- Each is black, and lies across the y axis between 1 and 3.
local ball, sheet = sphere(2 * up, 1, m.black), grid(m.black)
local BLOCKERS = {
  ball = ball,
  box = box({ -1, 1, -1 }, { 1, 3, 1 }, m.black),
  sdf = sdf { function(p) return (p - 2 * up):length() - 0.9 end, { -1, 1, -1 }, { 1, 3, 1 }, m.black },
  instance = sheet,
  dressed = grid(m.white):with(m.black),
  spinning = group(ball, sheet):spin(up, 30),
  fog = volume(ball, 1000, 0),
  smoke = volume { ball, function(p) return 200 + p.x end, 0, max_density = 300 },
  glass = sphere(2 * up, 1, principled { 1, 0, 0, 1, 1, absorb = 0 }),
}

t.test("each of the three hides any shape from its own rays, and from no others", function()
  local few = { samples = 4, background = 1 }
  local seen_by = {
    camera = function(shape) return m.radiance(shape, 5 * up, down, few).mean end,
    reflections = function(shape) return m.radiance({ shape, floor(mirror) }, 0.5 * up, down, few).mean end,
    shadows = function(shape) return m.irradiance({ shape, light.sun(up, 1, 0) }, { samples = 4 }).mean end,
  }
  m.each(BLOCKERS, function(shape)
    for from in pairs(seen_by) do
      for rays, reading in pairs(seen_by) do t.near(reading(shape:hide(from)), rays == from and 1 or 0, 1e-3) end
    end
    for _, reading in pairs(seen_by) do
      t.near(reading(group(shape:hide "camera"):hide { "shadows", "reflections" }), 1, 1e-3)
    end
  end)
end)

t.test("copies of one shape are hidden each on its own, under any material", function()
  local pair = group(sheet:hide "camera", sheet:translate { 3, 0, 0 })
  for _, world in ipairs { pair, pair:with(material.light(0.25)):spin(up, 1e-3) } do
    local behind = world == pair and 0 or 0.25
    t.near(m.radiance(world, 5 * up, down, { samples = 1, background = 1 }).mean, 1, 0)
    t.near(m.radiance(world, { 3, 5, 0 }, down, { samples = 1, background = 1 }).mean, behind, 0)
  end
  local plain = sphere(2 * up, 1)
  t.near(m.radiance({ plain:hide "camera" }, 5 * up, down, { samples = 1, background = 1 }).mean, 1, 0)
  t.near(m.radiance({ plain:hide "reflections" }, 5 * up, down, { background = 1 }).mean, 0.5, 1e-3)
end)

local LIGHTS = {
  sky = function() return {}, 1 end,
  bright_sky = function() return {}, function(d) return d.y > 0.9 and 10 or 0.1 end end,
  sun = function() return light.sun(up, 1, 60), 0 end,
  panel = function() return disk(4 * up, up, 4, material.light(1)), 0 end,
}

local function floor_in(lighting, look, things)
  local lamps, background = lighting()
  return m.radiance({ floor(look), lamps, things }, 0.5 * up, down, { background = background, samples = 512 })
end

t.test("what casts no shadow takes no light from a rough floor, and adds none", function()
  local ghost = sphere(2 * up, 1.4, m.white):hide "shadows"
  m.each(LIGHTS, function(lighting)
    for _, look in ipairs { m.white, principled { 0.2, roughness = 0.4 }, material.metal(1, 0.5) } do
      same(floor_in(lighting, look, ghost), floor_in(lighting, look))
    end
  end)
end)

-- Under this coat the matte base gives `matte` of a reading, and the coat and gloss the rest.
t.test("gloss and the matte base under it each see their own things", function()
  local plastic, gloss = principled { 0.1, roughness = 0.1 }, principled { 0, roughness = 0.1 }
  local coated, coat = principled { 0.1, ior = 1, coat = 1 }, principled { 0, ior = 1, coat = 1 }
  m.each(LIGHTS, function(lighting)
    for look, black in pairs { [plastic] = gloss, [coated] = coat } do
      local open, shut = floor_in(lighting, look), floor_in(lighting, look, ball)
      local glint = floor_in(lighting, black).mean - floor_in(lighting, black, ball).mean
      same(floor_in(lighting, look, ball:hide "reflections"), { mean = shut.mean + glint, error = open.error })
      same(floor_in(lighting, look, ball:hide "shadows"), { mean = open.mean - glint, error = open.error })
    end
  end)
end)

t.test("a lamp that is hidden from reflections makes no highlight", function()
  local lamps = {
    point = light.point(3 * up, 9), bulb = light.point(3 * up, 9, 1), spot = light.spot { 3 * up, color = 9 },
    sun = light.sun(up, 1, 30), area = light.area { 3 * up, size = 3, color = 9 },
    panel = disk(3 * up, up, 2, material.light(1)), glow = volume { sphere(3 * up, 1), 0, emit = 2 },
  }
  m.each(lamps, function(lamp)
    local function under(look, shown) return m.radiance({ floor(look), shown }, 0.5 * up, down) end
    local hidden = lamp:hide "reflections"
    local looks = { mirror, material.metal(1, 0.3), principled { metallic = 1 }, principled { 0, roughness = 0.2 } }
    for _, look in ipairs(looks) do
      t.near(under(look, hidden).mean, 0, 1e-6)
    end
    same(under(m.white, hidden), under(m.white, lamp))
    local whole, gloss = under(principled { 0.8 }, lamp), under(principled { 0 }, lamp)
    same(under(principled { 0.8 }, hidden), { mean = whole.mean - gloss.mean, error = whole.error })
  end)
end)

t.test("a lamp that is hidden from the camera still shines", function()
  local lamps = { sun = light.sun(up, 1, 30), bulb = light.point(3 * up, 9, 1), glow = volume { ball, 0, emit = 2 } }
  m.each(lamps, function(lamp)
    t.near(m.radiance(lamp:hide "camera", vec3.zero, up, { background = 0.5 }).mean, 0.5, 1e-6)
    same(m.irradiance(lamp:hide "camera"), m.irradiance(lamp))
    same(m.radiance({ floor(mirror), lamp:hide "camera" }, 0.5 * up, down), m.radiance(lamp, vec3.zero, up))
  end)
end)

t.test("a light that casts no shadow shines as before, and lets the sky by", function()
  local glow = material.light(1)
  local lights = {
    ball = ball:with(glow), box = BLOCKERS.box:with(glow), sheet = sheet:with(glow), sdf = BLOCKERS.sdf:with(glow),
    tube = tube({ { -1, 2, 0 }, { 1, 2, 0 } }, 1, glow), dome = sphere(vec3.zero, 9, glow),
    faint = disk(up, up, 1, principled { 0, emit = 1, alpha = 0.5 }), bulb = light.point(2 * up, 3, 1),
    fog = volume { ball, 0, emit = 1 },
  }
  m.each(lights, function(shape)
    local alone, hidden, many = m.irradiance(shape), shape:hide "shadows", { samples = 1024 }
    same(m.irradiance(hidden, { background = 0.1 }), { mean = alone.mean + 0.1 * pi, error = alone.error })
    same(m.radiance(hidden, 5 * up, down, many), m.radiance(shape, 5 * up, down, many))
  end)
end)

t.test("the parts of an sdf that casts no shadow shine through each other", function()
  local glow = material.light(1)
  local function beads(p) return math.min((p - 2 * up):length() - 1, (p - 8 * up):length() - 4) end
  local pair, between = sdf { beads, { -5, 0.5, -5 }, { 5, 13, 5 }, glow }, sphere(3.5 * up, 0.4, glow)
  local many = { samples = 1024 }
  -- A ball gives pi times the square of its radius over its distance.
  m.agrees(m.irradiance(pair:hide "shadows", many), pi / 2)
  m.agrees(m.irradiance(group(pair, between):hide "shadows", many), pi / 2 + pi * (0.4 / 3.5) ^ 2)
  m.agrees(m.irradiance(pair:hide "camera", many), pi / 4)
end)

t.test("hidden glass looks as it did to the camera, and water without a shadow lights its bed", function()
  for _, roughness in ipairs { 0, 0.5 } do
    local glass = sphere(2 * up, 1, principled { 1, 0, roughness, 1.5, 1, absorb = 0.7 })
    local plain = m.radiance(glass, { 0.3, 5, 0 }, down, { background = 1 })
    for _, from in ipairs { "reflections", "shadows" } do
      same(m.radiance(glass:hide(from), { 0.3, 5, 0 }, down, { background = 1 }), plain, from)
    end
  end
  local water = box({ -99, -1, -99 }, { 99, 1, 99 }, principled { 1, 0, 0, 1, 1, absorb = 0.5 }):hide "shadows"
  local sun = light.sun(vec3(1, 1, 0), pi * 2 ^ 0.5)
  m.agrees(m.radiance({ floor(m.white), water, sun }, 2 * up, down, { background = 1 }), 1)
end)

t.test("wax that casts no shadow looks as it did", function()
  local wax = sphere(2 * up, 1, principled { 0.8, subsurface = 0.1 })
  local plain = m.radiance(wax, 5 * up, down, { background = 1 })
  same(m.radiance(wax:hide("shadows", "reflections"), 5 * up, down, { background = 1 }), plain)
end)

t.test("a stand-in may lie exactly on the shape whose shadow it casts", function()
  local block = BLOCKERS.box
  local world = { block:with(material.light(0.5)):hide "shadows", block:hide "camera" }
  t.near(m.radiance(world, 5 * up, down, { samples = 4 }).mean, 0.5, 0)
  t.near(m.irradiance({ block:hide "shadows", block:hide "camera", light.sun(up, 1, 0) }).mean, 0, 0)
end)

t.test("photons go by the same rules as paths", function()
  local wall = quad({ 1, 0, -5 }, { 0, 9, 0 }, { 0, 0, 10 }, mirror)
  local dark = material.lambertian(0.02)
  local function caustic(lamp, things, ground)
    local world = { ground or floor(dark), lamp, things, disk(up, up, 0.3, m.black) }
    return m.mean(m.render { world = world, camera = m.beam(0.1 * up, down, 0.1), samples = 512 }).r * pi / 0.02
  end
  local lamp, lit = light.point(2 * up, 8), 0.5 ^ 0.5
  local before, after = sphere({ 0.5, 1.5, 0 }, 0.3, m.black), sphere({ 0.5, 0.5, 0 }, 0.3, m.black)
  t.near(caustic(lamp:hide("reflections", "camera"), wall:hide("reflections", "camera")), lit, 0.03)
  t.near(caustic(lamp, { wall, group(before, after):hide "shadows" }), lit, 0.03)
  t.near(caustic(lamp, wall, floor(dark):hide "shadows"), lit, 0.03)
  t.near(caustic(lamp, { wall, before:hide "reflections" }), 0, 1e-3)
  t.near(caustic(lamp, wall:hide "shadows"), 0, 1e-3)
  local bulb = light.point(2 * up, 8, 0.5)
  local world = { group(wall, bulb):hide "reflections", disk(up, up, 0.5, m.black), after:hide "shadows" }
  m.agrees(m.irradiance(world, { caustics = false, max_depth = 3, samples = 4096 }), lit)
end)

t.test("a catcher takes the shadow of what the camera does not see", function()
  local function alpha(shape)
    local world = { floor(material.shadow_catcher()), light.sun(up, 1, 0), shape }
    local picture = m.render { world = world, camera = m.beam(5 * up, down), transparent = true, samples = 4 }
    return select(2, picture:get(1, 1))
  end
  t.near(alpha(ball:hide "camera"), 1, 1e-3)
  t.near(alpha(ball:hide("camera", "shadows")), 0, 1e-3)
  local behind = { plane(4 * up, up, material.shadow_catcher()), ball:hide "camera" }
  t.near(m.radiance(behind, 5 * up, down, { background = 1, samples = 4 }).mean, 1, 1e-3)
end)

t.test("passes are of what the camera sees, and :hit and :bounds of all", function()
  local world = group(floor(m.white):tag(1), ball:tag(2):hide "camera")
  local picture = m.render { world = world, camera = m.beam(5 * up, down), samples = 1, passes = { "id", "depth" } }
  t.near(picture:pass("id"):get(1, 1).r, 1, 0)
  t.near(picture:pass("depth"):get(1, 1).r, 5, 1e-4)
  local hidden = ball:hide("camera", "reflections", "shadows")
  t.near(hidden:hit(ray(5 * up, down)).t, 2, 1e-5)
  assert(hidden:bounds() == ball:bounds())
end)

t.test("the draws among lobes are well spread, and the same at any thread count", function()
  local half = principled { 0.5, metallic = 0.5, roughness = 1 }
  local reading = m.radiance({ floor(half), light.sun(up, 1, 0), ball:hide "reflections" }, 0.5 * up, down)
  assert(reading.error < 0.005 * reading.mean, reading.error)
  t.write("s.lua", [[
    local ball = sphere({ 0, 0, -2 }, 0.5, material.principled { roughness = 0.2 })
    local world = { ball:hide "shadows", ball:translate({ 1, 0, 0 }):hide "reflections", light.area(vec3.up) }
    render { world = world, width = 48, samples = 8 }]])
  t.succeeds "s.lua -j 1 -o a.pfm"
  t.succeeds "s.lua -j 3 -o b.pfm"
  assert(t.read "a.pfm" == t.read "b.pfm")
end)

t.test("--resume notices what is hidden, and a light's sides and size", function()
  local worlds = {
    "ball", 'ball:hide "camera"', 'ball:hide "shadows"', 'ball:hide("camera", "shadows")',
    "ball:with(material.light(1))", "ball:with(material.light(1, 1))",
    "light.area { vec3.up, size = { 1, 2 } }", "light.area { vec3.up, size = { 2, 1 } }",
  }
  local function traces(world)
    t.write("s.lua", ("local ball = sphere(vec3.up, 1) render { world = %s, width = 4, samples = 1 }"):format(world))
    return #t.traced(t.succeeds "s.lua --resume --stats -")
  end
  for _, world in ipairs(worlds) do t.equal(traces(world), 1) end
  t.equal(traces(worlds[#worlds]), 0)
end)

t.test("a wrong name is an error that lists the right ones", function()
  for _, arguments in ipairs { { "shadow" }, { "camera", 1 }, {}, { {} } } do
    local _, problem = pcall(ball.hide, ball, table.unpack(arguments))
    assert(tostring(problem):find '"camera", "reflections"', problem)
  end
end)

t.finish()
