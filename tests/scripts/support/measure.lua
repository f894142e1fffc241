-- Instruments for the tests that hold pictures to physics.
local m = { white = material.lambertian(1), black = material.lambertian(0) }

local function pixels_of(picture)
  local values = {}
  for y = 1, picture.height do
    for x = 1, picture.width do values[#values + 1] = picture:get(x, y).r end
  end
  return values
end

-- A small picture under a black sky, unless the fields say otherwise.
function m.render(fields)
  local all = { width = 8, height = 8, samples = 256, background = 0, output = false }
  for name, value in pairs(fields) do all[name] = value end
  return render(all)
end

-- The mean of a picture's red, and its standard error where all pixels see the same thing.
function m.reading(picture, gain)
  local values, sum, squares = pixels_of(picture), 0, 0
  for _, value in ipairs(values) do sum = sum + value end
  for _, value in ipairs(values) do squares = squares + (value - sum / #values) ^ 2 end
  gain = gain or 1
  return { mean = gain * sum / #values, error = gain * math.sqrt(squares / (#values - 1) / #values) }
end

function m.mean(picture)
  local sum = vec3.zero
  for y = 1, picture.height do
    for x = 1, picture.width do sum = sum + picture:get(x, y) end
  end
  return sum / (picture.width * picture.height)
end

-- A camera whose pixels all look along nearly the same ray.
function m.beam(from, direction, width)
  return camera { lookfrom = from, lookat = vec3(from) + vec3(direction), ortho = width or 1e-5 }
end

function m.radiance(world, from, direction, fields)
  fields = fields or {}
  fields.world, fields.camera = world, m.beam(from, direction)
  return m.reading(m.render(fields))
end

-- The direct light on a white card at the origin, which faces +y.
function m.irradiance(world, fields)
  fields = fields or {}
  fields.world = { quad({ -0.01, 0, -0.01 }, { 0, 0, 0.02 }, { 0.02, 0, 0 }, m.white), world }
  fields.camera, fields.max_depth = m.beam({ 0, 0.001, 0 }, vec3.down), fields.max_depth or 2
  return m.reading(m.render(fields), math.pi)
end

-- Five standard errors, and a thousandth for floats and quadrature. A noisy reading proves nothing, so it fails.
function m.agrees(reading, expected, label)
  local close = math.abs(reading.mean - expected) <= 5 * reading.error + 1e-3 * expected
  if close and reading.error <= 0.02 * expected then return end
  error(("%s: got %g +- %g, expected %g"):format(label or "reading", reading.mean, reading.error, expected), 2)
end

function m.integral(f, low, high, steps)
  local sum, step = 0, (high - low) / steps
  for i = 1, steps do sum = sum + f(low + (i - 0.5) * step) end
  return sum * step
end

-- The share of pixels in which two pictures differ by more than rounding.
function m.unlike(a, b)
  local count = 0
  for y = 1, a.height do
    for x = 1, a.width do
      local same = (a:get(x, y) - b:get(x, y)):length() < 2e-3
      if not same then count = count + 1 end
    end
  end
  return count / (a.width * a.height)
end

-- Runs every case before it fails, so that one fault does not hide the next.
function m.each(cases, body)
  local problems = {}
  for name, case in pairs(cases) do
    local ok, problem = pcall(body, case, name)
    if not ok then problems[#problems + 1] = name .. ": " .. tostring(problem) end
  end
  if #problems > 0 then error(table.concat(problems, "\n"), 0) end
end

return m
