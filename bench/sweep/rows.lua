-- The rows of the sweep that are in Lua. `prepare` gets a size, and returns the work that is timed. At ten times the
-- size, a linear row should cost ten times as much, and a flat one the same.
local inputs, shell = require "inputs", require "shell"
local list, somewhere, picture = inputs.list, inputs.somewhere, inputs.picture
local rows = {}

local function adder(growth)
  return function(name, size, prepare)
    rows[#rows + 1] = { name = name, growth = growth, size = size, prepare = prepare,
      needs_command = name:find("^command%-") or name:find("^lua%-") }
  end
end
local linear, flat = adder("linear"), adder("flat")

local function repeated(count, work)
  return function()
    for i = 1, count do work(i) end
  end
end

-- For work that needs no preparing.
local function plainly(work)
  return function(n)
    return function() work(n) end
  end
end

local function frame_of(world, fields)
  fields.world = { world, plane(vec3.zero, vec3.up), light.sun({ 1, 2, 1 }, 2) }
  fields.camera = fields.camera or camera { lookfrom = { 0, 6, 16 }, lookat = { 0, 2, 0 }, vfov = 40 }
  fields.width, fields.samples, fields.output = fields.width or 160, fields.samples or 8, fields.output or false
  return fields
end

local function draw(world, fields) return render(frame_of(world, fields or {})) end
local function build(world) draw(world, { width = 8, samples = 1, caustics = false }) end
local function balls(n) return list(n, function() return sphere(somewhere(), 3 / n ^ 0.5) end) end

---- Worlds: the script with the build, and then the tracing alone

for _, crowd in ipairs(require "crowds") do
  local name, size, make = table.unpack(crowd)
  linear("build-" .. name, size, plainly(function(n) build(make(n)) end))
  flat("trace-" .. name, size, function(n)
    local world = group(make(n))
    build(world)
    return function() draw(world) end
  end)
end

---- Settings of a render

local SETTINGS = {
  pixels = {},
  passes = { passes = { "depth", "normal", "albedo", "id" } },
  transparent = { transparent = true },
  adaptive = { noise = 0.05, samples = 32 },
  panorama = { camera = camera { lookfrom = { 0, 2, 0 }, lookat = { 0, 2, -1 }, panorama = true } },
  denoised = os.getenv("RTLUA_OIDN") and { denoise = true },
}
for _, name in ipairs { "pixels", "passes", "transparent", "adaptive", "panorama", "denoised" } do
  if SETTINGS[name] then
    linear("render-" .. name, 20000, plainly(function(n)
      SETTINGS[name].width = math.floor(math.sqrt(n * 16 / 9))
      draw(balls(100), SETTINGS[name])
    end))
  end
end
linear("render-samples", 16, plainly(function(n) draw(balls(100), { samples = n }) end))
linear("render-caustics", 16, plainly(function(n)
  draw(group(balls(20)):with(material.dielectric(1.5)), { samples = n })
end))
flat("render-depth", 50, plainly(function(n) draw(balls(100), { max_depth = n }) end))

-- The second should take at most twice as long as the first.
local block, drill = box({ -3, 0, -3 }, { 3, 4, 3 }), cylinder({ 0, 2, -4 }, { 0, 2, 4 }, 1.5)
linear("box-plain", 64, plainly(function(n) draw(block, { samples = n }) end))
linear("box-drilled", 64, plainly(function(n) draw(block - drill, { samples = n }) end))

-- The share of 16 steps that a point takes to escape. The kernel runs it for each path, and Lua for as many points.
local function mandelbrot(p)
  local cx, cy = p.x, p.y
  local x, y = cx, cy
  for step = 1, 16 do
    x, y = x * x - y * y + cx, 2 * x * y + cy
    if x * x + y * y > 4 then return step / 16 end
  end
  return 0
end

local function glowing(emit)
  return plainly(function(n)
    render { world = quad({ -2, -1.25, 0 }, { 3, 0, 0 }, { 0, 2.5, 0 }, material.light(emit)), output = false,
      camera = camera { lookfrom = { -0.5, 0, 1 }, lookat = { -0.5, 0, 0 }, ortho = 2.5 },
      width = 500, height = 400, samples = n // 200000 }
  end)
end
linear("function-none", 4000000, glowing(0.5))
linear("function-compiled", 4000000, glowing(mandelbrot))
linear("function-interpreted", 400000, function(n)
  local p = {}
  return repeated(n, function(i)
    p.x, p.y = i % 500 * 3 / 500 - 2, 2.5 * i / n - 1.25
    mandelbrot(p)
  end)
end)
linear("function-length", 100, plainly(function(n)
  build(sphere(vec3.up, 1, material.lambertian(function(p)
    local sum = 0
    for i = 1, n do sum = sum + (p.x > i / n and math.sin(i * p.y) or p.z / i) end
    return sum
  end)))
end))

---- Questions about shapes

local function bounds_of_turned(make)
  return function(n)
    local shape = make(n)
    return repeated(500, function(i) shape:rotate({ 1, 2, 3 }, i):bounds() end)
  end
end
linear("bounds-mesh", 100000, bounds_of_turned(function(n) return mesh(inputs.torus(n)) end))
linear("bounds-group", 2000, bounds_of_turned(function(n) return group(balls(n)) end))
linear("subdivide-mesh", 20000, function(n)
  local ring = mesh(inputs.torus(n))
  return function() ring:subdivide(1) end
end)
linear("displace-mesh", 100000, function(n)
  local ring = mesh(inputs.torus(n))
  return function() ring:displace(function(p) return 0.1 * p.x end) end
end)
linear("scatter-mesh", 50000, function(n)
  local ring = mesh(inputs.torus(n))
  return function() ring:scatter(n) end
end)
linear("scatter-sdf", 10000, plainly(function(n) sdf(sdf.torus(1, 0.3), -1.4, 1.4):scatter(n) end))
flat("hit-group", 10000, function(n)
  local world = group(balls(n))
  world:hit(ray(vec3.zero, vec3.up))
  return repeated(50000, function() world:hit(ray(somewhere(), vec3.random_unit())) end)
end)
flat("hit-turned", 20000, function(n)
  local ring = mesh(inputs.torus(n))
  ring:hit(ray(vec3.zero, vec3.up))
  return repeated(2000, function(i) ring:rotate(vec3.up, i):hit(ray(vec3.zero, vec3.right)) end)
end)

---- Text and outlines

local function page(letters)
  return ("Sphinx of black quartz, judge my vow! How quickly daft JUMPING ZEBRAS vex: 1234567890\n"):rep(letters // 70)
end
linear("text-page", 2000, plainly(function(n) build(text(page(n))) end))
linear("text-page-bevelled", 2000, plainly(function(n) build(text { page(n), bevel = 0.01 }) end))
linear("text-labels", 100, function(n) return repeated(n, function(i) text("Atom " .. i % 100) end) end)
linear("outline-gear", 1000, plainly(function(n)
  outline.polygon(list(n, function(i)
    return vec3(i % 4 < 2 and n or n + 8, 0, 0):rotate(vec3.backward, 360 * i / n)
  end)):extrude(4, { bevel = 1 })
end))
linear("outline-svg", 100, function(n)
  local circles = list(n, function(i)
    return ('<circle cx="%d" cy="%d" r="0.7" fill="#%d00"/>'):format(i % 10, i // 10, i % 7)
  end)
  assert(io.open("a.svg", "w")):write("<svg>", table.concat(circles), "</svg>"):close()
  return function() outline.svg("a.svg"):extrude(1) end
end)

---- Images

linear("image-get-set", 100000, function(n)
  local canvas = image(1000, n // 1000)
  return repeated(n, function(i)
    local x, y = i % 1000 + 1, (i - 1) // 1000 + 1
    canvas:set(x, y, canvas:get(x, y) + 0.5)
  end)
end)
linear("image-paste", 1000, function(n)
  local sheet, tile = image(2000, 2000), picture(10000)
  return repeated(n, function() sheet:paste(tile, math.random(1900), math.random(1900)) end)
end)

for _, case in ipairs { { "bloom", effect.bloom() }, { "blur", effect.blur(3) }, { "blur-wide", effect.blur(100) },
  { "vignette", effect.vignette() }, { "grain", effect.grain() }, { "function", function(c, u) return c * u end } } do
  linear("effect-" .. case[1], 207360, function(n)
    local frame = picture(n)
    return function() frame:apply(case[2]) end
  end)
end
linear("image-resize", 207360, function(n)
  local frame = picture(n)
  return function() frame:resize(100) end
end)

for _, file in ipairs { { "png" }, { "jpg" }, { "ppm" }, { "pfm" }, { "hdr" }, { "exr" },
  { "png", "16", { bits = 16 } }, { "jpg", "agx", { tonemap = "agx" } } } do
  local path, name = "a." .. file[1], table.concat(file, "-", 1, math.min(#file, 2))
  linear("save-" .. name, 207360, function(n)
    local frame = picture(n)
    return function() frame:save(path, file[3]) end
  end)
  linear("load-" .. name, 207360, function(n)
    picture(n):save(path, file[3])
    return function() image.load(path) end
  end)
end

linear("texture-size", 400000, function(n)
  picture(n):save("a.png")
  return function() build(sphere(vec3.up, 1, material.lambertian(texture.image("a.png")))) end
end)
flat("texture-named-again", 10, function(n)
  picture(1000000):save("a.jpg")
  return function() build(list(n, function()
    return sphere(somewhere(), 1, material.lambertian(texture.image("a.jpg")))
  end)) end
end)
linear("sky-size", 400000, function(n)
  picture(n):save("a.hdr")
  return function() draw({}, { background = sky.image("a.hdr"), width = 8 }) end
end)
flat("sky-turned", 400000, function(n)
  local loaded = sky.image(picture(n))
  draw({}, { background = loaded, width = 8 })
  return repeated(100, function(i) draw({}, { background = sky.image(loaded, i), width = 8 }) end)
end)
linear("sky-daylight", 3, function(n)
  return repeated(n, function(i) draw({}, { background = sky.daylight { elevation = i }, width = 8 }) end)
end)

---- Models

local function model_file(format, triangles, parts)
  local vertices, faces = inputs.torus(triangles)
  local path = inputs.model_files[format](vertices, faces, parts)
  return function() build(model(path)) end
end
for _, format in ipairs { "obj", "ply", "stl", "gltf" } do
  linear("model-" .. format, 100000, function(n) return model_file(format, n, 1) end)
end
linear("model-obj-parts", 10000, function(n) return model_file("obj", 2 * n, n) end)
linear("model-gltf-parts", 2000, function(n) return model_file("gltf", 2 * n, n) end)
flat("model-named-again", 10, function(n)
  local path = inputs.model_files.ply(inputs.torus(200000))
  return function() build(list(n, function() return model(path):translate(somewhere()) end)) end
end)

---- Animations

local function frames(n, output, make_world)
  return repeated(n, function(i) draw(make_world(i), { width = 64, samples = 1, output = output }) end)
end
linear("frames-new-worlds", 50, function(n) return frames(n, "####.png", function() return balls(1000) end) end)
linear("frames-video", 50, function(n) return frames(n, "a.mp4", function() return balls(3) end) end)
for _, case in ipairs { { "same-group", function(n) return group(balls(n)) end, function(world) return world end },
  { "turned-mesh", function(n) return mesh(inputs.torus(n)) end,
    function(world, i) return world:rotate(vec3.up, i) end } } do
  flat("frames-" .. case[1], 50000, function(n)
    local world = case[2](n)
    build(case[3](world, 0))
    return frames(50, false, function(i) return case[3](world, i) end)
  end)
end
linear("frames-same-list", 20000, function(n)
  local world = balls(n)
  build(world)
  return frames(20, false, function() return world end)
end)
linear("frames-turntable", 4, plainly(function(n)
  turntable { mesh(inputs.torus(5000)), frames = n, width = 64, samples = 4, output = "####.png" }
end))
linear("keyframes", 2000, function(n)
  return function()
    local curve = keyframes(list(n, function(i) return { i / n, somewhere() } end))
    for _ = 1, n do curve(math.random()) end
  end
end)
linear("json", 10000, function(n)
  local records = list(n, function(i) return { id = i, name = "part " .. i, at = somewhere() } end)
  return function() json.save("a.json", records) end
end)

---- What only the command has

-- The work is a whole run of so many small frames, after a first one if `is_second`.
local function command(options, is_second)
  return function(n)
    local script = ("for i = 1, %d do render { sphere({ 0, 0, -i }, 1), width = 16, samples = 1, output = %q } end")
      :format(n, "#####.png")
    local function run() shell.output_of(os.getenv("RTLUA"), "-q", "-e", script, table.unpack(options)) end
    if is_second then run() end
    return run
  end
end
linear("command-frames", 200, command { "--stats", "stats.json" })
linear("command-frames-again", 200, command({}, true))
linear("command-resume", 200, command({ "--resume" }, true))
linear("command-shard", 2000, command { "--shard", "1/100" })

local function names(n)
  local set = {}
  for _ = 1, n do set["part " .. math.random(1 << 40)] = true end
  return set
end
local function pairs_until(last)
  return function(n)
    local set = names(n)
    return repeated(20, function()
      local count = 0
      for _ in pairs(set) do
        count = count + 1
        if count == last then break end
      end
    end)
  end
end
linear("lua-pairs", 5000, pairs_until())
linear("lua-pairs-left-early", 5000, pairs_until(3))
linear("lua-sort", 50000, function(n)
  local numbers = list(n, function() return math.random() end)
  return function() table.sort(numbers, function(a, b) return a > b end) end
end)
linear("vectors", 200000, function(n)
  return repeated(n, function() return (somewhere():cross(vec3.up) + 1):unit() * noise.perlin(somewhere()) end)
end)

return rows
