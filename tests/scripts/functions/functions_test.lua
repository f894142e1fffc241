-- Lua functions as textures and skies: what they show, and what is refused.
local t, m = require "harness", require "measure"

-- The compiled function, in doubles.
local function compiled(f) return texture.checker(1, f, f) end

-- What the kernel makes of a paint at a point of the plane z = 0.5.
local function traced(paint, x, y)
  local world = quad({ -50, -50, 0.5 }, { 100, 0, 0 }, { 0, 100, 0 }, material.light(paint))
  local view = m.beam({ x, y, 2 }, vec3.forward)
  return m.render { world = world, camera = view, width = 1, height = 1, samples = 1, antialias = false }:get(1, 1)
end

local POINTS = { { 0.3, 0.7 }, { -1.4, 2.2 }, { 3.6, -0.45 }, { -7.25, -3.1 }, { 0.05, -0.2 } }

local function shows_what_lua_gives(f)
  for _, at in ipairs(POINTS) do
    local p = vec3(at[1], at[2], 0.5)
    local expected = color(f(p, vec3.backward, (p.x + 50) / 100, (p.y + 50) / 100))
    t.near(traced(f, p.x, p.y), expected, 2e-3)
  end
end

t.test("the tracer shows what the function gives in a script", function()
  local palette, heights = { "#ff0000", { 0, 1, 0 }, vec3(0, 0, 1), 0.5 }, { 0.1, 0.2, 0.4, 0.8, 1.6 }
  local bands = { { top = 0, paint = "#0000ff" }, { top = 1, paint = color(0, 1, 0) }, { top = math.huge, paint = 1 } }
  local ramp = keyframes { { 0, "#102040" }, { 0.5, "#f0e0a0" }, { 1, "#a02010" } }
  local picture = image(2, 2)
  picture:set(1, 2, { 1, 0.5, 0.25 })
  local photo, tiles = texture.image(picture), texture.checker(0.8, texture.noise(3), "#336699")
  local function factorial(n) return n < 2 and 1 or n * factorial(n - 1) end
  m.each({
    checker = function(p) return (math.floor(p.x) + math.floor(p.y)) % 2 == 0 and "#e8e0d0" or 0.1 end,
    color_map = function(p) return color.map("turbo", p.x / 3) + color.map { "magma", t = p.y } end,
    powers = function(p) return (p % { 1, 0.7, 2 }) ^ 1.5 + 0.5 ^ p:abs() + p ^ 2 end,
    turned = function(p) return p:rotate({ 1, 2, 3 }, 40):rotate { axis = p, degrees = p.x * 9 }:abs() end,
    inputs = function(_, n, u, v) return { u, v, n.z } end,
    palette = function(p) return color(palette[math.floor(p.x) % #palette + 1]) * heights[p.y // 1 % 5 + 1] end,
    fallback = function(p) return heights[math.floor(p.x)] or 3 end,
    bands = function(p)
      for _, band in ipairs(bands) do
        if p.y < band.top then return band.paint end
      end
    end,
    mandelbrot = function(p)
      local x, y, turns = 0, 0, 0
      while turns < 12 and x * x + y * y < 4 do x, y, turns = x * x - y * y + p.x, 2 * x * y + p.y, turns + 1 end
      return color.hsv(turns * 25, 0.8, 1)
    end,
    neighbours = function(p)
      local nearest, cell = 9, math.floor(p.x)
      for i = cell - 1, cell + 1 do nearest = math.min(nearest, math.abs(i + noise.hash { i, 0, 0 } - p.x)) end
      return nearest
    end,
    closures = function(p)
      local sum = factorial(4)
      local function add(x) sum = sum + x end
      for _, value in pairs { a = p.x, b = p.y, 3 } do
        if value > 0 then add(value) end
      end
      return sum / 30
    end,
    hash = function(p) return (math.floor(p.x) * 73856093 + math.floor(p.y) * 19349663) % 1000 / 1000 end,
    congruence = function(p) return ((math.floor(p.x) * 73 + math.ceil(p.y)) * 1103515245 + 12345 & 0xFFFF) / 65536 end,
    bits = function(p)
      local x, y = math.floor(p.x * 37), math.floor(p.y * 37)
      return vec3((x ~ y) & 255, (x | y) % 100, (~x & y & 0x6C) + (x & 4.0))
    end,
    sprite = function(p)
      local row, column = ({ 0x3C, 0x42, 0xA5, 0x99 })[math.floor(p.y) % 4 + 1], math.floor(p.x) % 8
      return vec3(row >> column & 1, row & 1 << column, row << column - 4)
    end,
    digits = function(p) return math.log(2 ^ (p.x // 1 + 12), 2) // 1 + math.log(10 ^ (p.y // 1 % 5), 10) // 1 end,
    stops = function(_, _, u)
      for i, band in ipairs(bands) do
        if u < band.top then return color(bands[i - 1].paint):lerp(band.paint, u) end
      end
    end,
    lists = function(p)
      local list = { 0.1 }
      local function some(x) if x > 0 then return x, 2 end return x end
      if p.x > 0 then table.insert(list, 0.2) end
      list[#list + 1] = select("#", some(p.y))
      return list[2] + #list
    end,
    curves = function(p, _, u) return ramp(u * 3 - 1) * ease.in_out_bounce(p.y) end,
    noises = function(p) return vec3(noise.perlin(p), noise.fbm(p, 5), noise.voronoi(p)) + 1 end,
    cells = function(p) return vec3(noise.cracks(p), noise.patches(p), noise.hash(p)) end,
    textures = function(p, n, u, v) return tiles(p, n, u, v):lerp(photo(u * 7, v * 5), 0.5) end,
  }, shows_what_lua_gives)
end)

t.test("a texture called in a script gives what the tracer shows", function()
  local picture = image(3, 2)
  picture:set(2, 1, { 1, 0.5, 0.25 })
  for _, paint in ipairs { texture.noise(4), texture.checker(0.83, 0.2, "#ff8000"), texture.image(picture) } do
    for _, at in ipairs(POINTS) do
      local u, v = (at[1] + 50) / 100, (at[2] + 50) / 100
      t.near(paint(vec3(at[1], at[2], 0.5), vec3.backward, u, v), traced(paint, at[1], at[2]), 2e-3)
    end
  end
end)

t.test("classes with metatables work", function()
  local Complex = {}
  Complex.__index = Complex
  local function complex(re, im) return setmetatable({ re = re, im = im }, Complex) end
  function Complex.__mul(a, b) return complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re) end
  function Complex:size() return math.sqrt(self.re ^ 2 + self.im ^ 2) end
  t.near(compiled(function(p) return (complex(p.x, p.y) * complex(0, 2)):size() end)(vec3(3, 4, 0)), 10)
end)

t.test("upvalues are read when the function is handed over", function()
  local level = 0.25
  local function paint() return level end
  local before = compiled(paint)
  level = 0.75
  t.near(before(vec3.zero), 0.25)
  t.near(compiled(paint)(vec3.zero), 0.75)
end)

t.test("past its ends, a palette gives its nearest entry", function()
  for _, palette in ipairs { { 0.1, 0.2 }, { 0.1, 0.3, 0.5, 0.7, 0.2 }, { { 0.1, 0.1, 0.1 }, "#ffffff", 0.2 } } do
    local function paint(p) return palette[math.floor(p.x) + 1] end
    t.near(traced(paint, -20, 0), 0.1)
    t.near(traced(paint, 20, 0), 0.2)
  end
end)

t.test("a pattern moves with its shape", function()
  local glow = material.light(function(p, n) return { p.x, p.y, n.z } end)
  local ball = sphere({ 2, 1, 0 }, 1, glow):scale(3):rotate(vec3.up, 90):translate { 0, 0, 6 }
  local picture = m.render { world = ball, camera = m.beam({ 10, 3, 0 }, vec3.left), samples = 1 }
  t.near(picture:get(1, 1), { 2, 1, 1 }, 1e-3)
end)

t.test("a function of the direction is a sky, and lights the scene", function()
  local function dome(direction) return math.max(direction.y, 0) ^ 2 end
  t.near(m.radiance({}, vec3.zero, { 3, 4, 0 }, { background = dome }).mean, 0.64, 1e-4)
  m.agrees(m.irradiance({}, { background = dome }), math.pi / 2) -- the integral of the cosine cubed
end)

t.test("NaN in some places is black there, and spoils nothing else", function()
  local function root(p) return math.sqrt(p.x) end
  t.near(traced(root, -4, 0), 0)
  t.near(traced(root, 4, 0), 2, 1e-3)
end)

t.test("noise lies in its range, and fills much of it", function()
  local ranges = { perlin = { -1, 1 }, fbm = { -1, 1 }, voronoi = { 0, 1.5 }, cracks = { 0, 1.5 }, hash = { 0, 1 } }
  m.each(ranges, function(range, name)
    local low, high = math.huge, -math.huge
    for _ = 1, 3000 do
      local value = noise[name](vec3.random(-30, 30))
      low, high = math.min(low, value), math.max(high, value)
    end
    assert(low >= range[1] and high <= range[2] and high - low > (range[2] - range[1]) / 4, low .. " to " .. high)
  end)
end)

-- Each body goes on line 3 of a script, inside a function of p.
local function refused(body, message, line)
  t.write("bad.lua", "local count, list = 0, { 1, 2 }\nlocal function paint(p)\n" .. body .. "\nend\n"
    .. "render { world = sphere({ 0, 0, -2 }, 1, material.lambertian(paint)), width = 8 }")
  t.contains(t.fails("bad.lua", message).err, ("bad.lua:%d: material.lambertian: 'albedo': "):format(line))
  t.equal(t.files(), "bad.lua")
end

t.test("what cannot be compiled is an error at its line, which says what to write", function()
  m.each({
    ["return math.random()"] = "write noise.hash(p)",
    ["if p.x > 900 then print(p) end return 1"] = "'print' cannot run inside the tracer: do input and output before",
    ["io.write('x') return 1"] = "'write' cannot run inside the tracer",
    ["count = count + 1 return 1"] = "'count' is outside the function",
    ["total = p.x return total"] = "write 'local total'",
    ["list[1] = p.x return 1"] = "make a local one inside",
    ["local x = p.x while x < 4 do x = x * 1.1 end return x"] = "give it a bound",
    ["for _ = 1, p.x do end return 1"] = "the length of this loop varies",
    ["return paint(p + 1)"] = "these calls have no end in sight",
    ["for _ = 1, 1e8 do p = p * p + 1 end return p"] = "the limit is 50000 operations",
    ["if p.x > 0 then return colr(1) end return 1"] = "there is no 'colr'",
    ["return p.w"] = "unknown field 'w'",
    ["return list[p.x]"] = "put math.floor around it",
    ["return p.x ~ 5"] = "'~' needs whole numbers",
    ["return math.floor(p.x) * 73856093 ~ math.floor(p.y)"] = "too large for '~'",
    ["return math.floor(p.x) * 1103515245 % 2147483647"] = "too large for the tracer's floats",
    ["return noise.perlin(p.x, p.y, p.z)"] = "'perlin' needs a vec3, not a number",
    ["return sphere(p, 1)"] = "call it before the function",
    ["error('not yet')"] = "not yet",
  }, function(message, body) refused(body, message, 3) end)
end)

-- With the collector stopped, its count is of all that a compile has made.
t.test("a loop without end is refused as that, within a bounded amount of memory", function()
  local long = {}
  for i = 1, 4000 do long[i] = i end
  local endless, too_long = "this loop has no end in sight", "the limit is 50000 operations"
  m.each({
    ["repeat until false"] = endless,
    ["local x = p.x ::again:: x = x * 3 if x > 1 then return 1 end goto again"] = endless,
    ["local list = {} while true do list[#list + 1] = p.x end"] = endless,
    ["local text = '' while true do text = text .. 'x' end"] = endless,
    ["local text = 'x' while true do text = text:rep(2) end"] = too_long,
    ["while true do for _ in pairs(long) do break end end"] = endless,
    ["while true do p = p + noise.fbm(p, 8) end"] = endless,
    ["while true do local i = 0 while i < 3 do i, p = i + 1, p * p end end"] = endless,
    ["for _ = 1, math.huge do p = p * p end"] = endless,
    ["for _ = 1, 1e8 do local i = 0 while i < 3 do i, p = i + 1, p * p end end"] = too_long,
    ["local function f(x) if x > 1 then return f(x / 2) end return f(x * 3) end return f(p.x)"] = "calls have no end",
  }, function(message, body)
    local f = assert(load("local long = ... return function(p) " .. body .. " end"))(long)
    collectgarbage()
    collectgarbage("stop")
    local _, problem = pcall(material.light, f)
    local megabytes = collectgarbage("count") / 1024
    collectgarbage("restart")
    t.contains(problem, message)
    assert(megabytes < 200, megabytes)
  end)
end)

t.test("a long list can be built at its end", function()
  t.near(compiled(function(p)
    local list = {}
    for i = 1, 10000 do list[#list + 1] = i end
    return p.x * #list
  end)(vec3(2)), 20000)
end)

t.test("a function that gives no colour is an error", function()
  m.each({
    [""] = "must return a color or a number, not nothing",
    ["if p.x > 0 then return 1 end"] = "it returns nothing",
    ["return 'red'"] = 'not the string "red"',
    ["return p.x > 0"] = "must return a color or a number, not true",
    ["return p.x, p.y, 0"] = "write color(r, g, b)",
    ["if p.x > 900 then return red end return 1"] = "there is no 'red'",
    ["if p.x > 0 then error('boom') end return 1"] = "bad.lua:3: boom",
    ["return list[math.floor(p.x) % #list]"] = "it returns nothing",
    ["return 0 / 0"] = "it returns NaN",
    ["local c if p.x > 0 then c = 1 end return c * 2"] = "bad.lua:3: attempt to perform arithmetic on a nil value",
  }, function(message, body) refused(body, message, 2) end)
end)

t.test("a function whose graph differs from Lua is refused", function()
  -- Lua's integers wrap around, and doubles do not.
  refused("return (math.floor(p.x) * 6364136223846793005 * 7 + 1) % 1000 / 1000", "cannot be compiled faithfully", 2)
  -- Lua's integer 0 has no sign.
  refused("return math.atan(-math.max(p.y, 0), -1)", "(write 0.0)", 2)
  t.near(compiled(function(p) return math.atan(-math.max(p.y, 0.0), -1) end)(vec3.down), -math.pi)
end)

t.test("a changed function is traced again by --resume, and an unchanged one is kept", function()
  local script = "render { background = function(d) return d.y * %s + 0.5 end, width = 8, output = 'a.png' }"
  t.succeeds("-e " .. t.quote(script:format(0.25)))
  t.contains(t.succeeds("--resume -e " .. t.quote(script:format(0.25))).err, "kept a.png")
  t.contains(t.succeeds("--resume -e " .. t.quote(script:format(0.5))).err, "the scene has changed")
end)

t.finish()
