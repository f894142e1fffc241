-- Five strips, from 10% to 90% reflectance. With gamma correction the steps look even.
local sheet = image(400, 225)

for strip = 0, 4 do
  local grey = material.lambertian(0.1 + 0.2 * strip)
  local picture = render {
    world = { sphere(vec3(0, 0, -1), 0.5, grey), sphere(vec3(0, -100.5, -1), 100, grey) },
    width = 400,
    output = false,
  }
  for y = 1, sheet.height do
    for x = 80 * strip + 1, 80 * strip + 80 do sheet:set(x, y, picture:get(x, y)) end
  end
end

sheet:save("08_gamma.png", { gamma = 2 })
