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

t.test("pairs agrees with table.sort on many keys, also when it is left early or started again", function()
  local numbers, strings, map = {}, {}, {}
  local function add(list, key)
    if not map[key] then list[#list + 1], map[key] = key, true end
  end
  for i = 1, 3000 do
    add(numbers, i <= 100 and i or i % 2 == 0 and math.random(-9999, 9999) or (math.random() - 0.5) * 10.0 ^ (i % 40))
    add(strings, ("prefix\0\200"):sub(1, i % 9) .. (i % 5 > 0 and math.random(999) or ""))
  end
  for _, key in ipairs { 0, math.huge, -math.huge, math.mininteger, math.mininteger + 1 } do add(numbers, key) end
  table.sort(numbers)
  table.sort(strings)
  local expected, step = table.move(strings, 1, #strings, #numbers + 1, numbers), pairs(map)
  for _, count in ipairs { 1, 50, #expected + 1, 7 } do
    local key
    for i = 1, count do
      key = step(map, key)
      t.equal(key, expected[i])
    end
  end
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
