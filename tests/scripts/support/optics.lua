-- Closed forms of geometrical optics and radiometry, for expected values.
local o = {}

-- Snell's law: the cosine beyond a boundary from index `from` to index `to`, or nil if all light is reflected.
function o.refracted(cosine, from, to)
  local square = 1 - (from / to) ^ 2 * (1 - cosine ^ 2)
  return square > 0 and math.sqrt(square) or nil
end

-- Fresnel's reflectance of unpolarized light.
function o.fresnel(cosine, from, to)
  local beyond = o.refracted(cosine, from, to)
  if not beyond then return 1 end
  local s = (from * cosine - to * beyond) / (from * cosine + to * beyond)
  local p = (to * cosine - from * beyond) / (to * cosine + from * beyond)
  return (s * s + p * p) / 2
end

-- Schlick's, as in the book: by the cosine on the side that the ray comes from.
function o.schlick(cosine, from, to)
  if not o.refracted(cosine, from, to) then return 1 end
  local head_on = ((from - to) / (from + to)) ^ 2
  return head_on + (1 - head_on) * (1 - cosine) ^ 5
end

-- The share of diffuse light that a boundary reflects.
function o.diffuse_reflectance(reflectance, from, to)
  local sum, steps = 0, 4000
  for i = 1, steps do sum = sum + reflectance(math.sqrt((i - 0.5) / steps), from, to) end
  return sum / steps
end

-- The share of light that gets through flat layers in air, with all their reflections. From the top down, each is
-- {index, thickness, what is left after a unit of distance}. They are added one by one, after Stokes (1862).
function o.transmittance(layers, cosine, reflectance)
  reflectance = reflectance or o.fresnel
  local passed, returned, index = 1, 0, 1 -- `returned` is what the layers so far reflect of light from below.
  for i = 1, #layers + 1 do
    local layer = layers[i] or { 1, 0 }
    local beyond = o.refracted(cosine, index, layer[1])
    if not beyond then return 0 end
    local down, up = reflectance(cosine, index, layer[1]), reflectance(beyond, layer[1], index)
    local echoes, left = 1 / (1 - returned * down), (layer[3] or 1) ^ (layer[2] / beyond)
    passed = passed * (1 - down) * echoes * left
    returned = (up + (1 - up) * returned * (1 - down) * echoes) * left ^ 2
    cosine, index = beyond, layer[1]
  end
  return passed
end

-- Lambert's formula: the share of a point's diffuse view that a polygon fills.
function o.form_factor(point, normal, corners)
  local sum = 0
  for i, corner in ipairs(corners) do
    local a, b = (corner - point):unit(), (corners[i % #corners + 1] - point):unit()
    sum = sum + math.acos(a:dot(b)) * a:cross(b):unit():dot(normal)
  end
  return math.abs(sum) / (2 * math.pi)
end

return o
