-- Worlds of n things, as { NAME, usual n, function(n) }. The things shrink as they multiply, so the picture stays
-- about as full, and should take about as long to trace.
local inputs = require "inputs"
local list, somewhere = inputs.list, inputs.somewhere

-- `make` gets a place and a size.
local function scattered(make)
  return function(n) return list(n, function(i) return make(somewhere(), 3 / n ^ 0.5, i) end) end
end

local function copies_of(triangles)
  return function(n)
    local ring = mesh(inputs.torus(triangles))
    return scattered(function(at, size) return ring:scale(size):align(vec3.random_unit()):translate(at) end)(n)
  end
end

local function balls_of(make_material)
  return scattered(function(at, size, i) return sphere(at, size, make_material(i)) end)
end

local function cube(size) return box(vec3(-size), vec3(size)) end
local function toward(size) return size * vec3.random_unit() end

local function cloud(most)
  local function density(p) return math.min(3, 3 * (2 - (p - vec3(0, 3, 0)):length() + 2 * noise.fbm(p, 3))) end
  return volume { sphere({ 0, 3, 0 }, 3), density = density, max_density = most }
end

return {
  { "spheres", 100000, scattered(function(at, size) return sphere(at, size) end) },
  { "boxes", 20000, scattered(function(at, size) return cube(size):align(toward(1)):translate(at) end) },
  { "quads", 20000, scattered(function(at, size) return quad(at, toward(2 * size), toward(2 * size)) end) },
  { "cones", 20000, scattered(function(at, size)
    return { cone(at, at + toward(size), size), disk(somewhere(), toward(1), size) }
  end) },
  { "cables", 200, scattered(function(at, size) return cylinder(at, somewhere(), size ^ 2 / 4) end) },
  { "planes", 10, function(n)
    return list(n, function() return plane({ 0, -9, 0 }, vec3.up + toward(0.2)) end)
  end },
  { "tube", 2000, function(n)
    return tube(list(n, function(i)
      return vec3(4 * math.cos(60 * i / n), 6 * i / n, 4 * math.sin(67 * i / n))
    end), 0.1)
  end },
  { "fur", 20000, scattered(function(at, size)
    local way = toward(size)
    return curve(list(8, function(i) return at + i * way + i * i * size / 16 * vec3.down end), size / 10)
  end) },
  { "streamline", 200000, function(n)
    return curve { function(i)
      return vec3(4 * math.cos(i / n ^ 0.5), 3 + 3 * math.sin(0.31 * i / n ^ 0.5), 4 * math.sin(1.13 * i / n ^ 0.5))
    end, 8 / n ^ 0.5, count = n }
  end },
  { "scribble", 2000, function(n) return curve { function() return somewhere() end, 4 / n, count = n } end },
  { "points", 1000000, function(n) return points { function() return somewhere() end, 3 / n ^ 0.5, count = n } end },
  { "deforming-mesh", 100000, function(n)
    local vertices, faces = inputs.torus(n)
    local moved = list(#vertices, function(i) return vertices[i] * vec3(1.01, 0.9, 1.01) end)
    return mesh { vertices, faces, smooth = true, moved = moved }:scale(5):translate { 0, 2, 0 }
  end },
  { "mesh", 100000, function(n)
    local vertices, faces = inputs.torus(n)
    return mesh { vertices, faces, smooth = true }:scale(5):translate { 0, 2, 0 }
  end },
  { "heightfield", 100000, function(n)
    return heightfield { function(x, z) return 2 + math.sin(x) * math.cos(z) end, -6, 6, steps = n ^ 0.5 // 1 }
  end },
  { "lathe", 500, function(n)
    return lathe(list(n, function(i) return { 3 + math.sin(20 * i / n), 6 * i / n } end))
  end },
  { "tori", 1000, function(n)
    return scattered(function(at, size) return torus(at, size, size / 4) end)(n)
  end },
  { "polygon", 1000, function(n)
    local corners = list(n, function(i)
      local angle = 2 * math.pi * i / n
      return vec3(math.cos(angle), math.sin(angle), 0) * (3 + math.sin(30 * angle)) + vec3(0, 4, 0)
    end)
    return mesh(corners, { list(n, function(i) return i end) })
  end },
  { "small-instances", 5000, copies_of(16) },
  { "large-instances", 20000, copies_of(20000) },
  { "nested-groups", 500, function(n)
    local world = {}
    for _ = 1, n do world = group(world, sphere(somewhere(), 3 / n ^ 0.5)) end
    return world
  end },
  { "csg-dents", 1000, function(n)
    local slab = box({ -5, 0, -5 }, { 5, 1, 5 })
    for _ = 1, n do slab = slab - sphere(somewhere() * vec3(1, 0, 1) + vec3.up, 3 / n ^ 0.5) end
    return slab
  end },
  { "csg-mesh", 100000, function(n)
    return mesh(inputs.torus(n)):scale(5):translate { 0, 2, 0 } - box({ 0, 0, 0 }, 9)
  end },
  { "csg-shapes", 1000, scattered(function(at, size) return box(at - size, at + size) - sphere(at, 1.3 * size) end) },
  { "moving", 5000, scattered(function(at, size) return box(at, at + size):move(toward(size)) end) },
  { "spinning", 2000, scattered(function(at, size) return cube(size):spin(toward(1), 40):translate(at) end) },
  { "materials", 10000, balls_of(function()
    return material.principled { color = vec3.random(), roughness = math.random(), coat = math.random() }
  end) },
  { "glass", 200, balls_of(function() return material.dielectric(1.3 + 0.4 * math.random()) end) },
  { "cutouts", 2000, balls_of(function() return material.principled { alpha = 0.5 } end) },
  { "functions", 200, balls_of(function(i)
    return material.lambertian(function(p) return 0.5 + 0.4 * math.sin(i * p.x) * noise.perlin(p) end)
  end) },
  { "images", 100, balls_of(function() return material.lambertian(texture.image(inputs.picture(1000))) end) },
  { "glowing", 2000, balls_of(function() return material.light(vec3.random()) end) },
  { "glowing-mesh", 20000, function(n) return mesh(inputs.torus(n)):with(material.light(3)):translate { 0, 3, 0 } end },
  { "lamps", 1000, scattered(function(at, size, i)
    return i % 2 == 0 and light.point(at, size ^ 2) or light.spot(at, somewhere(), size ^ 2, 40)
  end) },
  { "suns", 10, function(n) return list(n, function() return light.sun(vec3.up + toward(0.9), 1 / n) end) end },
  { "volumes", 100, scattered(function(at, size) return volume(sphere(at, size), 1 / size) end) },
  { "cloud-bound", 3, cloud },
  { "sdfs", 10, scattered(function(at, size)
    return sdf(sdf.sphere(at, size), at - 1.1 * size, at + 1.1 * size)
  end) },
  { "sdf-union", 10, function(n)
    local balls = list(n, function() return sdf.sphere(somewhere(), 2.5 / n ^ (1 / 3)) end)
    return sdf(sdf.smooth_union(balls, 0.2), { -7, -1, -7 }, { 7, 8, 7 })
  end },
}
