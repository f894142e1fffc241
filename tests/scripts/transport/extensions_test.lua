-- The fields of the principled material that come from glTF's extensions, in whole pictures.
local t, m = require "harness", require "measure"
local pi, principled = math.pi, material.principled

local function floor(fields) return quad({ -100, 0, -100 }, { 0, 0, 200 }, { 200, 0, 0 }, principled(fields)) end
local function sun(direction) return light.sun { direction = direction, color = 1, angle = 0 } end
local function from_above(world, fields) return m.radiance(world, { 0, 1, 0 }, vec3.down, fields) end

t.test("translucency divides the diffuse light between the two sides", function()
  local leaf = floor { color = 0.5, ior = 1, translucency = 0.25 }
  t.near(from_above { leaf, sun(vec3(1, 1, 0)) }.mean * pi, 0.5 * 0.75 * 0.5 ^ 0.5, 1e-3)
  t.near(from_above { leaf, sun(vec3(1, -1, 0)) }.mean * pi, 0.5 * 0.25 * 0.5 ^ 0.5, 1e-3)
  m.agrees(from_above { leaf, disk({ 0, -1, 0 }, vec3.up, 1, material.light(1)) }, 0.5 * 0.25 / 2)
end)

t.finish()
