local t = require "harness"

local function saved(value)
  json.save(t.folder .. "/labels/a.json", value)
  return t.read("labels/a.json")
end

t.test("tables become objects with sorted keys, and lists", function()
  local list = { { ok = true }, json.null, false }
  t.equal(saved { size = { 3, 4.0, 0.1 }, at = vec3(1, -0.0, 2.5), none = {}, list = list }, [[
{
  "at": [1, 0, 2.5],
  "list": [
    {
      "ok": true
    },
    null,
    false
  ],
  "none": [],
  "size": [3, 4, 0.1]
}
]])
end)

t.test("numbers read back exactly", function()
  for _, number in ipairs { math.pi, 1 / 3, 1e300, -5e-324, math.maxinteger, 2 ^ 53 + 2 } do
    t.equal(tonumber(saved(number)), number)
  end
end)

t.test("text stays text", function()
  t.equal(saved('a "b"\\\n\0\27 Öl'), '"a \\"b\\"\\\\\\n\\u0000\\u001b Öl"\n')
end)

t.test("what JSON cannot hold is an error that says where, and leaves the old file", function()
  local ring = {}
  ring[1], ring[2] = ring, ring
  saved(1)
  t.raises("'value.frames[2].depth' must be a finite number, not inf", saved, { frames = { 1, { depth = math.huge } } })
  t.raises("'value.cam' must be a table, a vec3", saved, { cam = camera {} })
  t.raises("must be a list without holes", saved, { 1, nil, 3 })
  t.raises("must be a list without holes", saved, { 1, name = "x" })
  t.raises("must be UTF-8", saved, "caf\xE9")
  t.raises("holds itself", saved, ring)
  t.raises("'value' is missing", saved)
  t.equal(t.files() .. ": " .. t.read("labels/a.json"), "labels/a.json: 1\n")
end)

local function loaded(text)
  t.write("data.json", text)
  return json.load(t.folder .. "/data.json")
end

t.test("a file is read into tables, however it was saved", function()
  local text = '{"name": "caf\\u00e9 \\ud83d\\ude00",\n"at": [1, -2.5e1, 0.1, null, true], "none": {}}\n'
  for _, variant in ipairs { text, "\u{FEFF}" .. text, (text:gsub("\n", "\r\n")) } do
    local value = loaded(variant)
    t.equal(value.name, "café 😀")
    t.equal(table.concat(value.at, " ", 1, 3), "1 -25 0.1")
    assert(value.at[4] == json.null and value.at[5] == true and #value.at == 5 and next(value.none) == nil)
  end
  t.equal(loaded("false"), false)
end)

t.test("a damaged file is an error that names it, and the place", function()
  t.raises("data.json' is not valid JSON: line 2, near 'NaN]'", loaded, "[1,\nNaN]")
  t.raises("line 2, near '{}'", loaded, "{}\n{}\n")
  t.raises("is cut short", loaded, '{"a": [1, 2')
  t.raises("is cut short", loaded, "")
  t.raises("saved as UTF-16", loaded, "\xFF\xFE[\0]\0")
  t.raises("not valid JSON", loaded, ("["):rep(100000))
  t.raises("cannot open", json.load, "nowhere.json")
end)

t.finish()
