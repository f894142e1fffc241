-- What rays tell of a shape's volume and whether it is closed.
local solids = {}

-- Calls `visit` with each hit along a line.
local function crossings(shape, from, direction, step, visit)
  for _ = 1, 50 do
    local hit = shape:hit(ray(from, direction))
    if not hit then return end
    visit(hit)
    from = hit.point + direction * step
  end
end

-- Negative if it is inside out. It is an error if a line goes in and does not come out.
function solids.volume(shape, lines)
  local low, high = shape:bounds()
  local size, sum = high - low, 0
  lines = lines or 4000
  for i = 0.5, lines do
    local depth, from = 0, low + size * vec3(i / lines, i * 0.6180339887 % 1, 2)
    crossings(shape, from, vec3.forward, 1e-5 * size.z, function(hit)
      local sign = hit.front_face and 1 or -1
      depth, sum = depth + sign, sum + sign * hit.point.z
    end)
    assert(depth == 0, "a line through " .. tostring(from) .. " found a hole")
  end
  return sum * size.x * size.y / lines
end

function solids.holds(shape, volume, tolerance)
  local found = solids.volume(shape)
  if math.abs(found / volume - 1) <= (tolerance or 0.005) then return end
  error(("it holds %g, expected %g"):format(found, volume), 2)
end

return solids
