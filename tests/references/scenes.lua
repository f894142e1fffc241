-- The scenes of make.py as a user of rtlua writes them, with whole solids that touch and overlap.
local f = require "figures"

local function clear(ior, absorb)
  return material.principled { color = 1, transmission = 1, roughness = 0, ior = ior, absorb = absorb }
end

local function level(center, reach, look)
  return quad(vec3(center) - vec3(reach, 0, reach), { 0, 0, 2 * reach }, { 2 * reach, 0, 0 }, look)
end

local function prism(radius, bottom, top, sides, look)
  return f.mesh(f.lathe({ { 0, bottom }, { radius, bottom }, { radius, top }, { 0, top } }, sides)):with(look)
end

local function scene(shapes, lookfrom, lookat, vfov)
  return {
    world = { shapes, level({ -500, 0, 0 }, 500, material.lambertian { 0.8, 0.3, 0.2 }),
      level({ 500, 0, 0 }, 500, material.lambertian(0.7)) },
    camera = camera { lookfrom, lookat, vfov = vfov }, background = sky.gradient(0.2, { 1, 1.2, 1.5 }),
  }
end

local tumbler = f.mesh(f.lathe({ { 0, 0 }, { 1, 0 }, { 1, 2 }, { 0.85, 2 }, { 0.85, 0.3 }, { 0, 0.3 } }, 8))

return {
  tumbler = scene({
    tumbler:with(clear(1.5, { 0.8, 0.95, 0.85 })), prism(0.85, 0.3, 1.4, 8, clear(1.33, { 0.9, 0.5, 0.2 })),
    prism(0.5, 0.8, 1.6, 8, clear(1.31)), sphere({ 0.2, 0.55, 0.4 }, 0.2, clear(1)),
  }, { 1, 4, 6 }, { 0, 1, 0 }, 20),
  blocks = scene({
    prism(1.2, 0, 0.8, 4, clear(1.5)), prism(0.9, 0.8, 1.6, 4, clear(1.9, { 0.5, 0.8, 0.9 })),
    sphere({ 0, 1.2, 0 }, 0.3, clear(1)),
  }, { 2, 4, 6 }, { 0, 0.7, 0 }, 18),
  under_water = scene({
    level({ 0, 2, 0 }, 500, clear(1.33, { 0.75, 0.9, 0.95 })), sphere({ -0.7, 0.6, 0 }, 0.5, clear(1.5)),
    sphere({ 0.6, 1.3, 0.5 }, 0.4, clear(1)),
  }, { 0, 0.8, 2 }, { 0, 1.5, 0 }, 90),
  fog = scene({
    volume { sphere({ 0, 1.1, 0 }, 1), density = 25, albedo = { 1, 0.995, 0.95 }, anisotropy = 0.5 },
  }, { 1, 3, 6 }, { 0, 1, 0 }, 20),
}
