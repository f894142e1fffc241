-- The first hit test, by hand: a pixel is red if its ray passes within a radius of the centre.
-- This is only to show the idea. From the next step on, render() does the tracing, in C.
local center, radius = vec3(0, 0, -1), 0.5
local picture = image(400, 225)

local function ray_color(r)
  local closest = r:at((center - r.origin):dot(r.direction))
  if (closest - center):length() < radius then return color(1, 0, 0) end
  return color(1, 1, 1):lerp(color(0.5, 0.7, 1), (r.direction.y + 1) / 2)
end

for y = 1, picture.height do
  for x = 1, picture.width do
    local toward = vec3(x - 0.5 - picture.width / 2, picture.height / 2 - y + 0.5, -picture.height / 2)
    picture:set(x, y, ray_color(ray(vec3.zero, toward)))
  end
end

picture:save("03_red_sphere.png", { gamma = 1 })
