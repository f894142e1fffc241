-- plot(panels): an SVG of noise against time, both on a scale of logarithms.
-- A panel has a title, and a list of heats in which each renderer has a trace_s and a noise.
local COLORS = { rtlua = "#d1332e", embree = "#2a6fbb", ospray = "#2c8c55", cycles = "#b07800",
  mitsuba = "#7a4fb0" }
local WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 420, 280, 62, 62, 30, 44

-- The function from a value to its place on an axis, and the round values that lie on that.
local function axis(panel, key, from, to, steps)
  local low, high = math.huge, 0
  for _, heat in ipairs(panel) do
    for _, result in pairs(heat) do low, high = math.min(low, result[key] / 1.2), math.max(high, result[key] * 1.2) end
  end
  local ticks = {}
  for power = -4, 3 do
    for _, step in ipairs(steps) do
      if step * 10 ^ power >= low and step * 10 ^ power <= high then ticks[#ticks + 1] = step * 10 ^ power end
    end
  end
  return function(value) return from + (to - from) * math.log(value / low) / math.log(high / low) end, ticks
end

local function draw_panel(add, panel)
  local x_of, times = axis(panel, "trace_s", LEFT, WIDTH - RIGHT, { 1 })
  local y_of, noises = axis(panel, "noise", HEIGHT - BOTTOM, TOP, { 1, 2, 5 })
  add('<text x="%d" y="20" font-weight="bold" font-size="14">%s</text>', LEFT, panel.title)
  for _, time in ipairs(times) do
    add('<path d="M%.1f %dV%d" stroke="#ddd"/>', x_of(time), TOP, HEIGHT - BOTTOM)
    add('<text x="%.1f" y="%d" text-anchor="middle">%g s</text>', x_of(time), HEIGHT - BOTTOM + 16, time)
  end
  for _, noise in ipairs(noises) do
    add('<path d="M%d %.1fH%d" stroke="#ddd"/>', LEFT, y_of(noise), WIDTH - RIGHT)
    add('<text x="%d" y="%.1f" text-anchor="end">%g</text>', LEFT - 6, y_of(noise) + 4, noise)
  end
  add('<text transform="translate(16 %d) rotate(-90)" text-anchor="middle">noise</text>', HEIGHT // 2)
  for renderer in pairs(panel[1]) do
    local points = {}
    for i, heat in ipairs(panel) do
      local x, y = x_of(heat[renderer].trace_s), y_of(heat[renderer].noise)
      points[i] = ("%.1f,%.1f"):format(x, y)
      add('<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>', x, y, COLORS[renderer])
      if i == #panel then
        add('<text x="%.1f" y="%.1f" fill="%s">%s</text>', x + 6, y + 4, COLORS[renderer], renderer)
      end
    end
    add('<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>', table.concat(points, " "), COLORS[renderer])
  end
end

return function(panels)
  local lines = {}
  local function add(format, ...) lines[#lines + 1] = format:format(...) end
  local width, height = 2 * WIDTH, (#panels + 1) // 2 * HEIGHT
  add('<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">',
    width, height)
  add('<rect width="%d" height="%d" fill="white"/>', width, height)
  for i, panel in ipairs(panels) do
    add('<g transform="translate(%d %d)">', (i - 1) % 2 * WIDTH, (i - 1) // 2 * HEIGHT)
    draw_panel(add, panel)
    add("</g>")
  end
  return table.concat(lines, "\n") .. "\n</svg>\n"
end
