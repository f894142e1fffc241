-- A black picture says why, and gives no reason that is not so.
local t, m = require "harness", require "measure"

local function said(fields)
  t.write("s.lua", ("render { width = 8, samples = 4, %s }"):format(fields))
  return t.succeeds("-q s.lua").err
end

local BALL, ROOM = "sphere({0, 0, -3}, 1)", "box(vec3(-5), vec3(5))"

t.test("each plain cause is named", function()
  m.each({
    ["background = 0, world = " .. BALL] = "there is no light",
    ["background = 0, world = sphere({0, 0, -3}, 1, material.light(1)):with(material.metal(1))"] = "there is no light",
    ["world = " .. ROOM] = "inside a solid",
    ["world = sphere(vec3.zero, 2):scale {-1, 1, 2}"] = "inside a solid",
    ["background = 0, world = {light.point(vec3.up), sphere({0, 0, 3}, 1)}"] = "nothing is in view",
    ["max_depth = 1, world = plane(vec3.forward, vec3.backward)"] = "max_depth",
    ["world = sphere(vec3.zero, -2)"] = "shut in",
  }, function(cause, fields) t.contains(said(fields), cause) end)
end)

t.test("no cause is named wrongly", function()
  m.each({
    ["max_depth = 1, world = {light.point(vec3.up), " .. ROOM .. "}"] = "inside a solid",
    ["world = {light.point(vec3.up), " .. ROOM .. ":with(material.lambertian(0))}"] = "inside a solid",
    ["world = {light.point(vec3.up), sphere(vec3.zero, -2, material.metal(1))}"] = "no light gets in",
    ["background = 0, world = {light.point({0, 0, -9}), " .. BALL .. "}"] = "nothing is in view",
    ["width = 400, background = 0, world = {light.point({0, 0, -9}), sphere({0.06, 0.06, -3}, 0.02)}"] = "nothing is",
    ["background = 0, world = {light.point({0, 0, -9}), sphere({9, 0, -3}, 1):move {-18, 0, 0}}"] = "nothing is in",
  }, function(cause, fields) assert(not said(fields):find(cause, 1, true), "says: " .. cause) end)
end)

t.test("a one-sided light is said to face away only if it does", function()
  local floor = "background = 0, world = {plane(-vec3.up, vec3.up, material.lambertian(%d)), %s}"
  m.each({
    "light.area {{0, 2, -3}, lookat = {0, 2 + WAY, -3}}",
    "disk({0, 2, -3}, {0, WAY, 0}, 1, material.light {1, sides = 1})",
    "quad({0, 2, -3}, {0, 0, WAY}, {1, 0, 0}, material.light {1, sides = 1})",
    "quad({0, 0, -3}, {0, 0, 1}, {1, 0, 0}, material.light {1, sides = 1}):scale {1, WAY, 1}:translate {0, 2, 0}",
  }, function(lamp)
    local away, toward = lamp:gsub("WAY", "1"), lamp:gsub("WAY", "-1")
    t.contains(said(floor:format(1, away)), "faces away")
    t.equal(said(floor:format(0, toward)), "")
    t.equal(said(floor:format(0, away .. ", light.point(vec3.up)")), "")
  end)
  local its_back = "disk({0, 0, -3}, {1, 1, -2}, 1, material.light {1, sides = 1})"
  t.contains(said("background = 0, world = " .. its_back), "faces away")
end)

t.test("a picture with light, or a step of the script, gets no warning", function()
  t.equal(said("world = {light.point(vec3.up), " .. ROOM .. "}"), "")
  t.equal(said("background = 0, world = " .. BALL .. ":with(material.normal())"), "")
  t.equal(said("background = 0, output = false"), "")
end)

t.test("a video warns once", function()
  t.write("s.lua", 'for _ = 1, 3 do render { width = 8, background = 0, output = "f####.png" } end')
  t.equal(select(2, t.succeeds("-q s.lua").err:gsub("there is no light", "")), 1)
end)

t.finish()
