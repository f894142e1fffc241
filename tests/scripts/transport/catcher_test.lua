-- Shadow catchers against closed forms.
local t = require "harness"
local m = require "measure"

local CATCHER = material.shadow_catcher()
local FLOOR, BALL = plane(vec3.zero, vec3.up, CATCHER), sphere({ 0, 2, 0 }, 1, m.black)

-- What a camera just above the floor sees at x.
local function floor_at(x, world, fields)
  return m.radiance({ FLOOR, world }, { x, 0.1, 0 }, vec3.down, fields)
end

-- The share of a uniform sky that BALL hides from there.
local function hidden_at(x) return 2 / (x * x + 4) ^ 1.5 end

t.test("a sphere hides its share of a uniform sky", function()
  for _, x in ipairs { 0, 1.5, 4 } do
    m.agrees(floor_at(x, BALL, { background = 2, max_depth = 1 }), 2 * (1 - hidden_at(x)))
  end
end)

t.test("a glowing part leaves the shadow grey, and a lamp tints it", function()
  local function shadow(look)
    local world = { FLOOR, BALL, sphere({ 0, 4, 0 }, 1, look) }
    return m.render { world = world, camera = m.beam({ 0, 0.1, 0 }, vec3.down), background = 1 }:get(1, 1)
  end
  local of_part, of_lamp = shadow(material.principled { emit = { 0, 16, 0 } }), shadow(material.light { 0, 16, 0 })
  t.near(of_part, vec3(of_part.r))
  t.near(of_lamp.g / of_lamp.r, 0.5, 0.02)
end)

t.test("a shadow takes each light's share", function()
  m.agrees(floor_at(0, { BALL, light.sun(vec3.up, 3) }, { background = 1 }), 0.75 * math.pi / (math.pi + 3))
  m.agrees(floor_at(0, { BALL, light.point({ 0, 5, 0 }, 75) }, { background = 1 }), 0.75 * math.pi / (math.pi + 3))
  local map = image(64, 32)
  for i = 0, 2047 do map:set(i % 64 + 1, i // 64 + 1, i < 64 and 301 or 1) end
  local sun = 300 * math.sin(math.pi / 32) ^ 2
  -- The part of this sun that is below the sky's mean, 0.24% of it, is seldom among a path's few probes.
  local seen = floor_at(0, BALL, { background = sky.image(map), samples = 4096 })
  t.near(seen.mean * (1 + sun) / 0.75, 1, 0.0025 * math.sqrt(3))
end)

t.test("a shadow is no paler for a brighter light behind the catcher, whichever way that faces", function()
  m.each({ floor = vec3.up, wall = vec3.backward, slope = vec3(1, 0.5, 1):unit() }, function(normal)
    local across = normal:cross(vec3(1, 2, 3)):unit()
    local low, behind = (normal + across):unit(), (across - 0.4 * normal):unit()
    local function lit(d)
      return (d:dot(normal) > 0.97 or d:dot(low) > 0.97) and 1 or d:dot(behind) > 0.97 and 50 or 0
    end
    local world = { plane(vec3.zero, normal, CATCHER), sphere(2 * normal, 0.7, m.black) }
    local view = m.beam(0.1 * normal, -normal)
    local seen = m.render { world = world, camera = view, background = lit, transparent = true }
    -- The ball hides one of two equal lights, and the other is at 45 degrees.
    t.near(select(2, seen:get(4, 4)), 1 / (1 + math.sqrt(0.5)), 0.03)
  end)
end)

t.test("a round catcher weighs the sky by its brightness", function()
  local normal = vec3(1, 1, 1):unit()
  local function lit(d) return math.max(d:dot(normal), 0) ^ 4 end
  local world = { sphere(-normal, 1, CATCHER):scale(1e3), sphere(2 * normal, 1, m.black) }
  local seen = m.render { world = world, camera = m.beam(0.1 * normal, -normal), background = lit, transparent = true,
    max_depth = 1, samples = 4096, width = 1, height = 1 }
  -- Within 30 degrees of the normal lies 1 - cos^6 of the light.
  t.near(select(2, seen:get(1, 1)), 1 - 0.75 ^ 3, 0.02)
end)

t.test("a textured light counts by its brightness", function()
  local lamp = sphere({ 0, 10, 0 }, 1, material.light(texture.checker(0.3, 100, 100)))
  m.agrees(floor_at(0, { BALL, lamp }, { background = 1 }), 0.75 / 2)
end)

t.test("a light with an alpha counts by that share", function()
  -- The disk fills 1/101 of the view, all of it behind BALL. At an alpha of 1 it gives as much light as the sky.
  m.each({ plain = 0.25, mapped = texture.checker(0.3, 0.25, 0.25), clear = 0 }, function(alpha, name)
    local lamp = disk({ 0, 10, 0 }, vec3.up, 1, material.principled { color = 0, ior = 1, emit = 101, alpha = alpha })
    t.near(floor_at(0, { BALL, lamp }, { background = 1 }).mean, 0.75 / (name == "clear" and 1 or 1.25), 0.015)
  end)
end)

t.test("with a transparent background, the shadow is black and its share is alpha", function()
  local world = { FLOOR, BALL, light.sun(vec3.up, 1), light.sun({ 1, 1, 0 }, 3 * math.sqrt(2)) }
  local shade, alpha = m.render({
    world = world,
    camera = m.beam({ 0, 0.1, 0 }, vec3.down),
    transparent = true,
    samples = 4096,
  }):get(1, 1)
  t.equal(shade, color(0))
  t.near(alpha, 0.25, 0.01)
end)

t.test("fog casts a shadow by its optical depth, and glass without caustics a pale one", function()
  local sun = light.sun(vec3.up, 1e6, 0)
  m.agrees(floor_at(0, { volume(BALL, 0.5), sun }, { background = 1 }), math.exp(-1))
  local pale = floor_at(0, { BALL:with(material.dielectric()), sun }, { background = 1, caustics = false }).mean
  assert(pale > 0.5 and pale < 0.96 ^ 2, pale)
end)

-- Of the floor about the origin, from below what stands over it.
local function from_above(world, width, fields)
  fields.world, fields.camera = world, m.beam({ 0, 0.1, 0 }, vec3.down, width)
  fields.width, fields.height, fields.background = 16, 16, fields.background or 1e-4
  return m.render(fields)
end

t.test("glass casts the shadow and the focus that a matte floor shows", function()
  local sun, lens = light.sun(vec3.up, math.pi), sphere({ 0, 2, 0 }, 1, material.dielectric(1.5))
  local caught = from_above({ FLOOR, lens, sun }, 3, {})
  local matte = from_above({ FLOOR:with(material.lambertian(0.01)), lens, sun }, 3, {})
  local function ratio(x) return caught:get(x, 8).r / 1e-4, matte:get(x, 8).r / 0.01 end
  assert(ratio(8) > 3 and ratio(4) < 0.5)
  for _, x in ipairs { 1, 4, 6, 8 } do
    local got, expected = ratio(x)
    t.near(got, expected, 0.02 + 0.1 * expected)
  end
  t.near(m.mean(caught).r / 1e-4, m.mean(matte).r / 0.01, 0.02)
end)

t.test("a pane passes its share of each kind of light, and a mirror adds a lamp's image", function()
  local glass = material.principled { color = 1, transmission = 1, roughness = 0, ior = 1.5 }
  local pane, sun = box({ -3, 1, -3 }, { 3, 1.01, 3 }, glass), light.sun(vec3.up, 1)
  local mirror = quad({ 1, 0, -2 }, { 0, 4, 0 }, { 0, 0, 4 }, material.metal(1, 0))
  local function sunny(direction) return direction.y > 0.9999 and 1e4 or 1e-4 end
  local SLAB = 0.96 / 1.04
  m.each({
    sun = { { FLOOR, pane, sun }, SLAB }, lamp = { { FLOOR, pane, light.point({ 0, 4, 0 }, 16) }, SLAB },
    sky = { { FLOOR, pane }, SLAB, sunny }, moving = { { FLOOR:move { 0, -1, 0 }, pane, sun }, SLAB },
    layered = { { FLOOR, FLOOR:translate { 0, -1, 0 }, pane, sun }, SLAB ^ 2 },
    mirror = { { FLOOR, mirror, light.point({ 0, 2, 0 }, 4) }, 1 + 8 / 8 ^ 1.5 },
  }, function(case)
    -- A shadow is paler by the few probes that miss a function's sun.
    local seen = from_above(case[1], 0.2, { background = case[3], samples = 64 })
    t.near(m.mean(seen).r / 1e-4, case[2], case[3] and 0.12 or 0.05)
  end)
end)

t.test("with a transparent background, a focus is clear", function()
  local world = { FLOOR, sphere({ 0, 2, 0 }, 1, material.dielectric(1.5)), light.sun(vec3.up, 1) }
  local seen = from_above(world, 3, { transparent = true, samples = 64 })
  for i = 0, 255 do
    local shade, alpha = seen:get(i % 16 + 1, i // 16 + 1)
    assert(shade == color(0) and alpha >= 0 and alpha <= 1)
  end
  assert(select(2, seen:get(8, 8)) < 0.01 and select(2, seen:get(4, 8)) > 0.5)
end)

t.test("glass that absorbs tints its shadow", function()
  local red = material.principled { color = 1, transmission = 1, roughness = 0, absorb = { 1, 0.1, 0.1 } }
  local world = { FLOOR, BALL:with(red), light.sun(vec3.up, 1e6, 0) }
  local shadow = m.mean(m.render { world = world, camera = m.beam({ 0, 0.1, 0 }, vec3.down), background = 1 })
  assert(shadow.g < 0.5 * shadow.r, tostring(shadow))
end)

t.test("a surface with an alpha casts that share of a shadow", function()
  local veil = quad({ -1, 1, -1 }, { 2, 0, 0 }, { 0, 0, 2 }, material.principled { alpha = 0.3 })
  m.agrees(floor_at(0, { veil, light.sun(vec3.up, 1e6, 0) }, { background = 1 }), 0.7)
end)

t.test("where nothing shadows them, catchers change no pixel, under any sky or lamp", function()
  local lamps = { light.sun { 1, 1, 1 }, light.spot({ 0, 3, 0 }, vec3.zero, 20), light.point({ 1, 1, -2 }, 5, 0.3) }
  local corner = { FLOOR, plane({ 0, 0, -4 }, vec3.backward, CATCHER), sphere({ -1, 0.5, -2 }, 1, CATCHER) }
  local view = camera { lookfrom = { 0, 1, 3 }, lookat = { 0, 1, 0 } }
  local map = image(8, 4)
  map:set(2, 1, 50)
  map:set(4, 3, 1)
  local skies = { plain = 0.5, gradient = sky.gradient(), studio = sky.studio(), day = sky.daylight() }
  skies.map = sky.image(map)
  m.each(skies, function(background)
    for _, lights in ipairs { {}, lamps } do
      local function picture(world)
        return m.render { world = world, camera = view, background = background, width = 24, height = 24, samples = 4 }
      end
      t.equal(t.difference(picture { corner, lights }, picture(lights)), 0)
    end
  end)
end)

t.test("a mirror shows the shadow, and things get light from below", function()
  local mirror = quad({ -1e-3, 0.5, -1e-3 }, { 2e-3, 0, 0 }, { 0, 0, 2e-3 }, material.metal(1))
  m.agrees(m.radiance({ FLOOR, BALL, mirror }, { 0, 0.2, 0 }, vec3.up, { background = 1 }), 0.75)
  m.agrees(m.radiance({ FLOOR, mirror:with(m.white) }, { 0, 0.2, 0 }, vec3.up, { background = 1 }), 1)
end)

t.test("a catcher may be an instance, and the camera may be in fog", function()
  local tiles = {}
  for i = 1, 5000 do tiles[i] = quad({ i - 2500.5, 0, -1 }, { 0, 0, 2 }, { 1, 0, 0 }) end
  local strip = group(tiles):with(CATCHER):rotate(vec3.up, 30)
  m.agrees(m.radiance({ strip, BALL }, { 0, 0.1, 0 }, vec3.down, { background = 1 }), 0.75)
  local below = volume(box({ -1, -3, -1 }, { 1, -1, 1 }), 0.5, 0)
  m.agrees(floor_at(0, { BALL, below }, { background = 1 }), 0.75 * math.exp(-1))
end)

t.test("a faint caustic does not blow out a backdrop that is far brighter than the light", function()
  local mirror = quad({ 1, 0, -9 }, { 0, 9, 0 }, { 0, 0, 18 }, material.metal(1, 0))
  local spot = light.spot { position = { 0, 2, 0 }, lookat = { 1, 1, 0 }, color = 1, angle = 30 }
  local dim = sky.image(image(2, 1), { backdrop = 0.5 })
  local seen = m.mean(m.render { world = { plane(vec3.zero, vec3.up, material.shadow_catcher()), mirror, spot },
    camera = m.beam({ 0, 0.5, 0 }, vec3.down, 0.1), background = dim }).r
  -- The lamp's image is 2 away along both axes. The mirror hides up to half of the sky.
  local on_white_floor = math.sqrt(0.5) / 8 / math.pi
  assert(seen > 0.5 and seen < 0.5 + 1.1 * on_white_floor, seen)
end)

-- Toward the origin at 45 degrees, so that the mirror's way leads to the middle of GLOBE.
local GLOBE = sphere({ 2, 2, 0 }, 1, material.unlit(3))
local function mirrored(fields, world, more)
  more.world = { FLOOR:with(material.shadow_catcher(fields)), world }
  more.camera = m.beam({ -1, 1, 0 }, { 1, -1, 0 })
  return m.render(more)
end

t.test("a catcher mirrors things by its share, and never the background", function()
  local lit = 1 - 2 / 8 ^ 1.5
  for _, reflect in ipairs { 0.25, function(p) return 0.25 + p.x end } do
    m.agrees(m.reading(mirrored({ reflect = reflect }, GLOBE, { background = 1 })), 0.25 * 3 + 0.75 * lit)
  end
  local sky = sky.gradient(0.2, 5)
  t.equal(t.difference(mirrored({ reflect = 1 }, {}, { background = sky }), mirrored({}, {}, { background = sky })), 0)
  local shade, alpha = mirrored({ reflect = 0.25 }, GLOBE, { background = 1, transparent = true }):get(4, 4)
  t.near(alpha, 1 - 0.75 * lit, 0.02)
  t.near(shade.r * alpha, 0.75, 0.02)
end)

t.test("a catcher mirrors glow, once, and nothing that is hidden from reflections", function()
  local flame = volume { sphere({ 1, 1, 0 }, 0.25), density = 0, emit = 2 }
  local sharp = { reflect = 0.5, roughness = 0 }
  m.agrees(m.reading(mirrored(sharp, flame, {})), 0.5)
  m.agrees(m.reading(mirrored(sharp, { flame, GLOBE }, {})), 0.5 * (1 + 3))
  t.equal(m.reading(mirrored(sharp, GLOBE:hide "reflections", {})).mean, 0)
end)

t.test("roughness blurs the reflection, as GGX does", function()
  -- From straight above, a microfacet within 15 degrees sends the ray to BALL.
  local tangent = math.tan(math.pi / 12)
  for _, roughness in ipairs { 0.4, texture.checker(1, 0.4, 0.4) } do
    local floor = FLOOR:with(material.shadow_catcher { reflect = 1, roughness = roughness })
    local seen = m.radiance({ floor, BALL:with(material.light(1)) }, { 0, 0.1, 0 }, vec3.down)
    -- One beyond 75 degrees sends it there too, when it is turned back out of the floor.
    local function within(slope) return slope ^ 2 / (slope ^ 2 + 0.16 ^ 2) end
    m.agrees(seen, within(tangent) + 1 - within(1 / tangent))
  end
end)

t.test("a reflection lights nothing, and is in no pass", function()
  local mirror = material.shadow_catcher { reflect = 1, roughness = 0 }
  local card = quad({ -1e-3, 0.5, -1e-3 }, { 2e-3, 0, 0 }, { 0, 0, 2e-3 }, m.white)
  t.equal(m.radiance({ FLOOR:with(mirror), card, BALL:with(material.light(1)) }, { 0, 0.2, 0 }, vec3.up).mean, 0)
  local picture = mirrored({ reflect = 1 }, GLOBE, { passes = "albedo" })
  t.equal(picture:pass("albedo"):get(4, 4), color(0))
  t.equal(mirror:with { reflect = 0.5 }.roughness, 0)
  t.raises("'reflect' must be", material.shadow_catcher, 2)
  t.raises("'roughness' must be", material.shadow_catcher, { roughness = -1 })
end)

t.test("a catcher mirrors lit fog as a mirror does", function()
  local beam = { light.spot({ 0, 3, 0 }, vec3.zero, 100, 30), volume(box({ -1, 0.01, -1 }, { 1, 3, 1 }), 0.1) }
  local function seen_in(floor)
    local view = camera { lookfrom = { 0, 3, 7 }, lookat = { 0, -1.5, 0 }, vfov = 18 }
    return m.mean(m.render { world = { floor, beam }, camera = view, width = 24, height = 24, samples = 512 }).r
  end
  local mirror = FLOOR:with(material.metal(1)):hide "shadows"
  t.near(seen_in(FLOOR:with(material.shadow_catcher { reflect = 1, roughness = 0 })) / seen_in(mirror), 1, 0.1)
end)

t.test("a caustic on an unlit catcher does not blow out what is behind it", function()
  local mirror = quad({ 1, 0, -9 }, { 0, 9, 0 }, { 0, 0, 18 }, material.metal(1, 0))
  local spot = light.spot { position = { 0, 2, 0 }, lookat = { 1, 1, 0 }, color = 1, angle = 30 }
  local on_white_floor = math.sqrt(0.5) / 8 / math.pi
  m.each({
    surface = plane(vec3.down, vec3.up, material.unlit(0.2)),
    glow = volume { box({ -1, -2, -1 }, { 1, -1, 1 }), density = 0, emit = 0.2 },
    sun = light.sun(vec3.down, 0.2 * math.pi * math.sin(math.rad(5)) ^ 2, 10),
  }, function(behind)
    local seen = m.mean(m.render { world = { FLOOR, mirror, spot, behind }, samples = 256,
      camera = m.beam({ 0, 0.5, 0 }, vec3.down, 0.1) }).r
    assert(seen > 0.19 and seen < 0.2 + 1.1 * on_white_floor, seen)
  end)
end)

t.test("a catcher mirrors an area light by its share, dimmed by the fog on the way", function()
  local softbox, sharp = light.area { { 2, 2, 0 }, size = 2, color = 2 }, { reflect = 0.5, roughness = 0 }
  m.agrees(m.reading(mirrored(sharp, softbox, {})), 0.5 * 2 / 4)
  local fog = volume(box({ -2, 0.25, -1 }, { 2, 0.75, 1 }), 0.2, 0)
  m.agrees(m.reading(mirrored(sharp, { softbox, fog }, {})), 0.25 * math.exp(-0.2 * math.sqrt(2)))
  local shade, alpha = mirrored(sharp, softbox, { transparent = true }):get(4, 4)
  t.near(shade.r * alpha, 0.25, 0.02)
end)

t.test("a mirror shows an area light that is behind a catcher", function()
  local mirror = quad({ -1e-3, 1, -1e-3 }, { 2e-3, 0, 0 }, { 0, 0, 2e-3 }, material.metal(1))
  local world = { FLOOR, mirror, light.area { { 0, -1, 0 }, size = 2, color = 8 } }
  m.agrees(m.radiance(world, { 0, 0.5, 0 }, vec3.up), 2)
  local fog = volume(box({ -1, -0.5, -1 }, { 1, 0.25, 1 }), color(0.4, 1, 2), 0)
  m.agrees(m.radiance({ world, fog }, { 0, 0.5, 0 }, vec3.up), 2 * math.exp(-0.3))
end)

t.finish()
