-- Fog whose density is a colour. Each channel must be what grey fog of that density gives.
local t, m, f = require "harness", require "measure", require "figures"
local exp, AHEAD, START = math.exp, vec3(0, 0, -1), vec3(0, 0, 20)
local ball, cube = sphere(vec3.zero, 1), box(vec3(-1), vec3(1))

-- The instruments read red, so each channel takes its turn there.
local TURNS = { color(0, 0.3, 0.9), color(0.3, 0.9, 0), color(0.9, 0, 0.3) }

local function lumpy(density) return function(p) return density * 1.5 * (1 - p.z * p.z) end end

-- Each is 2 deep along z, with a mean density of `d`.
local function fogs(d, albedo)
  local function fog(boundary, density) return volume { boundary, density, albedo, max_density = 99 } end
  return {
    even = fog(cube, d), mesh = fog(f.mesh(f.cube()), d), varying = fog(cube, lumpy(d)),
    overlapping = { fog(cube, 0.25 * d), fog(cube, lumpy(0.5 * d)), fog(cube, lumpy(0.25 * d)) },
  }
end

t.test("each channel of a path and of a shadow ray is dimmed by its own depth", function()
  for _, d in ipairs(TURNS) do
    m.each(fogs(d, 0), function(fog)
      local clear = exp(-2 * d.r)
      m.agrees(m.radiance(fog, START, AHEAD, { background = 1 }), clear)
      local catcher = plane(vec3.zero, vec3(0, 0, 1), material.shadow_catcher())
      m.agrees(m.radiance({ group { fog }:translate(3 * AHEAD), catcher }, START, AHEAD, { background = 1 }), clear)
      local above = group { fog }:rotate(vec3.right, 90):translate(vec3(0, 3, 0))
      m.agrees(m.irradiance { above, light.sun(vec3.up, 1, 0) }, clear)
    end)
  end
end)

t.test("a texture gives its colour, and max_density clamps each channel", function()
  local fog = volume { cube, texture.checker(9, color(0.5, 0, 3), color(0.5, 0, 3)), 0, max_density = 1 }
  local picture = m.render { world = fog, camera = m.beam(START, AHEAD), background = 1 }
  t.near(m.mean(picture), vec3(exp(-1), 1, exp(-2)), 0.02)
  t.raises("'density'", volume, cube, color(1, -1, 1))
end)

t.test("white fog under a white sky cannot be seen, and no sample is a firefly", function()
  m.each(fogs(color(12, 3, 0.2), 1), function(fog)
    m.agrees(m.radiance(fog, START, AHEAD, { background = 1 }), 1)
    local picture = m.render { world = fog, camera = m.beam(START, AHEAD), background = 1, samples = 1, width = 64 }
    for i = 0, 511 do t.near(picture:get(i % 64 + 1, i // 64 + 1):dot(vec3(1)), 3, 1e-3) end
  end)
end)

t.test("light that is scattered once follows each channel's density", function()
  for _, d in ipairs(TURNS) do
    m.each(fogs(d / 4 + color(0.01), 1), function(fog)
      local depth = 2 * (d.r / 4 + 0.01)
      m.agrees(m.radiance({ fog, light.sun(-AHEAD, 4 * math.pi, 0) }, START, AHEAD, { max_depth = 2, samples = 1024 }),
        (1 - exp(-2 * depth)) / 2)
    end)
  end
end)

t.test("volumes of unlike colours and albedos mix as their grey channels do", function()
  local function seen(a, b)
    local world = { volume(cube, a, 0.9, 0.5), volume { ball, lumpy(b), 0.4, max_density = 9 },
      light.point(vec3(0.3, 2, 2), 5) }
    return m.radiance(world, START, AHEAD, { samples = 1024 })
  end
  local colored, grey = seen(color(1, 0.1, 3), color(2, 4, 0)), seen(1, 2)
  m.agrees({ mean = colored.mean, error = colored.error + grey.error }, grey.mean)
end)

t.test("photons light each channel by its own density", function()
  local mirror = quad({ -3, 3, -3 }, { 6, 0, 0 }, { 0, 0, 6 }, material.metal(1, 0))
  local lamp = light.spot { position = vec3(0, 2, 0), lookat = vec3(0, 3, 0), color = 50, angle = 60 }
  local function seen(density)
    return m.mean(m.render { world = { mirror, lamp, volume(cube, density, 0.5) }, width = 24, height = 24,
      samples = 64, camera = camera { lookfrom = START, lookat = vec3.zero, ortho = 2 } })
  end
  local colored = seen(color(0.2, 1, 4))
  for channel, density in pairs { r = 0.2, g = 1, b = 4 } do t.near(colored[channel] / seen(density).r, 1, 0.06) end
end)

t.finish()
