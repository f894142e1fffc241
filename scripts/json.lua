-- JSON files, for data and the labels of a data set. Equal values are saved as equal bytes.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local OWNER, DEEPEST, MOST_VALUES = "json.save", 100, 100000000
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }

local json = support.namespace("json")
json.null = setmetatable({}, { __name = "null", __newindex = function() error("json.null cannot be changed", 2) end })

---@param text string
---@param place string
---@return string
local function quoted(text, place)
  support.check(OWNER, place, text, utf8.len(text), "UTF-8")
  return '"' .. text:gsub('[\0-\31"\\]', function(c) return ESCAPES[c] or ("\\u%04x"):format(c:byte()) end) .. '"'
end

---With as few digits as read back exactly. A whole float is written as an integer, as ids must be.
---@param number number
---@return string
local function digits(number)
  if math.tointeger(number) then return ("%d"):format(number) end
  local short = ("%.15g"):format(number)
  local text = tonumber(short) == number and short or ("%.17g"):format(number)
  return (text:gsub("[^-+0-9e]+", ".")) -- the locale may have a decimal comma
end

---@param value table
---@param place string
---@return string[]? keys Sorted; or nil for a list, as which an empty table counts.
local function keys_of(value, place)
  local keys, count = {}, 0
  for key in support.sorted_pairs(value) do -- by their bytes, where table.sort would follow the locale
    count = count + 1
    if type(key) == "string" then keys[#keys + 1] = key end
  end
  if #keys == count then return count > 0 and keys or nil end
  for i = 1, count do
    if value[i] == nil then
      support.fail(OWNER, ("'%s' must be a list without holes, or have only strings for keys"):format(place))
    end
  end
end

---@param value any
---@param place string Where the value is, for messages.
---@param indent string
---@return string
local function encode(value, place, indent)
  local kind = support.kind(value)
  if value == json.null then return "null" end
  if kind == "boolean" then return tostring(value) end
  if kind == "string" then return quoted(value, place) end
  if kind == "number" then return digits(support.number(OWNER, place, value)) end
  if kind == "vec3" then value = { value:unpack() } end
  support.check(OWNER, place, value, type(value) == "table", "a table, a vec3, a number, a string or a boolean")
  if #indent > 2 * DEEPEST then
    support.fail(OWNER, ("the value holds itself, or is nested more than %d deep"):format(DEEPEST))
  end

  local keys, inner, parts, is_flat = keys_of(value, place), indent .. "  ", {}, true
  for i, key in ipairs(keys or value) do
    parts[i] = keys and quoted(key, place) .. ": " .. encode(value[key], place .. "." .. key, inner)
      or encode(key, ("%s[%d]"):format(place, i), inner)
    is_flat = is_flat and not keys and type(key) ~= "table"
  end
  if is_flat then return "[" .. table.concat(parts, ", ") .. "]" end
  local body = "\n" .. inner .. table.concat(parts, ",\n" .. inner) .. "\n" .. indent
  return keys and "{" .. body .. "}" or "[" .. body .. "]"
end

---Counts each use of a shared table, but reads it once. Cycles and depth are left for `encode` to refuse.
---@param value any
---@param counts table<table, number>
---@param depth integer
---@return number
local function count_values(value, counts, depth)
  if type(value) ~= "table" or depth > DEEPEST then return 1 end
  if not counts[value] then
    counts[value] = 1
    local count = 1.0
    for _, member in pairs(value) do count = count + count_values(member, counts, depth + 1) end
    counts[value] = count
  end
  return counts[value]
end

function json.save(...)
  local fields = support.read_arguments(OWNER, 2, { "path", "value" }, ...)
  local path = fields.path
  support.check(OWNER, "path", path, type(path) == "string" and path:find("^[^\0]+$"), "a file's name")
  if count_values(fields.value, {}, 0) > MOST_VALUES then
    support.fail(OWNER, ("too many values: the limit is %d, counting each use"):format(MOST_VALUES))
  end
  support.save_text(OWNER, path, encode(fields.value, "value", "") .. "\n")
end

function json.load(...) return support.load_json(json.null, ...) end

rt.json = json
