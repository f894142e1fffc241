-- Mixes of materials, and the unlit material, against closed forms.
local t = require "harness"
local m = require "measure"

local mix, CLEAR = material.mix, material.principled { alpha = 0 }
local PANE = material.principled { color = 1, transmission = 1, roughness = 0, thin = true, ior = 1 }

local function sheet(paint, y) return quad({ -50, y or 0, -50 }, { 0, 0, 100 }, { 100, 0, 0 }, paint) end
local function from_above(world, fields, x) return m.radiance(world, { x or 0.3, 0.5, 0.2 }, vec3.down, fields) end
local function glass(fields)
  return material.principled { color = 1, transmission = 1, roughness = 0, ior = 1 }:with(fields)
end

t.test("a mix reflects its parts' light by their shares, nested too", function()
  local inner = mix(material.metal(0.9), material.lambertian(texture.checker(1, 0.5, 0.5)), 0.25)
  for _, amount in ipairs { 0, 0.3, 1 } do
    m.agrees(from_above(sheet(mix(material.lambertian(0.2), inner, amount)), { background = 1 }),
      0.2 * (1 - amount) + 0.8 * amount)
    m.agrees(from_above(sheet(mix(inner, inner:with { amount = 1 }, amount)), { background = 1 }), 0.8 - 0.3 * amount)
  end
  m.agrees(from_above({ sheet(mix(m.white, material.metal(1), 0.4)), light.sun({ 1, 1, 0 }, math.pi, 0) }),
    0.6 * math.sqrt(0.5))
end)

t.test("the amount may be a texture or a function, and is held to 0..1", function()
  local ramp = sheet(mix(m.black, m.white, function(p) return p.x end))
  for x, expected in pairs { [-1] = 0, [0.25] = 0.25, [3] = 1 } do
    m.agrees(from_above(ramp, { background = 1 }, x), expected)
  end
  local ball = sphere({ 0, -1, 0 }, 1):with(mix(m.black, m.white, texture.checker(9, 0.7, 0.7)))
  m.agrees(from_above(ball:move { 0, 0.01, 0 }, { background = 1 }), 0.7)
end)

t.test("a mix of lights is sampled, and only its lamps light a matte surface", function()
  -- A disk of radius 0.1, 10 away, which a path would meet once in 10,000 tries.
  local full = math.pi * 1e4 / 10001
  m.each({
    matte = { mix(material.light(1e4), m.black, 0.25), 0.75 },
    two = { mix(material.light(1e4), material.principled { emit = function() return 3e4 end }, 0.5), 2 },
    clear = { mix(CLEAR, material.light(1e4), texture.checker(1, 0.4, 0.4)), 0.4 },
    gauze = { mix(material.principled { emit = 1e4, alpha = 0.5 }, m.black, 0.2), 0.4 },
    unlit = { mix(material.light(1e4), material.unlit(1e4), 0.5), 0.5 },
  }, function(case)
    local seen = m.irradiance(disk({ 0, 10, 0 }, vec3.down, 0.1, case[1]), { samples = 16 })
    t.near(seen.mean / full, case[2], 2e-3)
  end)
  -- Paths find a large one as often as its samples do.
  m.agrees(m.irradiance(disk({ 0, 1, 0 }, vec3.down, 1, mix(material.light(2), m.black, 0.25))), 1.5 * math.pi / 2)
end)

t.test("cutouts and thin glass in a mix pass their share of a shadow ray and of a path", function()
  local tinted = PANE:with { color = 0.5 }
  m.each({
    hole = { mix(m.black, CLEAR, 0.3), 0.3 },
    pane = { mix(m.black, tinted, 0.6), 0.3 },
    all = { mix(mix(m.black, tinted:with { alpha = 0.5 }, 0.5), CLEAR, function() return 0.2 end), 0.5 },
  }, function(case)
    t.near(m.irradiance({ sheet(case[1], 1), light.sun(vec3.up, 1, 0) }, { samples = 1 }).mean, case[2], 1e-4)
    m.agrees(from_above(sheet(case[1]), { background = 1 }), case[2])
  end)
  -- The part that a ray meets is the likelier to be the one with more alpha.
  m.agrees(from_above(sheet(mix(material.light(1), material.principled { color = 0, ior = 1, alpha = 0.2 }, 0.5))), 0.5)
end)

t.test("a path that goes in by one glass and out by another has left the solid", function()
  local function through(paint)
    local world = { box({ -9, -1, -9 }, { 9, 0, 9 }, paint), sheet(material.light(1), -9) }
    return from_above(world)
  end
  m.agrees(through(mix(glass { absorb = 0.2 }, glass { absorb = 0.6 }, 0.5)), 0.4)
  local function below(p) return p.y < -0.5 and 1 or 0 end
  m.agrees(through(mix(glass { absorb = 0.2 }, glass { absorb = 0.6 }, below)), 0.2)
  m.agrees(through(mix(glass { absorb = 0.5 }, m.black, 0.2)), 0.8 * 0.5 * 0.8)
  -- With a way out that is no glass, it holds nothing.
  m.agrees(through(mix(material.dielectric { 1, absorb = 0.5 }, CLEAR, 0.5)), 1)
end)

t.test("a path finds its way out of a mix of glass that is hidden from reflections", function()
  local slab = box({ -9, -1, -9 }, { 9, 0, 9 }, mix(glass { absorb = 0.5, ior = 1.5 }, m.black, 0.2))
  local lamp = sheet(material.light(1), -9)
  m.agrees(from_above { slab:hide "reflections", lamp }, from_above { slab, lamp }.mean)
end)

t.test("a mix keeps its parts' sides, and its subsurface", function()
  local down, both = material.light { 2, sides = 1 }, material.light(4)
  local function lit(paint, normal) return m.irradiance(disk({ 0, 1, 0 }, normal, 1, paint)) end
  m.agrees(lit(mix(down, both, 0.5), vec3.down), 3 * math.pi / 2)
  m.agrees(lit(mix(down, both, 0.5), vec3.up), 2 * math.pi / 2)
  t.equal(lit(mix(down, m.black, 0.5), vec3.up).mean, 0)
  local wax = material.principled { color = 1, ior = 1, subsurface = 0.2 }
  t.near(from_above(sphere({ 0, -1, 0 }, 1, mix(wax, m.black, 0.25)), { background = 1 }).mean, 0.75, 0.015)
end)

t.test("a mix casts and receives its share of a caustic", function()
  local mirror, lamp = material.metal(1), light.point({ 0, 2, 0 }, 4 * math.pi)
  local view = m.beam({ 0, 0.1, 0 }, vec3.down, 0.2)
  local function lit(floor, wall)
    local world = { sheet(floor), quad({ 1, 0, -2 }, { 0, 4, 0 }, { 0, 0, 4 }, wall), lamp }
    return m.mean(m.render { world = world, camera = view, samples = 64, max_depth = 3 }).r
  end
  -- The lamp gives 1, and its image 8 / 8^1.5.
  t.near(lit(mix(m.white, m.black, 0.5), mix(mirror, m.black, 0.5)), 0.5 * (1 + 0.5 / math.sqrt(8)), 0.02)
  t.near(lit(mix(m.white, PANE, 0.5), mirror), 0.5 * (1 + 1 / math.sqrt(8)), 0.02)
end)

t.test("each part has its own normal map", function()
  local tilted = material.principled { color = 1, ior = 1, roughness = 1, bump = function(p) return p.x end }
  m.agrees(from_above({ sheet(mix(m.white, tilted, 0.5)), light.sun({ -1, 1, 0 }, math.pi, 0) }, { max_depth = 2 }),
    (math.sqrt(0.5) + 1) / 2)
end)

t.test("the albedo pass has the mean of the parts, and :hit goes by their mean alpha", function()
  local paint = mix(material.lambertian { 1, 0, 0 }, material.metal { 0, 0, 1 }, 0.3)
  local picture = m.render { world = sheet(paint), camera = m.beam(vec3.up, vec3.down), samples = 1, passes = "albedo" }
  t.near(picture:pass("albedo"):get(3, 3), color(0.7, 0, 0.3), 1e-5)
  assert(sheet(mix(paint, CLEAR, 0.4)):hit(ray(vec3.up, vec3.down)))
  assert(not sheet(mix(paint, CLEAR, 0.6)):hit(ray(vec3.up, vec3.down)))
end)

t.test("a mix gives the same bytes on any number of threads, and --resume sees its amount", function()
  t.write("s.lua", [[
    local paint = material.mix(material.mix(material.dielectric(), material.light(1), texture.noise(3)),
      material.principled { alpha = 0.5 }, tonumber(arg[1]))
    render { { sphere({ 0, 0, -2 }, 1, paint), plane(vec3.down, vec3.up, material.shadow_catcher(0.5)) },
      width = 48, height = 48, samples = 8, output = arg[2] }]])
  t.succeeds("s.lua 0.3 a.png --threads 1")
  t.succeeds("s.lua 0.3 b.png --threads 3")
  t.equal(t.read("a.png"), t.read("b.png"))
  t.equal(#t.traced(t.succeeds("s.lua 0.3 a.png --resume --stats -")), 0)
  t.equal(#t.traced(t.succeeds("s.lua 0.4 a.png --resume --stats -")), 1)
end)

t.test("a mix has its fields, and refuses what has no meaning", function()
  local both = mix { a = m.white, b = m.black, amount = 0.25 }
  assert(both.a == m.white and both.b == m.black and both.amount == 0.25 and both.color == nil)
  t.raises("'b' is a shadow catcher", mix, m.white, material.shadow_catcher(), 0.5)
  t.raises("'amount' must be", mix, m.white, m.black, 1.5)
  t.raises("'amount' is missing", mix, m.white, m.black)
  t.raises("'a' must be a material", mix, 0.5, m.black, 0.5)
  t.raises("the limit is 64", function()
    for _ = 1, 64 do both = mix(both, m.white, 0) end
  end)
end)

t.test("an unlit surface shows its colour under any light, in mirrors and gloss too", function()
  local screen = sheet(material.unlit(texture.checker(9, 3, 3)), 1)
  for _, lamps in ipairs { {}, light.point({ 0, 0.7, 0 }, 9) } do
    t.near(m.radiance({ screen, lamps }, { 0.3, 0.5, 0 }, vec3.up, { background = 5 }).mean, 3, 1e-5)
  end
  m.agrees(from_above { screen, sheet(material.metal(0.5, 0.2)) }, 1.5)
  local gloss = from_above({ screen, sheet(material.principled { color = 0.8, roughness = 0.1 }) }, { max_depth = 2 })
  t.near(gloss.mean, 3 * 0.04, 0.005)
end)

t.test("to a matte neighbour an unlit surface is matte, and no lamp", function()
  local function card_under(paint, lamps) return m.irradiance({ sheet(paint, 1), lamps }, { max_depth = 3 }) end
  t.equal(card_under(material.unlit(3), {}).mean, 0)
  local sun = light.sun(vec3.down, 1)
  m.agrees(card_under(material.unlit(0.4), sun), 0.4)
  m.agrees(card_under(material.unlit(3), sun), 1)
end)

t.test("an unlit colour shows through rough glass, but not through paper", function()
  local function behind(paint)
    return from_above({ sheet(paint), plane({ 0, -1, 0 }, vec3.up, material.unlit(1)) }, { samples = 1024 })
  end
  -- A white sky in its place gives the same, since no path that gets there is matte.
  local frosted = glass { ior = 1.5, roughness = 1 }
  local sky = from_above(sheet(frosted), { background = function(d) return d.y < 0 and 1 or 0 end, samples = 1024 })
  t.near(behind(frosted).mean, sky.mean, 0.015)
  t.near(behind(material.principled { color = 1, ior = 1, translucency = 1 }).mean, 0, 1e-3)
end)

t.finish()
