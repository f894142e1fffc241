-- The fields of the principled material that come from glTF's extensions, in whole pictures.
local t, m, f = require "harness", require "measure", require "figures"
local pi, principled = math.pi, material.principled

local function floor(fields) return quad({ -100, 0, -100 }, { 0, 0, 200 }, { 200, 0, 0 }, principled(fields)) end
local function sun(direction) return light.sun { direction = direction, color = 1, angle = 0 } end
local function from_above(world, fields) return m.radiance(world, { 0, 1, 0 }, vec3.down, fields) end

t.test("translucency divides the diffuse light between the two sides", function()
  local leaf = floor { color = 0.5, ior = 1, translucency = 0.25 }
  t.near(from_above { leaf, sun(vec3(1, 1, 0)) }.mean * pi, 0.5 * 0.75 * 0.5 ^ 0.5, 1e-3)
  t.near(from_above { leaf, sun(vec3(1, -1, 0)) }.mean * pi, 0.5 * 0.25 * 0.5 ^ 0.5, 1e-3)
  m.agrees(from_above { leaf, disk({ 0, -1, 0 }, vec3.up, 1, material.light(1)) }, 0.5 * 0.25 / 2)
end)

t.test("a leaf that lies on a floor neither loses light through it nor lets any in", function()
  for _, alpha in ipairs { 1, 0.9 } do
    local leaf = principled { color = 1, translucency = 0.5, alpha = alpha }
    local world = { plane(vec3.zero, vec3.up, m.white), quad({ -1, 0, 1 }, { 2, 0, 0 }, { 0, 0, -2 }, leaf) }
    m.agrees(from_above(world, { background = function(d) return d.y > 0 and 1 or 0 end }), 1)
    t.equal(from_above { world, sun(vec3.down) }.mean, 0)
  end
end)

t.test("each field takes a function or a texture, and leaves a plain material beside it as it is", function()
  local all = { specular = 0.5, specular_color = color(3, 1, 0), sheen = color(0.75, 0.5, 0), sheen_roughness = 0.5,
    anisotropy = 0.5, anisotropy_angle = 400, iridescence = 0.5, iridescence_thickness = 250, iridescence_ior = 2,
    translucency = 0.25 }
  local function seen(fields)
    local world = { floor(fields), sun(vec3(1, 0.5, 2)) }
    return m.render { world = world, camera = m.beam({ 0, 1, 1 }, { 0, -1, -1 }), samples = 1 }:get(1, 1)
  end
  local plain = seen(all)
  m.each(all, function(value, name)
    local fields = {}
    for key, other in pairs(all) do fields[key] = other end
    for _, map in ipairs { function(p) return value * (1 + 0 * p.x) end, texture.checker(1, value, value) } do
      fields[name] = map
      t.near(seen(fields), plain, 1e-6)
    end
    fields[name] = nil
    assert((seen(fields) - plain):length() > 1e-5, "it has no effect")
  end)

  local function left_half(right)
    local world = { quad({ -1, 0, -1 }, { 0, 0, 2 }, { 1, 0, 0 }, principled { coat = 0.5, transmission = 0.5 }),
      quad({ 0, 0, -1 }, { 0, 0, 2 }, { 1, 0, 0 }, principled(right)), sun(vec3(1, 2, 1)) }
    return m.render { world = world, camera = m.beam({ 0, 1, 1 }, { 0, -1, -1 }, 1), samples = 1, background = 1 }
  end
  local alone, beside = left_half {}, left_half(all)
  for y = 1, 8 do t.near(beside:get(3, y), alone:get(3, y), 1e-5) end
end)

t.test("a value out of range is an error that names the field", function()
  for name, value in pairs { specular = 2, specular_color = -1, sheen = 1.5, sheen_roughness = -1, anisotropy = -0.5,
    anisotropy_angle = 0 / 0, iridescence = 2, iridescence_thickness = -1, iridescence_ior = 0.9, translucency = 2,
    coat_normal = 1 } do
    t.contains(select(2, pcall(principled, { [name] = value })), "'" .. name .. "'")
  end
end)

local function brushed(angle)
  return principled { metallic = 1, roughness = 0.1, anisotropy = 0.7, anisotropy_angle = angle }
end

-- Of the suns around the zenith, the azimuth of the one that a level surface shows most from above.
local function stretched_toward(shape)
  local best, most = 0, 0
  for degrees = 0, 165, 15 do
    local seen = from_above({ shape, sun(vec3(math.cos(math.rad(degrees)), 2, -math.sin(math.rad(degrees)))) },
      { samples = 1 }).mean
    if seen > most then best, most = degrees, seen end
  end
  return best
end

t.test("a highlight is stretched along u, or at an angle toward v, however the shape is placed", function()
  local function card(angle) return quad({ -1, 0, 1 }, { 2, 0, 0 }, { 0, 0, -2 }, brushed(angle)) end
  t.equal(stretched_toward(card(0)), 0)
  t.equal(stretched_toward(card(30)), 30)
  t.equal(stretched_toward(card(30):rotate(vec3.up, 45)), 75)
  t.equal(stretched_toward(card(30):scale(vec3(-1, 1, 1))), 150)
  t.equal(stretched_toward(plane(vec3.zero, vec3.up, brushed(60))), 60)
  t.equal(stretched_toward(mesh { vertices = { { -1, 0, 1 }, { 2, 0, 1 }, { -1, 0, -2 } }, faces = { { 1, 2, 3 } },
    uvs = { { 0, 0 }, { 0, 1 }, { 1, 0 } }, material = brushed(30) }), 60)
end)

t.test("a mesh without uvs is brushed as a sphere is", function()
  local function picture(ball)
    return m.render { world = { ball:with(brushed(20)), sun(vec3(1, 1, 2)) }, samples = 64, max_depth = 2,
      camera = camera { lookfrom = { 0, 0, 5 }, lookat = { 0, 0, 0 }, ortho = 1.2 } }
  end
  local figure = f.ball(48)
  local round = picture(sphere(vec3.zero, 1))
  local own = picture(mesh { vertices = figure.vertices, faces = figure.faces, smooth = true })
  for y = 1, 8 do
    for x = 1, 8 do t.near(own:get(x, y).r, round:get(x, y).r, 0.01 + 0.1 * round:get(x, y).r) end
  end
end)

t.test("a coat follows its own normal map, and no other", function()
  local peak, tilted = 0.04 / (4 * pi * 0.3 ^ 4), function() return color(0.8, 0.5, 0.9) end
  local function varnish(fields)
    fields.color, fields.specular, fields.coat, fields.coat_roughness = 0, 0, 1, 0.3
    return quad({ -1, 0, 1 }, { 2, 0, 0 }, { 0, 0, -2 }, principled(fields))
  end
  local ramp = function(p) return p.x end
  t.near(from_above { varnish { normal = tilted, bump = ramp }, sun(vec3.up) }.mean / peak, 1, 0.002)
  local along = vec3(0.6, 0.8, 0)
  t.near(m.radiance({ varnish { coat_normal = tilted, bump = ramp }, sun(along) }, along, -along).mean / peak, 1, 0.002)
end)

t.test("a solid of index 1 shows its film: a bubble", function()
  local function bubble(thickness)
    local soap = principled { color = 1, roughness = 0, transmission = 1, ior = 1, iridescence = 1,
      iridescence_thickness = thickness }
    return from_above(quad({ -1, 0, 1 }, { 2, 0, 0 }, { 0, 0, -2 }, soap),
      { background = function(d) return d.y > 0 and 1 or 0 end, samples = 4096 })
  end
  local face = (0.3 / 2.3) ^ 2
  m.agrees(bubble(20000), 2 * face / (1 + face))
  assert(bubble(0).mean < 1e-3)
end)

t.test("a white ball with every layer vanishes in a furnace, with or without light under its surface", function()
  for _, subsurface in ipairs { 0, 0.1 } do
    local white = principled { color = 1, roughness = 0.3, coat = 0.5, sheen = 0.5, anisotropy = 0.6, iridescence = 1,
      iridescence_ior = 2, specular = 0.7, translucency = 0.3, subsurface = subsurface,
      coat_normal = function() return color(0.6, 0.4, 1) end }
    local picture = m.render { world = sphere(vec3.zero, 1, white), background = 1, samples = 1024,
      camera = camera { lookfrom = { 0, 1, 5 }, lookat = { 0, 0, 0 }, ortho = 1.4 } }
    t.near(m.mean(picture), color(1), 0.03)
  end
end)

t.test("a translucent surface takes caustics from behind, and once", function()
  local glass = principled { color = 1, transmission = 1, roughness = 0 }
  local shade = sphere(vec3.zero, 1, principled { color = 1, ior = 1, translucency = 1 })
  local bulb = { sphere(vec3.zero, 0.2, glass), sphere(vec3.zero, 0.18, glass:with { ior = 1 }) }
  local lamp = { shade, bulb, light.point(vec3.zero, 1) }
  t.near(m.mean(m.render { world = lamp, camera = m.beam({ 0, 9, 0 }, vec3.down, 1.4) }).r * pi, 1, 0.03)
  -- Paths can find a wide sun too. A slab passes 0.96 / 1.04 of it, and a dark leaf gets none back.
  local leaf, pane = floor { color = 0.02, ior = 1, translucency = 0.75 }, box({ -2, 1, -2 }, { 2, 1.1, 2 }, glass)
  for side, share in pairs { [1] = 0.25, [-1] = 0.75 } do
    local world = { leaf, pane:translate { 0, 1.05 * (side - 1), 0 }, light.sun({ 0, side, 0 }, 1, 10) }
    local shot = m.render { world = world, camera = m.beam({ 0, 0.5, 0 }, vec3.down, 0.2) }
    t.near(m.mean(shot).r * pi / (0.02 * share), 0.96 / 1.04, 0.02)
  end
end)

t.finish()
