-- Surfaces that lie in the same place, for each pair of kinds of shape.
local t, m, f = require "harness", require "measure", require "figures"
local o, staging = require "optics", require "staging"

local function polygon(sides, radius, first)
  local corners = {}
  for i = 1, sides do corners[i] = f.turned(vec3(0, 0, radius), vec3.up, first + 360 * i / sides) end
  return corners
end

local SQUARE, CIRCLE, TRIANGLE = polygon(4, math.sqrt(2), 45), polygon(180, 1, 0), polygon(3, 2, 0)

local function grid(cells)
  local vertices, faces = {}, {}
  for i = 0, (cells + 1) ^ 2 - 1 do
    local x, z = i % (cells + 1), i // (cells + 1)
    vertices[i + 1] = vec3(2 * x / cells - 1, 0, 2 * z / cells - 1)
    if x < cells and z < cells then faces[#faces + 1] = { i + 1, i + cells + 2, i + cells + 3, i + 2 } end
  end
  return { vertices = vertices, faces = faces }
end

-- Each has a face in y = 0 that looks up, and holds the unit circle. Solids reach down to -1.
local SHEETS = {
  quad = { quad({ -1, 0, -1 }, { 0, 0, 2 }, { 2, 0, 0 }), SQUARE }, disk = { disk(vec3.zero, vec3.up, 1), CIRCLE },
  triangle = { triangle(table.unpack(TRIANGLE)), TRIANGLE }, mesh = { f.mesh(grid(1)), SQUARE },
  fine_mesh = { f.mesh(grid(46)), SQUARE },
}
local SLABS = {
  box = { box(vec3(-1), { 1, 0, 1 }), SQUARE }, cylinder = { cylinder(vec3.down, vec3.zero, 1), CIRCLE },
  cube = { f.mesh(f.cube()):translate(vec3.down):scale { 1, 0.5, 1 }, SQUARE },
  sdf = { sdf(sdf.box(vec3(-1), { 1, 0, 1 }), -1.2, 1.2), SQUARE },
}

local function union(...)
  local all = {}
  for _, kinds in ipairs { ... } do
    for name, kind in pairs(kinds) do all[name] = kind end
  end
  return all
end

local PLANE = { plane = { plane(vec3.zero, vec3.up) } }
local SOLIDS = union(SLABS, { cone = { cone(vec3.zero, vec3.down, 1), CIRCLE } })
local PATCHES = union(SHEETS, SOLIDS)
local WALLS = union(PATCHES, PLANE)

local function small(kind, look) return kind[1]:with(look) end
local function large(kind, look) return kind[1]:with(look):scale(5):rotate(vec3.up, 25) end
local function overturned(shape) return shape:rotate(vec3.right, 180) end

local RED, BLUE = color(0.8, 0, 0), color(0, 0, 0.8)
local RED_PAINT, BLUE_PAINT = material.lambertian(RED), material.lambertian(BLUE)
local function cutout(shade, alpha) return material.principled { color = shade, ior = 1, alpha = alpha } end
local HALF_BLUE = cutout(BLUE, function(p) return p.x > 0 and 1 or 0 end)
local GLASS = material.principled { color = 1, transmission = 1, roughness = 0 }
local PANE = material.principled { color = 0.5, transmission = 1, roughness = 0, thin = true, ior = 1 }
local GLASSES = { principled = { GLASS, o.fresnel }, dielectric = { material.dielectric(1.5), o.schlick } }

local function shows(picture, expected, tolerance) t.near(m.mean(picture), expected, tolerance or 0.004) end

-- A sky and a sun that each give half of a matte surface's colour, so that acne and false shadows show.
local function sunlit(stage, shapes, at, degrees, samples)
  local sun = light.sun(stage:direction { 3, degrees > 90 and -4 or 4, 0 }, math.pi / 2 / 0.8, 0)
  return stage:view(shapes, { at = at, degrees = degrees, lamps = sun, background = 0.5, samples = samples })
end

t.test("a decal shows its wall where it is clear, and neither shades the other", function()
  staging.each_pair(PATCHES, WALLS, 2, function(stage, decal, wall)
    local shapes = { small(decal, HALF_BLUE), large(wall, RED_PAINT) }
    shows(sunlit(stage, shapes, { -0.4, 0, 0.1 }, 50), RED)
    shows(sunlit(stage, shapes, { 0.4, 0, 0.1 }, 50), BLUE)
  end)
end)

t.test("a decal comes first from behind too, and if it is the larger", function()
  staging.each_pair(union(SHEETS, PLANE), SHEETS, 2, function(stage, decal, wall)
    local shapes = { large(decal, cutout(BLUE, 0.25)), small(wall, RED_PAINT) }
    for _, degrees in ipairs { 20, 130 } do
      shows(sunlit(stage, shapes, vec3.zero, degrees, 16), RED:lerp(BLUE, 0.25), 0.04)
    end
  end)
end)

t.test("no gap between a decal and its wall is small enough to make a hole, from near or far", function()
  local wall, decal = large(SHEETS.quad, RED_PAINT), small(SHEETS.quad, cutout(0, 0))
  local axis = vec3(1, 2, 3)
  for _, distance in ipairs { 3, 3000 } do
    local eye = camera { f.turned(vec3.up, axis, 40) * distance, vec3.zero, vfov = math.deg(0.01 / distance) }
    for step = -24, 24 do
      local gap = (step < 0 and -1 or 1) * 10 ^ (math.abs(step) / 4 - 8)
      local world = group { wall, decal:translate { 0, gap, 0 } }:rotate(axis, 40)
      shows(m.render { world = world, camera = eye, background = 1, samples = 2 }, RED)
    end
  end
end)

t.test("a wall casts its shadow through the clear part of a decal", function()
  staging.each_pair(PATCHES, WALLS, 1, function(stage, decal, wall)
    local card = disk({ -0.4, 1, 0 }, vec3.up, 0.1, m.white)
    local shapes = { small(decal, HALF_BLUE), large(wall, m.black), card }
    local fields = { at = { -0.4, 1, 0 }, degrees = 180, height = 0.5, background = 0, max_depth = 2 }
    fields.lamps = light.sun(stage:direction(vec3.down), 3, 0)
    shows(stage:view(shapes, fields), 0, 0)
  end)
end)

t.test("of two opaque surfaces the smaller shows, without acne", function()
  staging.each_pair(PATCHES, WALLS, 2, function(stage, poster, wall)
    shows(sunlit(stage, { small(poster, BLUE_PAINT), large(wall, RED_PAINT) }, { 0.2, 0, 0.1 }, 70), BLUE)
  end)
end)

t.test("so it does if it is wound away from the eye", function()
  staging.each_pair(SHEETS, SHEETS, 1, function(stage, poster, wall)
    local shapes = { overturned(small(poster, BLUE_PAINT)), large(wall, RED_PAINT) }
    shows(sunlit(stage, shapes, { 0.2, 0, 0.1 }, 30), BLUE)
  end)
end)

t.test("sixteen surfaces in one place are all met, the smallest first", function()
  staging.each_pair(SHEETS, WALLS, 1, function(stage, decal, wall)
    local shapes = { large(wall, material.lambertian { 1, 0, 0 }), small(decal, cutout({ 0, 1, 0 }, 0.5)) }
    for i = 1, 14 do shapes[i + 2] = small(decal, cutout({ 0, 0, 1 }, 0.05)):scale(1 + i / 10) end
    shows(stage:view(shapes, { samples = 16 }), { 0.5 * 0.95 ^ 14, 0.5, 0.5 * (1 - 0.95 ^ 14) }, 0.07)
  end)
end)

local BALLS = {
  sphere = sphere(vec3.zero, 1), scaled = sphere(vec3.zero, 4):scale(0.25):rotate(vec3(1), 50),
  ellipsoid = sphere(vec3.zero, 1):scale { 2, 1, 3 }:rotate(vec3.up, 90):scale { 1 / 3, 1, 0.5 },
  sdf = sdf(sdf.sphere(1), -1.2, 1.2),
}
local RODS = {
  cylinder = cylinder({ -1, 0, 0 }, { 1, 0, 0 }, 1), turned = cylinder({ 0, -3, 0 }, { 0, 2, 0 }, 1):align(vec3.left),
  sdf = sdf(sdf.cylinder({ -2, 0, 0 }, { 2, 0, 0 }, 1), -2.2, 2.2),
}

t.test("a label on a round shape shows it where it is clear", function()
  for _, kinds in ipairs { BALLS, RODS } do
    staging.each_pair(kinds, kinds, 3, function(stage, label, body)
      local shapes = { label:with(cutout(BLUE, 0.25)), body:with(RED_PAINT) }
      shows(stage:view(shapes, { at = { 0, 0.8, 0.6 }, degrees = 20, samples = 16 }), RED:lerp(BLUE, 0.25), 0.04)
    end)
  end
end)

t.test("from inside glass that stands on a floor, the floor is all that is seen", function()
  staging.each_pair(SOLIDS, WALLS, 1, function(stage, block, floor)
    m.each(GLASSES, function(glass)
      local shapes = { overturned(small(block, glass[1])), large(floor, material.lambertian { 0.5, 0, 0 }) }
      local seen = m.mean(stage:view(shapes, { height = 0.1, degrees = 50 }))
      t.equal(seen.g, 0)
      assert(seen.r > 0.1, "the floor is dark")
    end)
  end)
end)

-- Saunderson's formula: light goes to and fro between the floor and the top of the glass, with no air between them.
t.test("a floor under a wide plate of glass is as dark as if it were wet", function()
  local inner = {}
  for name, glass in pairs(GLASSES) do inner[name] = o.diffuse_reflectance(glass[2], 1.5, 1) end
  staging.each_pair(SLABS, WALLS, 1, function(stage, plate, floor)
    m.each(GLASSES, function(glass, name)
      local wide = overturned(small(plate, glass[1])):scale { 4, 0.1, 4 }
      local picture = stage:view({ wide, large(floor, material.lambertian(0.5)) }, { samples = 16 })
      t.near(m.mean(picture).r, 0.04 + 0.96 * 0.5 * (1 - inner[name]) / (1 - 0.5 * inner[name]), 0.06)
    end)
  end)
end)

t.test("a catcher shows its shadows under glass, as if the glass were sunk in it", function()
  staging.each_pair(SLABS, union(SHEETS, PLANE), 1, function(stage, block, floor)
    local shapes = { overturned(small(block, GLASS)), large(floor, material.shadow_catcher()) }
    shapes[3] = disk({ 0, 3, 0 }, vec3.up, 3, m.black)
    local standing = m.mean(stage:view(shapes, { samples = 8 }))
    shapes[1] = shapes[1]:translate { 0, -0.02, 0 }
    shows(stage:view(shapes, { samples = 8 }), standing, 0.08)
  end)
end)

t.test("the face that two solids of one glass share neither bends nor reflects", function()
  staging.each_pair(SOLIDS, SOLIDS, 2, function(stage, upper, lower)
    -- Air between them would reflect all of this light.
    local drop = 0.1 * math.abs(stage.scale.y)
    local lamp = sphere(stage:point(vec3.zero) - stage:direction { 0, 1, math.sqrt(3) } * drop, 0.2 * drop)
    local shapes = { overturned(small(upper, GLASS)), large(lower, GLASS) }
    shows(stage:view(shapes, { degrees = 60, height = 0.1, background = 0, lamps = lamp:with(material.light(1)) }), 1)
  end)
end)

t.test("two plates that share a face pass as much light as one", function()
  staging.each_pair(SLABS, SLABS, 1, function(stage, upper, lower)
    m.each(GLASSES, function(glass)
      local shapes = { overturned(small(upper, glass[1])):scale { 4, 0.1, 4 },
        small(lower, glass[1]):scale { 5, 0.1, 5 }, plane(vec3.down, vec3.up, material.light(1)) }
      local picture = stage:view(shapes, { degrees = 65, background = 0, samples = 16 })
      t.near(m.mean(picture).r, o.transmittance({ { 1.5, 1 } }, math.cos(math.rad(65)), glass[2]), 0.05)
    end)
  end)
end)

t.test("a clear decal or a pane on glass leaves the glass as it is", function()
  local smoky = material.principled { color = 0.6, transmission = 1, roughness = 0, ior = 1 }
  staging.each_pair(SHEETS, SLABS, 1, function(stage, sheet, block)
    shows(stage:view({ small(sheet, cutout(0, 0)), large(block, smoky) }, {}), 0.6)
    shows(stage:view({ small(sheet, PANE), large(block, smoky) }, {}), 0.3)
  end)
end)

-- The same sheet, facing down.
local TWINS = {
  mirrored = function(shape) return shape:scale { 1, -1, 1 } end,
  turned = function(shape) return shape:rotate(vec3.backward, 180) end,
}

local function each_twin(kinds, body)
  staging.each_pair(kinds, TWINS, 2, function(stage, sheet, twin)
    body(stage, function(top, bottom) return { small(sheet, top), twin(small(sheet, bottom)) } end, sheet[2])
  end)
end

-- What a white card at `height` shows of the lights in y = 0, and the share of its view that an outline there fills.
local function lit_card(stage, shapes, height)
  shapes[#shapes + 1] = disk({ 0.1, height, 0.2 }, vec3.up, 0.02, m.white)
  local at, seen_from = vec3(0.1, height, 0.2), height > 0 and 180 or 0
  local fields = { at = at, degrees = seen_from, height = 0.1, background = 0, max_depth = 2, samples = 16 }
  return m.mean(stage:view(shapes, fields)), function(outline, size)
    local corners = {}
    for i, corner in ipairs(outline) do corners[i] = stage:point(corner * (size or 1)) end
    return o.form_factor(stage:point(at), stage:direction(vec3.up), corners)
  end
end

t.test("each side of a doubled face shows the one that faces it", function()
  each_twin(union(SHEETS, PLANE), function(stage, doubled)
    shows(sunlit(stage, doubled(RED_PAINT, BLUE_PAINT), { 0.2, 0, 0.1 }, 40), RED)
    shows(sunlit(stage, doubled(RED_PAINT, BLUE_PAINT), { 0.2, 0, 0.1 }, 140), BLUE)
  end)
end)

t.test("a doubled light shines on each side as the face on that side does", function()
  local red, blue = material.light(RED), material.light(BLUE)
  each_twin(SHEETS, function(stage, doubled, outline)
    for _, case in ipairs { { red, red, 1, RED }, { red, blue, -1, BLUE }, { red, m.black, 1, RED },
      { red, m.black, -1, 0 } } do
      local seen, share = lit_card(stage, doubled(case[1], case[2]), case[3])
      t.near(seen / share(outline), case[4], 0.06)
    end
  end)
end)

t.test("a doubled cut-out or pane dims the view and the sun once", function()
  each_twin(union(SHEETS, PLANE), function(stage, doubled)
    for _, look in ipairs { cutout(0, 0.5), PANE } do
      local shapes = doubled(look, look)
      shows(stage:view(shapes, { degrees = 150, samples = 16 }), 0.5, 0.07)
      shapes[3] = disk(vec3.down, vec3.up, 0.1, m.white)
      local sun = light.sun(stage:direction(vec3.up), math.pi, 0)
      shows(stage:view(shapes, { at = vec3.down, height = 0.5, lamps = sun, background = 0, max_depth = 2 }), 0.5)
    end
  end)
end)

t.test("a solid of glass whose faces are all doubled is still that solid", function()
  local both = f.cube()
  table.move(f.rewound(f.cube(), 1).faces, 1, 6, 7, both.faces)
  m.each({ one_mesh = { f.mesh(both) }, two = { f.mesh(f.cube()), f.mesh(f.rewound(f.cube(), 1)) } }, function(parts)
    m.each(GLASSES, function(glass)
      staging.each(4, function(stage)
        local shapes = {}
        for i, part in ipairs(parts) do shapes[i] = part:with(glass[1]):scale { 4, 0.1, 4 } end
        shapes[#shapes + 1] = plane(vec3.down, vec3.up, material.light(1))
        local picture = stage:view(shapes, { degrees = 65, background = 0, samples = 16 })
        t.near(m.mean(picture).r, o.transmittance({ { 1.5, 1 } }, math.cos(math.rad(65)), glass[2]), 0.05)
      end)
    end)
  end)
end)

t.test("a light that is flush with a wall gives all its light", function()
  staging.each_pair(PATCHES, WALLS, 1, function(stage, panel, wall)
    local seen, share = lit_card(stage, { small(panel, material.light(1)), large(wall, m.black) }, 1)
    t.near(seen.r / share(panel[2]), 1, 0.15)
  end)
end)

t.test("a light gives nothing where a decal or a smaller light covers it", function()
  staging.each_pair(SHEETS, SHEETS, 1, function(stage, panel, cover)
    for _, case in ipairs { { cutout(0, function() return 1 end), 0 }, { material.light(BLUE), BLUE } } do
      local look, shade = table.unpack(case)
      local seen, share = lit_card(stage, { small(panel, material.light(RED)), small(cover, look):scale(0.45) }, 1)
      local whole, covered = share(panel[2]), share(cover[2], 0.45)
      t.near(seen / whole, RED:lerp(vec3(shade), covered / whole), 0.07)
    end
  end)
end)

t.finish()
