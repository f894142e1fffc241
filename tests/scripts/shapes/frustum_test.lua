-- cone{tip_radius=}.
local t, m, f = require "harness", require "measure", require "figures"

local function frustum(radius, tip_radius, paint)
  return cone { vec3.zero, { 0, 2, 0 }, radius, paint, tip_radius = tip_radius }
end

local RADII = { { 1, 0.5 }, { 0.5, 1 }, { 1, 1 }, { 0, 1 }, { 1, 0.999 }, { 1, 0.01 } }

t.test("its side is straight and its ends are flat, whichever is wider", function()
  m.each(RADII, function(radii)
    local base, tip = table.unpack(radii)
    for _, shape in ipairs { frustum(base, tip), f.instanced(frustum(base, tip)) } do
      local side = shape:hit(ray({ 5, 0.5, 0 }, vec3.left))
      t.near(side.point, { 0.75 * base + 0.25 * tip, 0.5, 0 }, 1e-5)
      t.near(side.normal, vec3(2, base - tip, 0):unit(), 1e-5)
      t.near({ side.u, side.v, 0 }, { 0.5, 0.25, 0 }, 1e-5)
      t.near(shape:hit(ray({ 0, 1, 5 }, vec3.forward)).u, 0.25, 1e-5)
      local top = shape:hit(ray({ 0.9 * tip, 5, 0 }, vec3.down))
      t.near(top.point, { 0.9 * tip, 2, 0 }, 1e-5)
      t.near(top.normal, vec3.up)
      t.equal(shape:hit(ray({ 5, 2.001, 0 }, vec3.left)), nil)
      t.equal(shape:hit(ray(vec3.up, vec3.up)).front_face, false)
    end
    local _, high = frustum(base, tip):rotate({ 0, 0, 1 }, 45):bounds()
    t.near(high.y, (2 + tip) * math.sqrt(0.5))
  end)
  t.raises("'tip_radius'", frustum, 1, -1)
end)

t.test("as a light, it gives what the sky behind it would", function()
  for _, radii in ipairs { { 1, 0.5 }, { 0.5, 1 } } do
    local lamp = frustum(radii[1], radii[2], material.light(1)):rotate({ 0, 0, 1 }, -20):translate { 0.5, 1.5, 0 }
    local covered = m.integral(function(share)
      return m.integral(function(angle)
        local across = math.sqrt(share)
        local direction = vec3(across * math.cos(angle), math.sqrt(1 - share), across * math.sin(angle))
        return lamp:hit(ray(vec3.zero, direction)) and 0.5 or 0
      end, 0, 2 * math.pi, 128)
    end, 0, 1, 256)
    m.agrees(m.irradiance(lamp), covered)
  end
end)

t.finish()
