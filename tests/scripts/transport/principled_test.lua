-- The principled material in whole pictures, against closed forms.
local t, m, f = require "harness", require "measure", require "figures"
local pi, principled = math.pi, material.principled

local function floor(fields) return quad({ -100, 0, -100 }, { 0, 0, 200 }, { 200, 0, 0 }, principled(fields)) end
local function sun(direction) return light.sun { direction = direction, color = 1, angle = 0 } end
local function from_above(world, fields) return m.radiance(world, { 0, 1, 0 }, vec3.down, fields) end

local WHITES = {
  plastic = {},
  metal = { metallic = 1 },
  glass = { transmission = 1 },
  mixed = { metallic = 0.3, transmission = 0.5, coat = 1 },
}

t.test("a white ball vanishes in a furnace, with its own normals or a coarse mesh's smooth ones", function()
  local figure = f.ball(6)
  local coarse = mesh { vertices = figure.vertices, faces = figure.faces, smooth = true }
  local view = camera { lookfrom = { 0, 1, 5 }, lookat = { 0, 0, 0 }, ortho = 1.6 }
  m.each(WHITES, function(fields)
    for _, roughness in ipairs { 0, 0.5, 1 } do
      fields.color, fields.roughness = 1, roughness
      for _, ball in ipairs { sphere({ 0, 0, 0 }, 1), coarse } do
        local samples = fields.transmission and 512 + 2560 * roughness or 64 -- the long paths in rough glass are noisy
        if fields.coat then samples = 3 * samples end -- and more so where each bounce chooses among layers
        local picture = m.render { world = ball:with(principled(fields)), camera = view, background = 1,
          max_depth = 200, samples = samples }
        t.near(m.reading(picture).mean, 1, 0.02)
      end
    end
  end)
end)

t.test("under a sun, head on, plastic shows its diffuse base and the peak of its gloss", function()
  local peak = 0.04 / (4 * pi * 0.3 ^ 4)
  t.near(from_above { floor { color = 0, roughness = 0.3 }, sun(vec3.up) }.mean / peak, 1, 0.002)
  t.near(from_above { floor { color = 0.5, roughness = 0 }, sun(vec3(1, 1, 0)) }.mean * pi, 0.96 * 0.5 ^ 1.5, 1e-3)
  local varnish = floor { color = 0, ior = 1, coat = 1, coat_roughness = 0.3 }
  t.near(from_above { varnish, sun(vec3.up) }.mean / peak, 1, 0.002)
end)

t.test("the roughest white metal is brighter by what one bounce loses, which is ln 2", function()
  local reading = from_above { floor { color = 1, metallic = 1, roughness = 1 }, sun(vec3.up) }
  t.near(reading.mean * 4 * pi * (1 - math.log(2)), 1, 0.005)
end)

t.test("a sun shines through rough glass, tinted by the root of its colour", function()
  local reading = from_above { floor { color = 0.25, transmission = 1, roughness = 0.2 }, sun(vec3.down) }
  t.near(reading.mean / (0.5 * 0.96 * (1.5 / 0.5) ^ 2 / (pi * 0.2 ^ 4)), 1, 0.005)
end)

-- The means over the ball's disc are those of 400,000 photons that took the random walk of Heitz et al., 2016.
t.test("a ball of the roughest glass sends a sun's light each way as a walk among the microfacets does", function()
  local ball = sphere(vec3.zero, 1, principled { color = 1, transmission = 1, roughness = 1 })
  for degrees, expected in pairs { [20] = 0.059, [100] = 0.060, [140] = 0.112 } do
    local world = { ball, sun(vec3(math.sin(math.rad(degrees)), math.cos(math.rad(degrees)), 0)) }
    local picture = m.render { world = world, camera = m.beam({ 0, 2, 0 }, vec3.down, 2), samples = 2048 }
    local ratio = m.reading(picture, 4 / pi).mean / expected
    assert(math.abs(ratio - 1) < 0.1, ("%g of it at %d degrees"):format(ratio, degrees))
  end
end)

t.test("a sharp surface reflects Fresnel's share, and no point light", function()
  m.agrees(from_above(floor { color = 0, roughness = 0, ior = 2 }, { background = 1 }), 1 / 9)
  t.near(from_above(floor { color = 0.6, roughness = 0, metallic = 1 }, { background = 1 }).mean, 0.6, 1e-4)
  t.equal(from_above { floor { roughness = 0, metallic = 1 }, sun(vec3.up) }.mean, 0)
end)

t.test("lights on both sides of a surface give what a sky of their radiance does", function()
  local walls = { quad({ -999, 2, -999 }, { 0, 0, 1998 }, { 1998, 0, 0 }), disk({ 0, -0.5, 0 }, vec3.up, 999) }
  local lamps = group(walls):with(material.light(1))
  m.each(WHITES, function(fields)
    fields.color, fields.roughness = 1, 0.5
    local reading = m.radiance({ floor(fields), lamps }, { -1, 1, 0 }, { 1, -1, 0 }, { samples = 1024 })
    t.near(reading.mean, 1, 0.02)
  end)
end)

t.test("a function serves for each field as its value does", function()
  local fields = { color = 0.75, metallic = 0.25, roughness = 0.5, ior = 2, transmission = 0.5, coat = 0.5,
    coat_roughness = 0.25, emit = 0.125 }
  local function picture()
    return m.render { world = sphere({ 0, 0, 0 }, 1, principled(fields)), background = sky.gradient(), samples = 16 }
  end
  local plain = picture()
  for name, value in pairs(fields) do
    fields[name] = function(p) return p.x < 5 and value or 0 end
    t.near(t.difference(picture(), plain), 0, 1e-3)
    fields[name] = value
  end
end)

t.test("a ball that glows and reflects a share of 1/2 has twice its own light inside", function()
  local ball = principled { color = 0.5, ior = 1, emit = 1 }
  m.each({ sphere = sphere({ 0, 0, 0 }, 1), box = box(vec3(-1), vec3(1)), mesh = f.mesh(f.ball(5)) }, function(shape)
    t.near(m.radiance(shape:with(ball), { 0, 0, 0 }, { 1, 2, 3 }, { max_depth = 50 }).mean, 2, 0.02)
  end)
end)

t.test("a small glowing ball is aimed at, whether plain, textured or instanced", function()
  local balls = group { sphere({ 0, 2, 0 }, 0.02), f.mesh(f.ball(5)):translate { 0, -5, 0 } }
  m.each({ plain = 3, textured = texture.checker(0.01, 3, 3) }, function(emit)
    local glowing = principled { color = 0.2, emit = emit }
    m.agrees(m.irradiance(sphere({ 0, 2, 0 }, 0.02, glowing)), 3 * pi * 0.01 ^ 2)
    m.agrees(m.irradiance { balls:with(glowing), balls:translate { 0, -9, 0 }:with(glowing) }, 3 * pi * 0.01 ^ 2)
  end)
end)

t.test("the one lit pixel of a large mesh is found", function()
  local side, vertices, uvs, faces = 100, {}, {}, {}
  for row = 0, side do
    for column = 0, side do
      local at = #vertices + 1
      vertices[at], uvs[at] = vec3(column / side - 0.5, 2, row / side - 0.5), { column / side, row / side }
      if row < side and column < side then faces[#faces + 1] = { at, at + 1, at + side + 2, at + side + 1 } end
    end
  end
  local map = image(51, 51)
  map:set(26, 26, 1000)
  local glowing = principled { emit = texture.image(map) }
  local panel = mesh { vertices = vertices, faces = faces, uvs = uvs, material = glowing }
  m.agrees(m.irradiance(panel, { samples = 32 }), 1000 / 51 ^ 2 / 2 ^ 2)
end)

t.test("a field out of range is named", function()
  t.raises("'roughness' must be from 0 to 1", principled, { roughness = 2 })
  t.raises("'ior' must be from 1 to 4", principled, { ior = 0.5 })
  t.raises("'emit' must be from 0", principled, { emit = -1 })
  t.raises("'normal' must be a texture or a function", principled, { normal = 1 })
end)

t.test("a bright closed room loses no light to a limit, unless max_depth is given", function()
  local room = sphere(vec3.zero, 1, material.principled { color = 0.98, ior = 1, emit = 1 })
  m.agrees(m.radiance(room, vec3.zero, vec3.up, { samples = 64 }), 1 / 0.02)
  for _, depth in ipairs { 3, 50, 100 } do
    m.agrees(m.radiance(room, vec3.zero, vec3.up, { samples = 16, max_depth = depth }), (1 - 0.98 ^ depth) / 0.02)
  end
end)

t.test("paths end in a closed room that absorbs nothing", function()
  for _, look in ipairs { m.white, material.metal(1) } do
    t.equal(m.radiance(box(vec3(-1), vec3(1), look), vec3.zero, { 1, 2, 3 }, { background = 1, samples = 1 }).mean, 0)
  end
end)

t.finish()
