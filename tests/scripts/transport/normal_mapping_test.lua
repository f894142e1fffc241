local t, m, f = require "harness", require "measure", require "figures"

local function mirror(maps)
  maps.color, maps.metallic, maps.roughness = 1, 1, 0
  return material.principled(maps)
end

local function painted(width, height, paint)
  local picture = image(width, height)
  for y = 1, height do
    for x = 1, width do picture:set(x, y, paint((x - 0.5) / width, 1 - (y - 0.5) / height)) end
  end
  return picture
end

local function leaning(x, y, z) return painted(1, 1, function() return vec3(x, y, z):unit() * 0.5 + 0.5 end) end
local LEANS = mirror { normal = texture.image(leaning(0.3, 0.2, 1)) }

local function compass(direction) return direction * 0.5 + 0.5 end

local function seen(world, from, direction, background)
  return m.render { world = world, camera = m.beam(from, direction), width = 1, height = 1, samples = 1,
    background = background }:get(1, 1)
end

-- The normal by which a mirror reflects a ray into the sky.
local function normal_at(world, from, direction)
  return (seen(world, from, direction, compass) * 2 - 1 - vec3(direction):unit()):unit()
end

local function normal_is(world, from, direction, normal, within)
  t.near(normal_at(world, from, direction), vec3(normal):unit(), within or 2e-3)
end

local function panel(look) return quad({ -1, -1, 0 }, { 2, 0, 0 }, { 0, 2, 0 }, look) end
local CORNERS = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }
local function sheet(uvs, look)
  return mesh { CORNERS, { { 1, 2, 3, 4 } }, uvs = uvs, material = look }
end
local FRONT, BACK = vec3(0.3, 0.4, 5), vec3(0.3, 0.4, -5)

local function ball_field(p) return p:length() - 1 end

local SHAPES = {
  quad = panel(), triangle = triangle({ -1, -1, 0 }, { 3, -1, 0 }, { -1, 3, 0 }),
  plane = plane(vec3.zero, vec3.backward),
  disk = disk(vec3.zero, vec3.backward, 1), box = box({ -1, -2, -3 }, { 2, 1, 0 }),
  box_x = box({ 0, -2, -3 }, { 2, 1, 1 }):rotate(vec3.up, 90),
  box_y = box({ -1, -2, -3 }, { 2, 0, 1 }):rotate(vec3.right, 90),
  box_bottom = box({ -1, 0, -3 }, { 2, 2, 1 }):rotate(vec3.right, -90),
  sphere = sphere(vec3.zero, 2), cylinder = cylinder({ 0, -2, 0 }, vec3.up, 2), cone = cone(vec3.down, { 0, 4, 0 }, 2),
  cap = cylinder({ 0, 0, -1 }, vec3.zero, 2), mesh = sheet { { 0.1, 0.3 }, { 0.7, 0.1 }, { 0.8, 0.7 }, { 0.2, 0.9 } },
  mirrored_uvs = sheet { { 1, 0 }, { 0, 0 }, { 0, 1 }, { 1, 1 } },
  sdf = sdf { distance = ball_field, low = vec3(-1.2), high = vec3(1.2) },
}

-- The gradients of u and v over a shape, and its normal, measured by rays beside the one from FRONT.
local function survey(shape)
  local lit = shape:with(material.light(function(_, _, u, v) return color(u + 1, v + 1, 0) end))
  local moves, changes = {}, {}
  for i, step in ipairs { vec3(0.02, 0, 0), vec3(0, 0.02, 0) } do
    moves[i] = shape:hit(ray(FRONT + step, vec3.forward)).point - shape:hit(ray(FRONT - step, vec3.forward)).point
    changes[i] = seen(lit, FRONT + step, vec3.forward) - seen(lit, FRONT - step, vec3.forward)
  end
  local normal = shape:hit(ray(FRONT, vec3.forward)).normal
  local a, b = moves[2]:cross(normal), normal:cross(moves[1])
  local area = moves[1]:dot(a)
  return (a * changes[1].x + b * changes[2].x) / area, (a * changes[1].y + b * changes[2].y) / area, normal
end

t.test("on every shape, red leans toward +u, green toward +v, and a ramp tilts against its gradient", function()
  local ramp = mirror { bump = function(_, _, u, v) return 0.3 * u + 0.2 * v end }
  m.each(SHAPES, function(shape)
    local du, dv, normal = survey(shape)
    local sense = du:cross(dv):dot(normal) > 0 and 1 or -1
    local tangent = dv:cross(normal):unit() * sense
    local leaned = tangent * 0.3 + normal:cross(tangent) * (0.2 * sense) + normal
    normal_is(shape:with(LEANS), FRONT, vec3.forward, leaned, 5e-3)
    normal_is(shape:with(ramp), FRONT, vec3.forward, normal - du * 0.3 - dv * 0.2, 5e-3)
  end)
end)

t.test("every shape's relief is mirrored and stretched with it", function()
  local size = vec3(-2, 1, 0.5)
  m.each(SHAPES, function(shape)
    local normal = normal_at(shape:with(LEANS), FRONT, vec3.forward)
    for _, form in ipairs { shape, f.instanced(shape) } do
      normal_is(form:with(LEANS):scale(size), FRONT * size, vec3.forward, normal / size, 5e-3)
    end
  end)
end)

t.test("on a smooth mesh, a map leans from the smooth normal", function()
  local normal, tangent = vec3(0.28, 0, 0.96), vec3(0.96, 0, -0.28)
  local smooth = mesh { CORNERS, { { 1, 2, 3, 4 } }, uvs = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } },
    normals = { normal, normal, normal, normal }, material = LEANS }
  normal_is(smooth, FRONT, vec3.forward, normal + tangent * 0.3 + vec3.up * 0.2)
end)

local function slope(p) return -0.3 * p.x - 0.2 * p.y end

t.test("a map reflects as the tilted plane would, from both sides and under any transform", function()
  local tilted = quad({ -1, -1, 0.5 }, { 2, 0, -0.6 }, { 0, 2, -0.4 }, material.metal(1))
  local heights = texture.image(painted(16, 16, function(u, v) return 1 - 0.6 * u - 0.4 * v end))
  m.each({ normal = LEANS, ["function"] = mirror { bump = slope }, image = mirror { bump = heights } }, function(look)
    for _, size in ipairs { vec3(1), vec3(-1, 1, 1), vec3(3, 1, 0.5), vec3(2, -1, -1.5), vec3(1e4), vec3(1e-2) } do
      for _, flat in ipairs { panel(look), f.instanced(panel(look)) } do
        local function placed(shape) return shape:scale(size):rotate({ 1, 2, 3 }, 20) end
        for _, side in ipairs { 1, -1 } do
          local from = vec3(0, 0, 5 * side * math.abs(size.x))
          normal_is(placed(flat), from, -from, normal_at(placed(tilted), from, -from))
        end
      end
    end
  end)
end)

t.test("a rough, coated surface is lit as the tilted plane would be", function()
  local function lit(normal, bump)
    local look = material.principled { color = 0.5, roughness = 0.4, coat = 1, bump = bump }
    local world = { plane(vec3.zero, normal, look), light.sun { { 1, 0.3, 2 }, angle = 0 } }
    return m.radiance(world, { 0, 0, 5 }, vec3.forward, { samples = 1 })
  end
  m.agrees(lit(vec3.backward, slope), lit(vec3(0.3, 0.2, 1)).mean)
end)

t.test("a height is in the units of the constructor, however large or far out the shape is", function()
  local look = mirror { bump = slope }
  for _, size in ipairs { 1e-2, 1e3 } do
    normal_is(sphere(vec3.zero, size, look), { 0, 0, 2 * size }, vec3.forward, { 0.3, 0.2, 1 })
  end
  normal_is(plane(vec3.zero, vec3.backward, look), { 500, -300, 1 }, vec3.forward, { 0.3, 0.2, 1 })
  local waves = mirror { bump = function(p) return 0.01 * math.sin(40 * p.x) end }
  normal_is(panel(waves), FRONT, vec3.forward, { -0.4 * math.cos(40 * FRONT.x), 0, 1 })
end)

t.test("a bump adds its slope to a normal map's", function()
  local both = mirror { normal = texture.image(leaning(0.1, -0.3, 1)), bump = slope }
  normal_is(panel(both), FRONT, vec3.forward, { 0.4, -0.1, 1 })
  t.near(panel(both):hit(ray(BACK, vec3.backward)).normal, -vec3(0.4, -0.1, 1):unit(), 2e-3)
end)

t.test("a file is not decoded as a normal map or a height", function()
  t.write("n.ppm", "P3 1 1 255 153 102 255\n")
  normal_is(panel(mirror { normal = texture.image(t.folder .. "/n.ppm") }), FRONT, vec3.forward, { 0.2, -0.2, 1 })
  t.write("h.ppm", "P3 4 1 255 0 0 0 51 51 51 102 102 102 153 153 153\n")
  local heights = texture.image { t.folder .. "/h.ppm", factor = 0.5 }
  normal_is(panel(mirror { bump = heights }), { 0.1, 0, 5 }, vec3.forward, { -0.2, 0, 1 })
end)

t.test("a normal map turns over with a view that mirrors it", function()
  local map = leaning(0.3, 0.2, 1)
  normal_is(panel(mirror { normal = texture.image { map, tiles = { -2, 3 } } }), FRONT, vec3.forward, { -0.3, 0.2, 1 })
  local folded = panel(mirror { normal = texture.image { map, tiles = 2, wrap = "mirror" } })
  normal_is(folded, { -0.5, 0.5, 5 }, vec3.forward, { 0.3, -0.2, 1 })
end)

t.test("without usable uvs a normal map does nothing, and a bump of the point still works", function()
  for _, uvs in ipairs { { { 0, 0 }, { 0, 0 }, { 0, 0 }, { 0, 0 } }, { { 0, 0 }, { 1, 1 }, { 2, 2 }, { 1, 1 } } } do
    normal_is(sheet(uvs, LEANS), FRONT, vec3.forward, vec3.backward)
    normal_is(sheet(uvs, mirror { bump = slope }), FRONT, vec3.forward, { 0.3, 0.2, 1 })
  end
  normal_is(panel(mirror { bump = function(p) return math.log(-p.x) end }), FRONT, vec3.forward, vec3.backward)
end)

t.test("steep maps at grazing angles lose no light, and let none through", function()
  local function wild(p) return noise.perlin(p * 9) end
  m.each({ bump = { bump = wild }, normal = { normal = texture.image(leaning(1, 0.5, -0.2)) } }, function(maps)
    local look = mirror(maps)
    for _, height in ipairs { 1, 0.1, 0.005 } do
      local eye = m.beam({ 0, height, 1 }, { 0, -height, -1 }, height)
      local floor = plane(vec3.zero, vec3.up, look)
      local function sky(d) return d.y > 0 and 1 or 1000 end
      m.agrees(m.reading(m.render { world = floor, camera = eye, background = sky, samples = 16 }), 1)
    end
  end)
end)

t.test("a normal map shows no edge between a smooth mesh's faces, unless their uvs are mirrored", function()
  local function kite(last_uv)
    return mesh { CORNERS, { { 1, 2, 3 }, { 1, 3, 4 } }, uvs = { { 0, 0 }, { 1, 0 }, { 1, 1 }, last_uv },
      smooth = true, material = LEANS }
  end
  -- On one face u grows along x, and on the other along (2, 1).
  local between = (vec3.right + vec3(2, 1, 0):unit()):unit()
  local expected = 0.3 * between + 0.2 * vec3.backward:cross(between) + vec3.backward
  for _, side in ipairs { -1e-3, 1e-3 } do normal_is(kite { 0, 2 }, vec3(side, 0, 5), vec3.forward, expected) end
  normal_is(kite { 2, 1 }, vec3(0.1, 0, 5), vec3.forward, { 0.3, 0.2, 1 })
  normal_is(kite { 2, 1 }, vec3(-0.1, 0, 5), vec3.forward, { -0.3, 0.2, 1 })
end)

t.finish()
