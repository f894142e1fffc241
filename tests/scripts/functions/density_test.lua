-- Fog whose density is a function, against the integrals of that function.
local t, m = require "harness", require "measure"
local exp, AHEAD, START = math.exp, vec3(0, 0, -1), vec3(0, 0, 20)
local ball, cube = sphere(vec3.zero, 1), box(vec3(-1), vec3(1))

local function soot(boundary, density, most) return volume { boundary, density, 0, max_density = most or 1 } end
local function ramp(p) return 0.5 + 0.5 * p.z end

-- A path that is seen through it, and a shadow ray that goes the same way.
local function passes(world, depth, from)
  from = from or START
  m.agrees(m.radiance(world, from, AHEAD, { background = 1, samples = 512 }), exp(-depth), "seen")
  local overhead = group { world }:translate(-from):rotate(vec3.right, 90):translate { 0, 0.001, 0 }
  local lit = m.irradiance({ overhead, light.sun { direction = vec3.up, angle = 0 } }, { samples = 512 })
  m.agrees(lit, exp(-depth), "shadow")
end

t.test("it dims by the integral of its density, whatever the bound", function()
  for _, most in ipairs { 1, 3, 40 } do
    passes(soot(cube, ramp, most), 1)
    passes(soot(cube, function(p) return 0.3 * exp(p.z) end, most), 0.3 * (exp(1) - exp(-1)))
    passes(soot(ball, function() return 0.4 end, most), 0.8)
  end
  passes(soot(cube, ramp), 0.25, vec3.zero)
end)

t.test("fog that is dense only here and there is bounded cell by cell, and loses nothing", function()
  local function sheet(p) return math.abs(p.z - 0.3) < 0.005 and 80 or 0 end
  local function puff(p) return 8 * exp(-(p - vec3(0, 0, -0.37)):length() ^ 2 / 0.005) end
  local function clouds(p) return 6 * noise.fbm(p * 1.5 + vec3(0.3, 0.6, 0), 3) + 40 * (p.x ^ 2 + p.y ^ 2) end
  local through_clouds = m.integral(function(z) return math.max(clouds(vec3(0, 0, z)), 0) end, -1, 1, 2000)
  for _, most in ipairs { 100, 2000 } do
    passes(soot(cube, sheet, most), 0.8)
    passes(soot(cube, sheet, most):scale { 1, 1, -2 }, 1.6)
    passes(soot(ball, puff, most), 8 * math.sqrt(0.005 * math.pi))
    passes(soot(cube, clouds, most), through_clouds)
  end
  local slant = vec3(1, -0.7, -2)
  local seen = m.radiance(soot(cube, sheet, 100), vec3(0, 0, 0.3) - 3 * slant, slant, { background = 1 })
  m.agrees(seen, exp(-0.4 * slant:length()))
end)

t.test("a value is cut to the range, and NaN is 0", function()
  passes(soot(cube, function(p) return 2 * p.z end), 0.75)
  passes(soot(cube, function(p) return math.sqrt(p.z) end), 2 / 3)
  passes(soot(cube, ramp, 0), 0)
end)

t.test("a texture is a density too", function()
  passes(soot(cube:translate { 0.5, 0.5, 0 }, texture.checker(1, 0.2, 0.6)):translate { -0.5, -0.5, 0 }, 0.8)
end)

t.test("the pattern goes with the volume, and the density stays per unit of the world", function()
  passes(soot(cube, ramp):scale(0.5):translate { 0, 0, 3 }, 0.5)
  passes(soot(cube, ramp):scale { 1, 1, -1 }, 0.75, vec3.zero)
  passes(soot(cube:translate { 0, 0, 1 }, ramp, 2), 2)
  passes(soot(cube, ramp):move { 0, 0, 5 }, 1)
  for _, size in ipairs { 1e-6, 1e6 } do
    local fog = soot(cube, function(p) return ramp(p) / size end, 1 / size):scale(size)
    local eye = m.beam(START * size, AHEAD, 1e-30)
    m.agrees(m.reading(m.render { world = fog, camera = eye, background = 1 }), exp(-1))
  end
end)

t.test("volumes add, and a boundary may have many parts", function()
  local one = soot(cube, ramp)
  passes({ one, one }, 2)
  passes({ one, volume(ball, 0.2, 0), soot(cube:translate { 0, 0, 0.5 }, function(p) return 0.1 * p.z ^ 2 end) },
    1.4 + 0.1 * (1.5 ^ 3 + 0.5 ^ 3) / 3)
  passes(soot({ ball, sphere(vec3.zero, -0.5) }, ramp), 0.5)
  passes(soot(sdf(function(p) return 0.5 - math.abs(p.z) end, -1, 1), ramp), 0.5)
  local beads = {}
  for i = 1, 200 do beads[i] = sphere({ 0, 0, -3 * i }, 1) end
  passes(soot(beads, function() return 1 / 400 end, 0.01), 1)
end)

t.test("it scatters in proportion to its density", function()
  local truth = m.integral(function(z)
    local density = ramp(vec3(0, 0, z))
    return 0.8 * density * exp(-(1 - density ^ 2)) * exp(-density) / (4 * math.pi)
  end, -1, 1, 500)
  local world = { volume { cube, ramp, 0.8, max_density = 1.5 }, light.sun { direction = vec3.up, angle = 0 } }
  m.agrees(m.radiance(world, START, AHEAD, { max_depth = 2 }), truth)
  local cloud = volume { cube, function(p) return 3 * noise.perlin(p * 3) + 1 end, 1, max_density = 4 }
  m.agrees(m.radiance(cloud, START, AHEAD, { background = 1, max_depth = 1000 }), 1)
end)

t.test("the bound is required, and limited", function()
  t.raises("needs 'max_density'", volume, cube, ramp)
  t.raises("'max_density'", soot, cube, ramp, -1)
  t.raises("'max_density' is too high", m.render, { world = soot(cube, ramp, 1e9) })
  t.raises("'max_density' is too high", m.render, { world = soot(cube, ramp):scale(1e5) })
end)

t.finish()
