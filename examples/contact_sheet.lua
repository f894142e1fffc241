-- One sheet that compares materials. Each row sweeps a parameter, from its least on the left.
local COLUMNS, TILE, GAP = 6, 200, 6

local sweeps = {
  function(t) return material.metal(color(0.95, 0.7, 0.35), t * t) end, -- fuzz, from 0 to 1
  function(t) return material.dielectric(1.05 + 1.35 * t) end, -- ior, from nearly air to diamond
  function(t) return material.lambertian(color.hsv(215, t, 0.9)) end, -- saturation, from 0 to 1
}

-- Something for the ball to reflect and to refract.
local studio = { sphere(vec3(0, -1000, 0), 1000, material.lambertian(0.55)) }
for i = 1, 18 do
  studio[#studio + 1] = sphere(vec3(2, 0.3, 0), 0.3, material.lambertian(color.hsv(20 * i, 0.8, 0.9)))
    :rotate(vec3.up, 20 * i)
end

local sheet = image(COLUMNS * (TILE + GAP) + GAP, #sweeps * (TILE + GAP) + GAP)
for row, sweep in ipairs(sweeps) do
  for column = 1, COLUMNS do
    local tile = render {
      world = { studio, sphere(vec3(0, 1, 0), 1, sweep((column - 1) / (COLUMNS - 1))) },
      camera = camera { lookfrom = vec3(0, 3.4, 6), lookat = vec3(0, 0.85, 0), vfov = 25 },
      width = TILE,
      height = TILE,
      output = false, -- a step of the script: no file, and no frame
    }
    sheet:paste(tile, 1 + GAP + (column - 1) * (TILE + GAP), 1 + GAP + (row - 1) * (TILE + GAP))
  end
end
sheet:save("contact_sheet.png")
