-- A bad scene gets an error with its line, and an extreme one finishes.
local t, m = require "harness", require "measure"

local PREAMBLE = "local ball, v, nan = sphere({0, 0, -3}, 1), {vec3.zero, vec3.up, vec3.right}, 0 / 0\n"

local function run(code)
  t.write("s.lua", PREAMBLE .. code)
  return t.shell(('timeout -s KILL %d "$RTLUA" -q s.lua --width 8 -s 1'):format(t.patience))
end

t.test("bad input is refused at its line", function()
  t.write("cut.ppm", "P6 4 4 255 abc")
  m.each({
    ["mesh(v, {{1, 2, 4}})"] = "faces[1][3]", ["mesh(v, {{0, 1, 2}})"] = "faces[1][1]",
    ["mesh(v, {{1, 2, 2.5}})"] = "faces[1][3]", ["mesh(v, {{1, 2}})"] = "3 or more",
    ["mesh(v, {1, 2, 3})"] = "faces[1]", ["mesh({v[1], nil, v[3]}, {})"] = "vertices[2] is nil",
    ["mesh(v, {{1, 2, 3, nil, 2}})"] = "faces[1][4]", ["mesh(v, {{1, 2, 3, [5] = 2}})"] = "faces[1]",
    ["mesh(v, {{[0] = 1, 2, 3, 1}})"] = "faces[1]", ["mesh({{0, 0, nan}}, {})"] = "vertices[1]",
    ["mesh {v, {}, uvs = {{0, 0}}}"] = "'uvs'", ["mesh {v, {}, colors = {1, 2, 1}}"] = "colors[2] must be a color",
    ["ball:scale(0)"] = "zero", ["ball:scale {1, 0, 1}"] = "zero", ["ball:scale(1e200):scale(1e200)"] = "too large",
    ["ball:rotate(vec3.zero, 1)"] = "'axis'", ["ball:spin(vec3.up, nan)"] = "'degrees'", ["ball:with(1)"] = "material",
    ["ball:align(vec3.zero)"] = "'direction'", ["ball:hit(vec3.up)"] = "ray", ["group {ball, nil, ball}"] = "nil",
    ["tube({v[1]}, 1)"] = "'points'", ["cylinder(v[1], v[2], -1)"] = "'radius'", ["plane(v[1], v[1])"] = "'normal'",
    ["texture.image 'cut.ppm'"] = "cut.ppm", ["texture.image 'none.png'"] = "none.png",
    ["texture.checker(0, 1, 0)"] = "'size'", ["light.sun {vec3.zero}"] = "'direction'",
    ["light.point {v[2], -1}"] = "'color'", ["light.spot {v[2], v[2]}"] = "same point",
    ["volume(ball, -1)"] = "'density'", ["volume(plane(v[1], v[2]), 1)"] = "closed",
    ["volume(quad(v[1], v[2], v[3]), 1)"] = "closed", ["volume(volume(ball, 1), 1)"] = "another volume",
    ["volume {ball, 1, anisotropy = 1}"] = "'anisotropy'", ["camera {frame = {}}"] = "empty",
    ["for _ = 1, 60 do ball = group {ball, ball:translate(v[2])} end"] = "too many shapes",
    ["local g = light.point(v[2]) for _ = 1, 40 do g = group {g, g} end"] = "too many lamps",
    ["for _ = 1, 10001 do ball = group {ball} end"] = "nested too deeply",
    ["for _ = 1, 101 do ball = ball:spin(v[2], 1) end"] = "nested too deeply",
    ["render {world = {ball, ball:scale(2), ball:translate(vec3(1e300))}}"] = "spans too much",
  }, function(message, code)
    local result = run(code)
    t.equal(result.status, 1)
    t.contains(result.err, "s.lua:2:")
    t.contains(result.err, message)
  end)
end)

local USE = " ball:bounds() ball:hit(ray(v[1], vec3.forward)) render {world = ball}"

t.test("extreme scenes finish", function()
  m.each({
    doubled = "for i = 1, 40 do ball = group {ball, ball:translate(v[i % 2 + 2] * 2 ^ (i / 2 + 1))} end",
    repeated = "for _ = 1, 40 do ball = group {ball, ball} end",
    empty = "local g = group {} for _ = 1, 200 do g = group {g, g} end ball = group {ball, g}",
    deep = "for _ = 1, 9990 do ball = group {ball, sphere(vec3.random(1, 2), 0.1)} end",
    wrapped = "for _ = 1, 3330 do ball = group {ball:rotate(v[2], 1):with(material.metal(1))} end",
    spinning = "for _ = 1, 100 do ball = group {ball:spin(vec3.random_unit(), 5), sphere(v[2], 0.1)} end",
    lamps = "ball = group {ball, light.point(v[2]), volume(ball, 1)} for _ = 1, 9990 do ball = group {ball} end",
  }, function(code)
    local result = run(code .. USE)
    t.equal(result.status .. result.err, "0")
  end)
end)

t.finish()
