-- Light that comes through thin, sharp glass, which both shadow rays and paths go straight through.
local t, m, f = require "harness", require "measure", require "figures"

local function glass(fields)
  local all = { color = 1, transmission = 1, roughness = 0, thin = true }
  for name, value in pairs(fields or {}) do all[name] = value end
  return material.principled(all)
end

local function pane(y, look) return quad({ -500, y, -500 }, { 1000, 0, 0 }, { 0, 0, 1000 }, look) end

local function passed_by_fresnel(cosine)
  local far = math.sqrt(1 - (1 - cosine ^ 2) / 1.5 ^ 2)
  return 1 - (((cosine - 1.5 * far) / (cosine + 1.5 * far)) ^ 2 + ((far - 1.5 * cosine) / (far + 1.5 * cosine)) ^ 2) / 2
end

t.test("lamps shine through a pane, less what it reflects", function()
  local slant = vec3(math.sqrt(3) / 2, 0.5, 0)
  m.each({
    sun = light.sun { slant, color = 2 }, beam = light.sun { slant, color = 2, angle = 0 },
    point = light.point { slant * 5, color = 50 }, spot = light.spot { slant * 5, color = 50 },
  }, function(lamp)
    local many = {}
    for i = 1, 20 do many[i] = pane(-i, m.black) end
    for _, window in ipairs { pane(1, glass()), f.instanced { pane(1, glass()), many } } do
      m.agrees(m.irradiance({ lamp, window }, { samples = 16 }), passed_by_fresnel(0.5))
    end
  end)
end)

-- With an index of 1 it reflects nothing, so each pane only halves the light.
t.test("a light that both kinds of ray can find counts once", function()
  local half = glass { ior = 1, color = 0.5 }
  local function ball(look) return sphere({ 0, 5, 0 }, 4, look) end
  local function glow(p) return 2 + 0 * p.x end
  local of_ball = math.pi * 2 * (4 / 5) ^ 2
  m.each({
    sphere = { ball(material.light(2)), of_ball }, textured = { ball(material.light(glow)), of_ball },
    plane = { plane({ 0, 5, 0 }, vec3.up, material.light(2)), 2 * math.pi },
    sun = { light.sun { vec3.up, color = 2, angle = 90 }, 2 },
    two = { { ball(material.light(2)), light.point { { 0, 0.9, 0 }, color = 0.81 } }, of_ball + 1 },
    sky = { {}, 2 * math.pi * (1 - 0.8 ^ 2), function(direction) return direction.y > 0.8 and 2 or 0 end },
  }, function(case)
    local world = { case[1], pane(0.3, half), pane(0.7, half) }
    m.agrees(m.irradiance(world, { max_depth = 4, background = case[3] }), case[2] / 4)
  end)
end)

t.test("a pane tints the light by its maps, and only its clear glass lets any through", function()
  local function lit(look, more)
    local world = { light.sun { vec3.up, color = math.pi, angle = 0 }, pane(0, m.white), pane(1, look), more }
    return m.render { world = world, camera = m.beam({ 0, 0.5, 0 }, vec3.down), max_depth = 2, samples = 1 }:get(1, 1)
  end
  local tint, function_of = vec3(0.9, 0.5, 0.1), function(value) return function() return value end end
  t.near(lit(glass { color = function_of(tint) }), tint * 0.96, 1e-3)
  t.near(lit(glass { color = tint, alpha = 0.25 }), 0.75 + 0.25 * tint * 0.96, 1e-3)
  t.near(lit(glass { transmission = function_of(0.5) }), vec3(0.48), 1e-3)
  t.near(lit(glass { roughness = function_of(0.5) }), vec3.zero)
  t.near(lit(glass { thin = false }), vec3.zero)
  t.near(lit(glass(), pane(2, m.black)), vec3.zero)
end)

t.finish()
