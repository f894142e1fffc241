local t, m, f = require "harness", require "measure", require "figures"

-- It reflects nothing, since its index is that of the air.
local function veil(alpha) return material.principled { color = 0, ior = 1, alpha = alpha } end
local function sheet(y, look) return quad({ -50, y, -50 }, { 100, 0, 0 }, { 0, 0, 100 }, look) end

local function stack(count, look)
  local sheets = {}
  for i = 1, count do sheets[i] = sheet(1 + i / count, look) end
  return group(sheets)
end

t.test("n layers pass (1 - alpha)^n of the sky, and use up no depth", function()
  for count, alpha in pairs { [1] = 0.3, [3] = 0.25, [400] = 0.002 } do
    local layers = stack(count, veil(alpha))
    for _, world in ipairs { layers, f.instanced(layers), f.instanced(stack(count, m.white)):with(veil(alpha)) } do
      local reading = m.radiance(world, vec3.zero, { 0.3, 1, 0 }, { background = 1, max_depth = 1, samples = 16 })
      m.agrees(reading, (1 - alpha) ^ count, count .. " layers")
    end
  end
end)

t.test("a closed shape has two layers", function()
  m.each({ sphere = sphere(vec3.zero, 1), box = box(vec3(-1), vec3(1)), cone = cone(vec3.down, vec3.up, 1),
    moving = sphere(vec3.zero, 1):move { 0.1, 0, 0 },
    sdf = sdf { distance = function(p) return p:length() - 1 end, low = vec3(-2), high = vec3(2) },
  }, function(shape)
    local world = shape:with(veil(function() return 0.4 end))
    m.agrees(m.radiance(world, { 0.2, 0.1, 5 }, vec3.forward, { background = 1, samples = 64 }), 0.36)
  end)
end)

local function glow(p) return 2 + 0 * p.x end

t.test("light of every kind is dimmed in proportion, whichever ray finds it", function()
  local ball = math.pi * 2 * (2 / 5) ^ 2
  m.each({
    sun = { light.sun { vec3.up, color = 2 }, 2 }, point = { light.point { { 0, 5, 0 }, color = 50 }, 2 },
    sphere = { sphere({ 0, 5, 0 }, 2, material.light(2)), ball },
    textured = { sphere({ 0, 5, 0 }, 2, material.light(glow)), ball },
    plane = { plane({ 0, 5, 0 }, vec3.up, material.light(2)), 2 * math.pi },
  }, function(case)
    m.agrees(m.irradiance({ case[1], stack(2, veil(0.3)) }, { samples = 64 }), case[2] * 0.49)
  end)
  local lamp = sphere({ 3, 4, 0 }, 2, material.light(glow))
  m.agrees(m.irradiance({ lamp, stack(200, veil(0.002)) }, { samples = 16 }), ball * 0.8 * 0.998 ^ 200)
end)

t.test("long, slanted strips veil once each, though each is in many leaves", function()
  local strips = {}
  for i = 1, 200 do
    local along, across = vec3(math.cos(i), 0, math.sin(i)) * 8, vec3(-math.sin(i), 0, math.cos(i)) * 0.02
    strips[i] = quad(vec3(0, 1 + i // 2 * 0.01, 0) - along - across, along * 2.1, across * 2.3, veil(0.005))
  end
  for _, world in ipairs { strips, { f.instanced(strips), f.instanced(sphere({ 9, 9, 9 }, 1)) } } do
    m.agrees(m.irradiance({ world, light.sun { direction = vec3.up, angle = 0 } }, { samples = 4 }), 0.995 ^ 200)
  end
end)

t.test("shadows tell an instanced veil from an instanced wall", function()
  local sun, wall = light.sun { vec3.up }, f.instanced(stack(20, m.black))
  local veils = { f.instanced(stack(20, veil(0.01))), f.instanced(wall:with(veil(0.02)):translate { 0, 2, 0 }) }
  m.agrees(m.irradiance({ sun, veils }, { samples = 4 }), (0.99 * 0.98) ^ 20)
  t.equal(m.irradiance({ sun, veils, wall:translate { 0, 4, 0 } }, { samples = 4 }).mean, 0)
end)

t.test("a sky that is aimed at is dimmed too", function()
  local function spot(direction) return direction.y > 0.95 and 100 or 0 end
  m.agrees(m.irradiance(stack(2, veil(0.3)), { background = spot }), 0.49 * 100 * math.pi * (1 - 0.95 ^ 2))
end)

t.test("a wall behind a veil still casts its shadow", function()
  for _, y in ipairs { 0.5, 3 } do
    local world = { light.sun { vec3.up }, stack(30, veil(0.01)), sphere({ 0, y, 0 }, 0.2, m.black) }
    t.equal(m.irradiance(world, { samples = 4 }).mean, 0)
  end
end)

t.test("fog and veils multiply", function()
  local world = { stack(2, veil(0.3)), volume(box({ -9, 0.5, -9 }, { 9, 2.5, 9 }), 0.25, 0) }
  m.agrees(m.irradiance { world, light.sun { vec3.up } }, 0.49 * math.exp(-0.5))
  m.agrees(m.radiance(world, vec3.zero, vec3.up, { background = 1 }), 0.49 * math.exp(-0.5))
end)

t.test("a glowing veil gives off its share from each side", function()
  local look = material.principled { color = 0, ior = 1, emit = 2, alpha = 0.4 }
  m.agrees(m.irradiance(disk({ 0, 1, 0 }, vec3.up, 1, look)), 0.4 * math.pi)
  m.agrees(m.irradiance(sphere({ 0, 5, 0 }, 2, look)), (1 - 0.36) * math.pi * 2 * (2 / 5) ^ 2)
end)

t.test("a cut-out is the geometry that is left", function()
  local function view(wall)
    return m.render { world = { wall, plane(vec3.zero, vec3.up, m.white), light.point { { 1, 3, -2 }, color = 9 } },
      camera = camera { { 0.5, 2, 4 }, { 0, 0.5, 0 }, vfov = 45 }, width = 24, height = 24, samples = 1,
      antialias = false, max_depth = 2 }
  end
  local function wall(width, alpha)
    return quad({ -1, 0, 0 }, { width, 0, 0 }, { 0, 1, 0 }, material.principled { color = 0.5, alpha = alpha })
  end
  local picture = image(2, 1)
  picture:set(1, 1, 0, 1)
  picture:set(2, 1, 1, 0)
  picture:save(t.folder .. "/half.png")
  local left = view(wall(1, 1))
  assert(m.unlike(view(wall(2, 1)), left) > 0.05)
  for _, alpha in ipairs { function(p) return p.x < 0 and 1 or 0 end, texture.image { picture, nearest = true },
    texture.image { t.folder .. "/half.png", cutoff = 0.5 } } do
    t.equal(m.unlike(view(wall(2, alpha)), left), 0)
  end
end)

t.test("an image without transparency gives its grey as the alpha", function()
  t.write("mask.ppm", "P3 1 1 255 102 102 102\n")
  local world = sheet(1, veil(texture.image(t.folder .. "/mask.ppm")))
  m.agrees(m.radiance(world, vec3.zero, vec3.up, { background = 1 }), 0.6)
end)

t.test("the colour of clear texels does not show at a cut-out's edge", function()
  local function bars(solid, clear, clear_alpha)
    local picture = image(4, 4)
    for y = 1, 4 do
      for x = 1, 3, 2 do
        picture:set(x, y, solid, 1)
        picture:set(x + 1, y, clear, clear_alpha)
      end
    end
    return picture
  end
  local green, purple = color(0, 1, 0), color(1, 0, 1)
  bars(green, purple, 0):save(t.folder .. "/leaf.png")
  local leaf, file = texture.image(bars(green, purple, 0)), texture.image(t.folder .. "/leaf.png")
  m.each({
    image = { leaf, leaf }, file = { file, file }, read_twice = { file, texture.image(t.folder .. "/leaf.png") },
    tiled = { texture.image { file, tiles = 3 }, texture.image { file, tiles = 3 } },
    cut_off = { file, texture.image { file, cutoff = 0.5 } },
    mask = { texture.image(bars(green, purple, 1)), texture.image(bars(1, 0, 1)) },
  }, function(maps)
    local look = material.principled { color = maps[1], alpha = maps[2], ior = 1 }
    local seen = m.mean(m.render { world = quad({ -1, -1, -1 }, { 2, 0, 0 }, { 0, 2, 0 }, look),
      camera = camera { ortho = 2 }, background = 1, samples = 64 })
    t.near(seen.g, 1, 0.005)
    t.near(seen.r, 0.5, 0.03)
  end)
  -- Without `alpha` it is no cut-out, and all its texels show.
  local card = quad({ -1, -1, -1 }, { 2, 0, 0 }, { 0, 2, 0 }, material.principled { color = leaf, ior = 1 })
  t.near(m.mean(m.render { world = card, camera = camera { ortho = 2 }, background = 1, samples = 64 }), 0.5, 0.02)
end)

t.test("a clear shape that stands on a floor makes no hole in it", function()
  for _, floor in ipairs { plane(vec3.zero, vec3.up, m.black), sheet(0, m.black) } do
    for _, world in ipairs { { box({ -1, 0, -1 }, vec3(1), veil(0.1)), floor }, { sheet(0, veil(0.1)), floor } } do
      local eye = camera { { 1, 4, 2 }, vec3.zero, vfov = 30 }
      t.equal(m.reading(m.render { world = world, camera = eye, background = 1, samples = 16 }).mean, 0)
    end
  end
end)

t.test(":hit takes a surface as solid from an alpha of a half", function()
  local world = group { sheet(1, veil(0.49)), sheet(2, veil(0.4)), sheet(3, veil(0.5)), sheet(4, m.white) }
  t.near(world:hit(ray(vec3.zero, vec3.up)).t, 3, 1e-4)
  t.equal(sheet(1, veil(0)):hit(ray(vec3.zero, vec3.up)), nil)
end)

t.test("so do the depth and id passes", function()
  local world = { sheet(1, veil(0.4)):tag(1), sheet(2, veil(0.6)):tag(2), sheet(3, m.white):tag(3) }
  local picture = m.render { world = world, camera = m.beam(vec3.zero, vec3.up), samples = 1,
    passes = { "depth", "id" } }
  t.near(picture:pass("depth"):get(1, 1).r, 2, 1e-4)
  t.equal(picture:pass("id"):get(1, 1).r, 2)
end)

t.test("the albedo pass blends as the picture does", function()
  local world = { sheet(1, veil(0.25)), sheet(2, m.white) }
  local picture = m.render { world = world, camera = m.beam(vec3.zero, vec3.up), samples = 32, passes = { "albedo" } }
  m.agrees(m.reading(picture:pass("albedo")), 0.75)
end)

t.test("a transparent picture has the veil's alpha", function()
  local picture = m.render { world = sheet(1, veil(0.25)), camera = m.beam(vec3.zero, vec3.up), transparent = true }
  t.near(select(2, picture:get(1, 1)), 0.25, 0.01)
end)

t.test("the bytes do not depend on the threads", function()
  t.write("s.lua", [[
    local look = material.principled { alpha = texture.noise(3), bump = texture.noise(1) }
    render { world = { sphere({ 0, 0, -2 }, 1, look), box({ 0, -1, -4 }, { 2, 1, -2 }, look), light.sun { vec3(1) } },
      width = 64, samples = 16 }]])
  t.succeeds("s.lua -j 1 -o one.pfm")
  t.succeeds("s.lua -j 3 -o three.pfm")
  assert(t.read("one.pfm") == t.read("three.pfm"))
end)

t.finish()
