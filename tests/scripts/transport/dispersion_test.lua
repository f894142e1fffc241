-- Dispersion, against Snell's law and the definition of the Abbe number.
local t, m = require "harness", require "measure"

local GLASSES = {
  principled = function(dispersion)
    return material.principled { color = 1, transmission = 1, roughness = 0, dispersion = dispersion }
  end,
  dielectric = function(dispersion) return material.dielectric { 1.5, dispersion = dispersion } end,
}

-- Hydrogen's F and C lines differ by (n - 1) / V, and Cauchy's formula joins them.
local function ior_at(wavelength, dispersion)
  return 1.5 + 0.5 * dispersion / 20 * (wavelength ^ -2 - 587.56 ^ -2) / (486.13 ^ -2 - 656.27 ^ -2)
end

-- How far a ray at 45 degrees has gone sideways at a depth of 1.
local function shift_at(wavelength, dispersion)
  return math.tan(math.asin(math.sqrt(0.5) / ior_at(wavelength, dispersion)))
end

local function block(glass) return box(vec3(-9, -2, -9), vec3(9, 0, 9), glass) end

-- What a ray sees of a glowing strip inside the glass, which lies between the places of two wavelengths.
local function seen_between(glass, short, long)
  local from, to = shift_at(short, 2), shift_at(long, 2)
  local strip = quad({ from, -1, -1 }, { to - from, 0, 0 }, { 0, 0, 2 }, material.light(1))
  return m.mean(m.render { world = { block(glass), strip },
    camera = m.beam({ -1, 1, 0 }, { 1, -1, 0 }), max_depth = 2 })
end

t.test("each colour is bent by the index at its wavelength", function()
  m.each(GLASSES, function(glass)
    for _, dispersion in ipairs { 2, function(p) return p.y > -0.5 and 2 or 0 end } do
      local all = seen_between(glass(dispersion), 380, 780)
      t.near(all, color(0.955), 0.02) -- less what is reflected
      local red, green, blue = seen_between(glass(dispersion), 605, 780), seen_between(glass(dispersion), 520, 550),
        seen_between(glass(dispersion), 440, 470)
      assert(red.r > 0.4 and red.g + red.b < 0.02, tostring(red))
      assert(green.g > 0.25 and green.r + green.b < 0.02, tostring(green))
      assert(blue.b > 0.25 and blue.r + blue.g < 0.15, tostring(blue))
    end
  end)
end)

t.test("white stays white through many surfaces, rough or in water too", function()
  local gem = GLASSES.principled(1)
  m.each({ gem = { sphere(vec3.zero, 1, gem), sphere({ 0, -3, 0 }, 1, GLASSES.dielectric(1)) },
    rough = sphere(vec3.zero, 1, gem:with { roughness = 0.3 }),
    immersed = { sphere(vec3.zero, 0.5, gem), sphere(vec3.zero, 1, gem:with { ior = 1.33, dispersion = 0 }) },
  }, function(world)
    local picture = m.render { world = world, camera = m.beam({ 0, 5, 0 }, vec3.down, 1), background = 1 }
    t.near(m.mean(picture), color(1), 0.03)
  end)
end)

t.test("a sunbeam throws a spectrum", function()
  -- Through a narrow slit, onto a card at a depth of 1 in the glass.
  local world = {
    block(GLASSES.principled(4)), quad({ -2, -1, -1 }, { 4, 0, 0 }, { 0, 0, 2 }, m.white),
    quad({ -20, 0.001, -20 }, { 19.994, 0, 0 }, { 0, 0, 40 }, m.black),
    quad({ 0.004, 0.001, -20 }, { 20, 0, 0 }, { 0, 0, 40 }, m.black),
    light.sun { direction = { -1, 1, 0 }, color = 100, angle = 0 },
  }
  local view = camera { lookfrom = { 0.5, -0.9, 0 }, lookat = { 0.5, -1, 0 }, vup = { 0, 0, -1 }, ortho = 0.2 }
  local picture, light, moment = m.render { world = world, camera = view, width = 40, height = 40, samples = 64 }, 0, 0
  for i = 0, 40 * 40 - 1 do
    local value = picture:get(i % 40 + 1, i // 40 + 1)
    light, moment = light + value, moment + value * (0.4 + 0.005 * (i % 40 + 0.5))
  end
  -- The dominant wavelengths of sRGB's primaries are 611, 549 and 464 nm. Red has some violet too.
  t.near(moment.g / light.g, shift_at(549, 4), 0.01)
  t.near(moment.b / light.b, shift_at(464, 4), 0.015)
  assert(moment.r / light.r > moment.g / light.g)
end)

t.test("a dispersion out of range is an error", function()
  m.each(GLASSES, function(glass) t.raises("'dispersion'", glass, -1) end)
end)

t.test("white stays white where one colour is reflected more than another", function()
  local function furnace(glass, degrees)
    local way = vec3(math.sin(math.rad(degrees)), math.cos(math.rad(degrees)), 0)
    return m.mean(m.render { world = plane(vec3.zero, vec3.up, glass), camera = m.beam(-way, way), background = 1,
      samples = 2048 })
  end
  t.near(furnace(GLASSES.principled(0.36):with { ior = 1.333 }, 48.3), color(1), 0.01)
  m.each(GLASSES, function(glass)
    for _, degrees in ipairs { 41, 120, 175 } do t.near(furnace(glass(10), degrees), color(1), 0.01) end
  end)
end)

t.test("the outside of crown glass reflects white with next to no noise of colour", function()
  local world = plane(vec3.zero, vec3.up, GLASSES.principled(0.33):with { color = 0 })
  local picture = m.render { world = world, camera = m.beam({ -1, 1, 0 }, { 1, -1, 0 }), background = 1, samples = 64 }
  assert(m.mean(picture).r > 0.03)
  for i = 0, 63 do
    local value = picture:get(i % 8 + 1, i // 8 + 1)
    assert(math.abs(value.b - value.r) <= 0.15 * value.r, tostring(value))
  end
end)

t.finish()
