-- The first image, a pixel at a time and without a ray: red grows to the right, green downward.
local picture = image(256, 256)

for y = 1, picture.height do
  for x = 1, picture.width do
    picture:set(x, y, color((x - 1) / 255, (y - 1) / 255, 0))
  end
end

-- The book has no gamma correction yet, so its early steps write their numbers as they are.
picture:save("01_gradient.png", { gamma = 1 })
