-- What may not change a picture: the order of a world's list, its groups, and shapes far out of view.
-- The worlds are random, and lie on a coarse grid, so that they are full of surfaces that touch and coincide.
local t, m, f = require "harness", require "measure", require "figures"
local WORLDS = 12 * t.rounds

local function any(list) return list[math.random(#list)] end
local function shade() return vec3.random(0.1, 1) end
local function glass(fields)
  fields.transmission, fields.roughness, fields.color = 1, 0, fields.color or 1
  return material.principled(fields)
end

local function stripes(p) return (p.x + p.y + p.z + 0.1) % 0.7 < 0.35 and 1 or 0 end

local OPAQUE = {
  function() return material.lambertian(shade()) end, function() return material.metal(shade()) end,
  function() return material.principled { color = shade(), roughness = 0.3 } end,
  function() return material.light(shade()) end,
  function() return material.principled { color = shade(), alpha = stripes } end,
  function() return material.principled { color = shade(), alpha = 0.5 } end,
}
local SOLID = {
  function() return material.dielectric(1.2 + math.random() / 2) end,
  function() return glass { ior = 1 + math.random(), absorb = shade(), priority = math.random(0, 1) } end,
  function() return glass { ior = 1 + math.random(), color = shade() } end, table.unpack(OPAQUE),
}
local SHEET = { function() return glass { thin = true, color = shade() } end, table.unpack(OPAQUE) }

-- Each fills the unit cube, or lies in its bottom.
local KINDS = {
  { box(vec3.zero, vec3.one), SOLID }, { box(vec3.zero, vec3.one), SOLID }, { sphere(vec3(0.5), 0.5), SOLID },
  { cylinder({ 0.5, 0, 0.5 }, { 0.5, 1, 0.5 }, 0.5), SOLID }, { cone({ 0.5, 0, 0.5 }, { 0.5, 1, 0.5 }, 0.5), SOLID },
  { f.mesh(f.cube()):translate(vec3.one):scale(0.5), SOLID }, { quad(vec3.zero, vec3.backward, vec3.right), SHEET },
  { disk({ 0.5, 0, 0.5 }, vec3.up, 0.5), SHEET }, { triangle(vec3.zero, vec3.backward, vec3.right), SHEET },
}

local function cells(low, high) return vec3(math.random(low, high), math.random(low, high), math.random(low, high)) end

local function random_world()
  local world = { plane(vec3.zero, vec3.up), light.sun(vec3.random(0.2, 1), 2) }
  for i = 3, 16 do
    local kind = any(KINDS)
    local turned = kind[1]:translate(vec3(-0.5)):rotate(vec3.one, 120 * math.random(0, 2)):translate(vec3(0.5))
    world[i] = turned:scale(cells(1, 2)):translate(cells(0, 1)):with(any(kind[2])())
  end
  return world
end

local function shuffled(list)
  local all = {}
  for i, item in ipairs(list) do table.insert(all, math.random(i), item) end
  return all
end

-- Lights are picked by their order, so the noise may differ. The means of blocks must agree within it.
local SIZE, BLOCK = 16, 4

local function unmoved(p) return p end

-- `place` moves the camera's points.
local function picture(world, place, seed)
  place = place or unmoved
  local from, at = vec3(5, 5.5, 8), vec3(1.5, 1.2, 1.5)
  local eye = camera { place(from), place(at), place(at + vec3.up) - place(at), vfov = 20 }
  return m.render { world = world, camera = eye, background = 0.6, width = SIZE, height = SIZE, samples = 16,
    seed = seed, max_depth = 12, antialias = false, passes = { "depth", "albedo" } }
end

local function same_blocks(a, b)
  for block = 0, (SIZE // BLOCK) ^ 2 - 1 do
    local sum, squares, count = vec3.zero, 0, BLOCK ^ 2
    for i = 0, count - 1 do
      local x, y = block % (SIZE // BLOCK) * BLOCK + i % BLOCK + 1, block // (SIZE // BLOCK) * BLOCK + i // BLOCK + 1
      local change = a:get(x, y) - b:get(x, y)
      sum, squares = sum + change, squares + change:length_squared()
    end
    -- With n pixels that all change alike the ratio is the root of n, and with noise about 1.
    assert(sum:length() <= 3.3 * math.sqrt(squares) + 2e-3 * count, ("block %d has changed"):format(block))
  end
end

local function looks_alike(a, b)
  local changed = m.unlike(a:pass "albedo", b:pass "albedo")
  assert(changed < 0.01, ("%.1f%% of the albedo has changed"):format(100 * changed))
  same_blocks(a, b)
end

local function in_each_world(body)
  local seeds = {}
  for seed = 1, WORLDS do seeds["seed " .. seed] = seed end
  m.each(seeds, function(seed)
    math.randomseed(seed)
    body(random_world())
  end)
end

t.test("the order of the list changes nothing", function()
  in_each_world(function(world)
    local expected = picture(world)
    for _ = 1, 3 do looks_alike(picture(shuffled(world)), expected) end
  end)
end)

local function cloud(count, center, size)
  local balls = {}
  for i = 1, count do balls[i] = sphere(center + vec3.random(0, 20) * size, size) end
  return group(balls)
end

t.test("nor do groups, whether they are copied or instanced", function()
  local buried = cloud(4096, vec3(0, -3, 0), 0.1)
  in_each_world(function(world)
    local expected, parts = picture(world), { {}, {}, {} }
    for _, shape in ipairs(world) do table.insert(any(parts), shape) end
    looks_alike(picture({ group(parts[3]), group { group(parts[2]), parts[1] } }), expected)
    local large = group { parts[1], buried }:translate(vec3.left):translate(vec3.right)
    looks_alike(picture({ large, f.instanced(parts[2]), parts[3] }), expected)
  end)
end)

t.test("nor does turning the world with its camera", function()
  in_each_world(function(world)
    local axis, degrees = vec3.random_unit(), 360 * math.random()
    local function place(p) return f.turned(p, axis, degrees) end
    looks_alike(picture(group(world):rotate(axis, degrees), place), picture(world))
  end)
end)

-- They are behind the camera and under the floor, so that no path can meet them.
local function distant(center, distance)
  return cloud(any { 1, 30, 200, 5000 }, center + vec3(1, -1, 1) * distance, any { 1e-3, 0.05, distance / 100 })
end

t.test("nor do shapes far out of view", function()
  in_each_world(function(world)
    local expected = picture(world)
    for _, distance in ipairs { 1e3, 1e5, 1e7 } do
      looks_alike(picture({ world, distant(vec3.zero, distance) }), expected)
    end
  end)
end)

t.test("nor does moving the subject and its camera far from the origin and the other shapes", function()
  in_each_world(function(world)
    local expected = picture(world)
    for _, distance in ipairs { 1e3, 1e7 } do
      local offset = vec3(-1, 1, -1) * distance
      local moved = { group(world):translate(offset), distant(offset, distance) }
      looks_alike(picture(moved, function(p) return p + offset end), expected)
    end
  end)
end)

t.test("the comparison sees one shape more, and not other noise", function()
  math.randomseed(1)
  local world = random_world()
  local expected = picture(world)
  same_blocks(picture(world, unmoved, 1), expected)
  t.raises("has changed", same_blocks, picture({ world, light.sun(vec3.one, 1) }), expected)
  t.raises("has changed", looks_alike, picture({ world, sphere(vec3(3), 0.3, m.white) }), expected)
end)

t.finish()
