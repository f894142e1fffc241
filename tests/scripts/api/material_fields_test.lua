-- Reading a material's fields, copying it with :with, and color.kelvin.
local t = require "harness"

local function drawn(m)
  return render {
    world = sphere(vec3(0, 0, -2), 1, m), width = 12, height = 12, samples = 4, output = false, denoise = false,
  }
end

t.test("a field reads as it was given, or as its default", function()
  local m = material.principled { color(0.1, 0.2, 0.3), roughness = 0.3, thin = true, absorb = 0.7, priority = -2 }
  t.equal(m.color, color(0.1, 0.2, 0.3))
  t.equal(m.roughness, 0.3)
  t.equal(m.coat_roughness, 0.03)
  t.equal(m.emit, vec3.zero)
  t.equal(m.thin, true)
  t.equal(m.absorb, color(0.7))
  t.equal(m.absorb_distance, 1)
  t.equal(m.priority, -2)
  t.equal(m.normal, nil)
  local steel = material.metal("#8090a0", 0.1)
  t.equal(steel.fuzz, 0.1)
  t.equal(steel.albedo, color "#8090a0")
  t.equal(steel.color, steel.albedo)
  t.equal(steel.roughness, nil)
  t.equal(material.dielectric(1.33).ior, 1.33)
  t.equal(material.light(4).emit, color(4))
  t.raises("did you mean 'roughness'", function() return m.roughnes end)
  t.raises("cannot be set: make a copy, with :with{roughness = ...}", function() m.roughness = 1 end)
end)

t.test("a textured field gives its texture, which outlives the material", function()
  local picture = image(2, 1)
  picture:set(1, 1, 0.25, 0.5)
  local leaf = texture.image(picture)
  local m = material.principled { color = leaf, alpha = leaf, roughness = function(p) return p.x end }
  t.equal(m.color, leaf)
  assert(m.roughness ~= leaf)
  local roughness = m:with {}.roughness
  collectgarbage()
  t.near(roughness(vec3(0.25, 0, 0)).x, 0.25, 1e-9)
end)

t.test("a copy is what the constructor would have made", function()
  local checks = texture.checker(0.5, 0.2, 0.9)
  local function ripples(p) return 0.1 * math.sin(9 * p.x) end
  for _, case in ipairs {
    { material.lambertian(0.2):with { albedo = checks }, material.lambertian(checks) },
    { material.metal(checks, 0.1):with { fuzz = 0.5 }, material.metal(checks, 0.5) },
    { material.metal(checks, 0.1):with { color = 0.3 }, material.metal(0.3, 0.1) },
    { material.light(1):with { emit = 0.2 }, material.light(0.2) },
    { material.dielectric { absorb = 0.3 }:with { ior = 2 }, material.dielectric { 2, absorb = 0.3 } },
    { material.principled { bump = ripples }:with { emit = 1 }, material.principled { bump = ripples, emit = 1 } },
    { material.principled { bump = ripples, coat = 1 }:with { bump = false }, material.principled { coat = 1 } },
  } do
    t.equal(t.difference(drawn(case[1]), drawn(case[2])), 0)
  end
end)

t.test("a copy is checked as a new material is", function()
  local m = material.metal(0.5)
  t.raises("'fuzz' must be", m.with, m, { fuzz = 2 })
  t.raises("unknown field 'roughness': it takes {albedo, color, fuzz}", m.with, m, { roughness = 0.2 })
  t.raises("call it with a colon", m.with, { fuzz = 0.2 })
  t.equal(m:with { fuzz = 1 }.fuzz + m.fuzz, 1)
end)

local LUMINANCE = vec3(0.2126, 0.7152, 0.0722)

t.test("color.kelvin lies on the Planckian locus", function()
  -- CIE illuminant A, and two points of the locus as the CIE tabulates it.
  local locus = { [2856] = { 0.44757, 0.40745 }, [6500] = { 0.3135, 0.3237 }, [10000] = { 0.2807, 0.2884 } }
  for degrees, xy in pairs(locus) do
    local c = color.kelvin(degrees)
    local x, y, z = c:dot { 0.4124, 0.3576, 0.1805 }, c:dot(LUMINANCE), c:dot { 0.0193, 0.1192, 0.9505 }
    t.near(vec3(x, y, 0) / (x + y + z), vec3(xy[1], xy[2], 0), 6e-4)
  end
  for _, degrees in ipairs { 0, 900, 1500, 5000, 1e300 } do
    local c = color.kelvin { degrees = degrees }
    t.near(c:dot(LUMINANCE), 1, 1e-9)
    t.equal(c:max(0), c)
  end
  t.raises("'degrees' must be 0 or more", color.kelvin, -5)
  t.raises("'degrees' is missing", color.kelvin)
end)

t.test("color.kelvin works in a function, where no temperature is an error", function()
  for _, degrees in ipairs { -100, 700, 1800, 6500, 1e6 } do
    local glow = material.light(function(p) return color.kelvin(degrees + math.max(p.z, 0)) end)
    t.near((drawn(glow):get(6, 6) - color.kelvin(math.max(degrees, 0))):length(), 0, 1e-3)
  end
end)

t.finish()
