local t = require "harness"

t.test("vec3 arithmetic", function()
  local a, b = vec3(1, 2, 3), vec3(4, -5, 6)
  t.equal(a + b, vec3(5, -3, 9))
  t.equal(1 - a, vec3(0, -1, -2))
  t.equal(a * b * 2, vec3(8, -20, 36))
  t.equal(6 / a, vec3(6, 3, 2))
  t.equal(-a + { 1, 1, 1 }, vec3(0, -1, -2))
  t.equal(a ^ 2, vec3(1, 4, 9))
  t.equal(2 ^ a, vec3(2, 4, 8))
  t.equal(b % 4, vec3(0, 3, 2))
  t.equal(a == b, false)
  t.equal(a == ray(a, b), false)
  t.equal(tostring(-vec3(0, 0.5, 2)), "vec3(0, -0.5, -2)")
  t.equal(a.x + 10 * a.g + 100 * a.b, 321)
end)

t.test("vec3 methods", function()
  local a = vec3(2, -3, 6)
  t.equal(a:length(), 7)
  t.equal(a:length_squared(), 49)
  t.near(a:unit(), a / 7)
  t.equal(vec3.zero:unit(), vec3.zero)
  t.equal(vec3(0, 1e-200, 0):unit(), vec3.up)
  t.equal(a:dot { 1, 1, 1 }, 5)
  t.equal(vec3.right:cross(vec3.up), vec3.backward)
  t.equal(vec3.left + vec3.down + vec3.forward, -vec3.one)
  t.equal(a:lerp(vec3.zero, 0.5), a / 2)
  t.equal(a:min(vec3.one), vec3(1, -3, 1))
  t.equal(a:max(0), vec3(2, 0, 6))
  t.equal(a:abs(), vec3(2, 3, 6))
  t.equal((a / 4):floor(), vec3(0, -1, 1))
  t.equal(vec3(a:unpack()), a)
  t.near(vec3.right:rotate(vec3.up, 90), vec3.forward)
  t.near(a:rotate { axis = { 5, 5, 5 }, degrees = 120 }, vec3(6, 2, -3))
  t.raises("must not be the zero vector", a.rotate, a, vec3.zero, 10)
end)

t.test("arguments in order, in a table and by name", function()
  for _, v in ipairs { vec3 { 2, 2, 2 }, vec3 { x = 2, y = 2, z = 2 }, vec3 { 2, 2, z = 2 }, vec3(2), vec3 { 2 } } do
    t.equal(v, vec3(2, 2, 2))
  end
  t.equal(ray { { 1, 0, 0 }, direction = { 0, 5, 0 } }:at(2), vec3(1, 2, 0))
  t.equal(image { 3.0, height = 2 }.width, 3)
  t.equal(require("rtlua").sphere, sphere)
end)

t.test("in a shape's constructor a number stands for a vec3", function()
  for _, shape in ipairs { box(-1, 1), box { -1, 1 }, sphere(0, 1), sphere { center = 0, radius = 1 } } do
    local low, high = shape:bounds()
    t.equal(low, -vec3.one)
    t.equal(high, vec3.one)
  end
  t.near(cylinder { 0, 1, 0.5 }:hit(ray(vec3(2), vec3(-1))).point, vec3.one, 1e-5)
end)

t.test("colour maps are matplotlib's, between their stops too", function()
  local published = {
    { "viridis", 0, "#440154" }, { "viridis", 0.2, "#414487" }, { "viridis", 7, "#fde725" },
    { "magma", 0.6, "#de4968" }, { "inferno", 0.4, "#932667" }, { "plasma", 0.8, "#fca636" },
    { "turbo", -1, "#30123b" }, { "turbo", 1, "#7a0403" }, { "coolwarm", 0.5, "#dddddd" },
  }
  for _, row in ipairs(published) do t.near(color.map(row[1], row[2]), color(row[3]), 0.01) end
  t.raises('or "coolwarm", not "jet"', color.map, "jet", 0)
  t.raises("'t' must be a finite number, not NaN", color.map, "turbo", 0 / 0)
end)

t.test("random vectors come from math.random", function()
  math.randomseed(3)
  local expected = vec3(math.random(), math.random(), math.random()) * 2 - 1
  math.randomseed(3)
  t.near(vec3.random(-1, 1), expected)
  local sum, squares = vec3.zero, vec3.zero
  for _ = 1, 10000 do
    local v = vec3.random_unit()
    t.near(v:length(), 1)
    sum, squares = sum + v, squares + v * v
  end
  t.near(sum / 10000, 0, 0.03)
  t.near(squares / 10000, 1 / 3, 0.02)
end)

t.test("colours are linear", function()
  t.equal(color(0.25), vec3(0.25))
  t.near(color("#ff8000"), vec3(1, 0.2158605, 0))
  t.equal(color { "#FF8000" }, color("#ff8000"))
  t.near(color.hsv(120, 1, 1), vec3(0, 1, 0))
  t.near(color.hsv(-60, 1, 1), vec3(1, 0, 1))
  t.near(color.hsv { 210, 0.5, 0.8 }, color("#6699cc"))
end)

t.test("an image starts opaque black and keeps what is set", function()
  local picture = image(3, 2)
  picture:set(3, 1, color(4, 0.5, 0), 0.25)
  t.equal(picture:get(3, 1), color(4, 0.5, 0))
  t.equal(select(2, picture:get(3, 1)), 0.25)
  t.equal(picture:get(1, 2), vec3.zero)
  t.equal(select(2, picture:get(1, 2)), 1)
end)

t.test("paste cuts off what overhangs, and an image can be pasted on itself", function()
  local function numbered()
    local picture = image(3, 3)
    for i = 0, 8 do picture:set(i % 3 + 1, i // 3 + 1, i + 1) end
    return picture
  end
  local function after_paste(x, y)
    local picture, digits = numbered(), {}
    picture:paste(picture, x, y)
    for i = 0, 8 do digits[i + 1] = ("%d"):format(picture:get(i % 3 + 1, i // 3 + 1).r) end
    return table.concat(digits)
  end
  t.equal(after_paste(2, 2), "123412745")
  t.equal(after_paste(0, 0), "563896789")
  t.equal(after_paste(4, -2147483647), "123456789")
end)

t.test("the long constructors take their arguments in order too", function()
  local lens = camera(vec3.one, vec3.zero, vec3.up, 20, 0.6, 10)
  t.equal(("%g %g %g"):format(lens.vfov, lens.defocus_angle, lens.focus_dist), "20 0.6 10")
  local glow = material.principled(0, 0, 0.5, 1, 0, 0, 0.25, 1)
  t.near(render { plane({ 0, 0, -1 }, vec3.backward, glow), width = 1, background = 0, output = false }:get(1, 1), 0.25)
end)

t.test("a table of named fields may follow the arguments in order", function()
  t.write("a.ppm", "P2 1 1 255 51")
  t.near(texture.image(t.folder .. "/a.ppm", { linear = true })(0.5, 0.5), 0.2)
  t.equal(camera(vec3.one, { 0, 0, 0 }, { hfov = 20 }).hfov, 20)
  local glow = material.principled({ 0, 0, 0 }, { emit = 0.25, ior = 1 })
  local wall = mesh({ { -9, -9, -1 }, { 9, -9, -1 }, { 0, 9, -1 } }, { { 1, 2, 3 } }, { material = glow })
  t.near(render(wall, camera {}, { width = 1, background = 0, output = false }):get(1, 1), 0.25)
  local ball = sphere(vec3.zero, 1)
  t.raises("'anisotropy' must be", volume, ball, 1, { anisotropy = 2 })
  t.raises("'haze' must be", sky.daylight, vec3.up, { haze = 2 })
  t.raises("'frames' must be", turntable, ball, { frames = 0 })
  t.raises("'loop' must be", animate, 1, print, { loop = 0 })
end)

t.finish()
