-- Renders each ball in Cycles, above, and in rtlua, below: rtlua compare.lua PYTHON BALLS_PY SAMPLES OUTPUT
local python, script, samples, output = table.unpack(arg)
local SIDE, COLUMNS = 128, 10

-- `studs` names the field that gets a normal map.
local BALLS = {
  { name = "plain", color = { 0.5, 0.05, 0.03 }, roughness = 0.3 },
  { name = "specular", color = { 0.5, 0.05, 0.03 }, roughness = 0.3, specular = 0.25 },
  { name = "specular_color", color = { 0.02, 0.02, 0.02 }, roughness = 0.3, specular_color = { 0.2, 1, 3 } },
  { name = "translucency", color = { 0.4, 0.7, 0.15 }, ior = 1, translucency = 0.6 },
  { name = "sheen 0.3", color = { 0.1, 0.01, 0.03 }, ior = 1, sheen = { 1, 0.5, 0.6 }, sheen_roughness = 0.3 },
  { name = "sheen 0.7", color = { 0.1, 0.01, 0.03 }, ior = 1, sheen = { 1, 0.5, 0.6 }, sheen_roughness = 0.7 },
  { name = "coat over map", color = { 0.1, 0.2, 0.7 }, metallic = 1, roughness = 0.4, coat = 1, studs = "normal" },
  { name = "coat_normal", color = { 0.02, 0.05, 0.2 }, roughness = 0.8, coat = 1, studs = "coat_normal" },
  { name = "anisotropy", color = { 0.9, 0.9, 0.9 }, metallic = 1, roughness = 0.25, anisotropy = 0.6 },
  { name = "at 45 degrees", color = { 0.9, 0.6, 0.3 }, metallic = 1, roughness = 0.25, anisotropy = 0.6,
    anisotropy_angle = 45 },
  { name = "film on black", color = { 0, 0, 0 }, roughness = 0.15, iridescence = 1, iridescence_ior = 2 },
  { name = "film on metal", color = { 0.5, 0.5, 0.5 }, metallic = 1, roughness = 0.25, iridescence = 1,
    iridescence_thickness = 300, iridescence_ior = 2 },
  { name = "bubble", color = { 1, 1, 1 }, roughness = 0, ior = 1.01, transmission = 1, iridescence = 1 },
  { name = "glass 0.4", color = { 1, 1, 1 }, roughness = 0.4, transmission = 1 },
  { name = "glass 0.7", color = { 1, 1, 1 }, roughness = 0.7, transmission = 1 },
  { name = "glass 1", color = { 1, 1, 1 }, roughness = 1, transmission = 1 },
  { name = "wax", color = { 0.9, 0.75, 0.4 }, roughness = 0.3, subsurface = { 0.1, 0.1, 0.1 } },
  { name = "skin", color = { 0.8, 0.5, 0.4 }, roughness = 0.4, subsurface = { 0.12, 0.04, 0.02 } },
  { name = "jade", color = { 0.1, 0.45, 0.2 }, roughness = 0.15, subsurface = { 0.2, 0.5, 0.3 } },
  { name = "dispersion", color = { 1, 1, 1 }, roughness = 0, ior = 2.42, transmission = 1, dispersion = 0.36 },
}
local LIGHT = { sky = 0.15, suns = { { -1, 1, 1.5 }, { 2, 0.5, -2 } }, color = 2.5, angle = 20 }

local function to_json(value)
  if type(value) ~= "table" then return type(value) == "string" and ('"%s"'):format(value) or tostring(value) end
  local items = {}
  for key, item in pairs(value) do items[#items + 1] = (value[1] and "" or to_json(key) .. ":") .. to_json(item) end
  return (value[1] and "[%s]" or "{%s}"):format(table.concat(items, ","))
end

local studs = image(256, 128)
for y = 1, studs.height do
  for x = 1, studs.width do
    local u, v = (x - 0.5) / 8 % 2 - 1, 1 - (y - 0.5) / 8 % 2
    studs:set(x, y, 0.5 + 0.5 * (u * u + v * v < 0.7 and vec3(u, v, 2) or vec3(0, 0, 1)):unit())
  end
end
studs:save("studs.exr")

local job = assert(io.open("job.json", "w"))
job:write(to_json { balls = BALLS, light = LIGHT, side = SIDE, samples = tonumber(samples) })
job:close()
assert(os.execute(("'%s' '%s' >log 2>&1 || { tail log >&2; exit 1; }"):format(python, script)))

local function picture_of(ball)
  local fields = {}
  for name, value in pairs(ball) do fields[name] = value end
  fields.name, fields.studs = nil, nil
  if ball.studs then fields[ball.studs] = texture.image(studs) end
  local world = { sphere(vec3.zero, 1, material.principled(fields)) }
  for _, direction in ipairs(LIGHT.suns) do
    world[#world + 1] = light.sun { direction = direction, color = LIGHT.color, angle = LIGHT.angle }
  end
  return render { world = world, camera = camera { lookfrom = vec3(0, 0, 5), lookat = vec3.zero, ortho = 2.1 },
    background = LIGHT.sky, width = SIDE, height = SIDE, samples = tonumber(samples), output = false }
end

local function shown(light)
  local r, g, b = light:max(0):min(1):unpack()
  return color(r ^ (1 / 2.2), g ^ (1 / 2.2), b ^ (1 / 2.2))
end

local sheet = image(COLUMNS * SIDE, 2 * SIDE * math.ceil(#BALLS / COLUMNS))
print(("%-16s %14s %18s"):format("", "light / Cycles'", "gap, of white"))
for i, ball in ipairs(BALLS) do
  local cycles, own = image.load(i .. ".exr"), picture_of(ball)
  local left, top = (i - 1) % COLUMNS * SIDE + 1, (i - 1) // COLUMNS * 2 * SIDE + 1
  sheet:paste(cycles, left, top)
  sheet:paste(own, left, top + SIDE)
  local theirs, ours, gap, count = 0, 0, 0, 0
  for y = 1, SIDE do
    for x = 1, SIDE do
      if (x - SIDE / 2 - 0.5) ^ 2 + (y - SIDE / 2 - 0.5) ^ 2 < (SIDE / 2.1) ^ 2 then
        local a, b, mean = cycles:get(x, y), own:get(x, y), vec3(1 / 3)
        theirs, ours, count = theirs + a:dot(mean), ours + b:dot(mean), count + 1
        gap = gap + (shown(a) - shown(b)):abs():dot(mean)
      end
    end
  end
  print(("%-16s %14.2f %18.3f"):format(ball.name, ours / theirs, gap / count))
end
sheet:save(output)
