-- Three candles. Their flames are fog that glows, and light the wax from above. For a quick picture: -s 32 --denoise
local function ramp(from, to, x) return ease.smooth((x - from) / (to - from)) end

-- A drop that stands on the origin, 1 high: blue at its foot, dim around the wick, and hottest above that.
local YELLOW, ORANGE = color.kelvin(3400), color.kelvin(1500)
local function fire(p)
  local height = math.min(math.max(p.y, 1e-3), 0.999)
  local r = vec3(p.x - 0.05 * height ^ 2, 0, p.z):length() / (0.42 * height ^ 0.5 * (1 - height) ^ 0.7)
  local soot = ramp(1.1, 0.3, r) * ramp(0.16, 0.6, height + 0.1 * r) * ramp(1, 0.8, height)
  local foot = ramp(0.25, 0, math.abs(r - 0.85)) * ramp(0.3, 0.05, height)
  return ORANGE:lerp(YELLOW, soot) * 480 * soot ^ 4 + color(0.3, 1, 2.5) * foot
end

local function candle(place, radius, height, paint)
  local top = vec3(0, height, 0)
  local body = sdf.smooth_difference(sdf.cylinder(vec3.zero, top, radius),
    sdf.sphere(top + vec3(0.03, 1.3 * radius, 0.05), 1.55 * radius), 0.06)
  local wax = material.principled { paint, roughness = 0.35, subsurface = color(0.17, 0.14, 0.11) }
  local pool = top - vec3(0, 0.25 * radius, 0)
  return group {
    sdf(body, vec3(-radius, 0, -radius) - 0.01, top + vec3(radius, 0, radius) + 0.01, wax),
    tube({ pool - vec3(0, 0.02, 0), pool + vec3(0, 0.17, 0), pool + vec3(0.025, 0.27, 0) }, 0.014,
      material.lambertian(0.01)),
    volume { box(vec3(-0.2, 0, -0.2), vec3(0.2, 1, 0.2)), density = 0, emit = fire }
      :scale(0.8):translate(pool + vec3(0, 0.1, 0)),
  }:translate(place)
end

local function wood(p)
  local grain = noise.fbm(p * vec3(0.4, 1, 7), 5)
  return color("#6a4428"):lerp("#b88c5c", 0.5 + grain)
end

render {
  world = {
    plane(vec3.zero, vec3.up, material.principled { wood, roughness = 0.3 }),
    plane(vec3(0, 0, -4), vec3(0, 0, 1), material.lambertian("#9c968e")),
    candle(vec3(0, 0, -0.4), 0.55, 1.9, "#f6ecd8"),
    candle(vec3(-1.35, 0, 0.3), 0.5, 1.15, "#f6ecd8"),
    candle(vec3(1.15, 0, 0.7), 0.55, 0.7, "#e04030"),
  },
  camera = camera { lookfrom = vec3(0.6, 3.6, 9), lookat = vec3(-0.05, 1.15, 0), vfov = 22 },
  background = color(0.1, 0.11, 0.15),
  width = 900, height = 600, samples = 512, tonemap = "neutral",
}
