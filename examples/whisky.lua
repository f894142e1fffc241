-- Whisky on ice, in the sun. Where clear solids overlap, the smaller one fills the overlap.
local function clear(ior, absorb)
  return material.principled { color = 1, transmission = 1, roughness = 0, ior = ior, absorb = absorb }
end

local function ice(place, axis, degrees)
  return box(vec3(-0.3), vec3(0.3), clear(1.31)):rotate(axis, degrees):translate(place)
end

render {
  world = {
    plane(vec3.zero, vec3.up, material.lambertian("#b9b1a4")),
    cylinder(vec3.zero, vec3(0, 2, 0), 1, clear(1.5)), -- solid glass,
    cylinder(vec3(0, 0.3, 0), vec3(0, 1.1, 0), 0.92, clear(1.36, "#f8c878")), -- the whisky in it,
    cylinder(vec3(0, 1.1, 0), vec3(0, 2, 0), 0.92, clear(1)), -- and the air above that
    ice(vec3(-0.35, 0.95, 0.15), vec3(1, 2, 1), 40),
    ice(vec3(0.42, 0.95, -0.15), vec3(2, 1, -1), 25),
    light.sun { direction = vec3(-1, 0.75, -0.55), color = color(3.2, 3, 2.7) },
  },
  background = sky.gradient(color(0.3, 0.3, 0.3), color(0.12, 0.18, 0.3)),
  camera = camera { lookfrom = vec3(1, 5, 8), lookat = vec3(1.1, 0.7, 0.4), vfov = 23 },
  samples = 64,
  tonemap = "neutral",
}
