local t = require "harness"

local function keys_of(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = tostring(key) end
  return table.concat(keys, " ")
end

t.test("pairs visits numbers and then strings, in order", function()
  local mixed = { b = 1, ab = 1, a = 1, B = 1, [10] = 1, [-1] = 1, [2.5] = 1, [true] = 1, 1, 1 }
  t.equal(keys_of(mixed), "-1 1 2 2.5 10 B a ab b true")
  t.equal(keys_of { [math.maxinteger] = 1, [math.maxinteger - 1] = 1 }, "9223372036854775806 9223372036854775807")
  t.equal(keys_of {}, "")
end)

t.test("pairs allows clearing and honours __pairs", function()
  local map, seen = { a = 1, b = 2, c = 3 }, ""
  for key, value in pairs(map) do
    map.a, map.b, map.c, seen = nil, nil, 4, seen .. key .. value
  end
  t.equal(seen, "a1c4")
  t.equal(keys_of(setmetatable({}, { __pairs = function() return ipairs { 7, 8 } end })), "1 2")
end)

t.test("table.sort is stable", function()
  for _, count in ipairs { 0, 1, 2, 3, 100, 1025 } do
    local items = {}
    for i = 1, count do items[i] = { key = math.random(5), place = i } end
    table.sort(items, function(a, b) return a.key < b.key end)
    t.equal(#items, count)
    for i = 2, count do
      local a, b = items[i - 1], items[i]
      assert(a.key < b.key or (a.key == b.key and a.place < b.place))
    end
  end
  local words = { "pear", "fig", "apple" }
  table.sort(words)
  t.equal(table.concat(words, " "), "apple fig pear")
  t.equal(pcall(table.sort, { 1, "a" }), false)
end)

t.test("math.random starts from a fixed seed", function()
  local code = "-e 'print(math.random(1 << 40)) math.randomseed() print(math.random(1 << 40))'"
  local seeded = t.succeeds("-e 'math.randomseed(0) print(math.random(1 << 40))'").out
  t.equal(t.succeeds(code).out, seeded .. seeded)
  t.equal(t.succeeds("--seed 9 " .. code).out, seeded .. seeded)
end)

t.finish()
