-- The API as this program has it. Names come from its tables, and arguments from what it says of wrong ones.
local rt = require "rtlua"

local WRONG = "?????????"
local SAMPLES = {
  vec3.zero, ray(vec3.zero, vec3.up), image(1, 1), texture.noise(), material.normal(),
  group {}, sky.gradient(), camera {}, outline.circle(1), effect.bloom(),
}

local function names_in(pattern, f, ...)
  local list = tostring(select(2, pcall(f, ...))):match(pattern)
  if not list then return nil end
  local names = {}
  for name in list:gmatch("[%w_]+") do names[#names + 1] = name end
  return names
end

local function named(f, ...) return names_in("it takes {(.*)}", f, ...) end

-- A call that has a short form takes its long one if a vector comes first.
local function describe(f)
  local fields = named(f, { vec3.up, [WRONG] = 1 }) or named(f, { [WRONG] = 1 })
  if not fields then return { kind = "function" } end
  local is_known = {}
  for _, name in ipairs(fields) do is_known[name] = true end
  for _, name in ipairs(named(f, { [WRONG] = 1 }) or {}) do
    if not is_known[name] then fields[#fields + 1] = name end
  end
  local ordered = names_in("it takes %((.*)%)", f, vec3.up, ("x"):rep(50):byte(1, -1)) or {}
  local options = ordered[2] == "options" and named(f, "path", { [WRONG] = 1 }) or nil
  return { kind = "function", fields = fields, ordered = ordered, options = options }
end

local api = {}

local function add_namespace(name, namespace)
  api[name] = getmetatable(namespace).__call and describe(namespace) or { kind = "value" }
  for _, members in ipairs { namespace, getmetatable(namespace).constants } do
    for key, value in pairs(members) do
      api[name .. "." .. key] = type(value) == "function" and describe(value) or { kind = "value" }
    end
  end
end

local function members_of(metatable) return (select(2, debug.getupvalue(metatable.__index, 2))) end

-- Such as "Shape:rotate", "Ray.origin" and "Vec3 add".
local function add_type(sample)
  local metatable = debug.getmetatable(sample)
  local class = metatable.__name:gsub("^.", string.upper)
  api[class] = debug.getupvalue(metatable.__call, 1) and { kind = "value" } or describe(sample)
  for key, member in pairs(members_of(metatable)) do
    if type(member) == "function" then
      api[class .. ":" .. key] = describe(function(...) return member(sample, ...) end)
    else
      api[class .. "." .. key] = { kind = "value" }
    end
  end
  for operator in ("add sub mul div mod pow idiv unm band bor bxor shl shr bnot concat len"):gmatch("%w+") do
    if metatable["__" .. operator] then api[class .. " " .. operator] = { kind = "operator" } end
  end
end

for name, value in pairs(rt) do
  if type(value) == "table" then add_namespace(name, value) else api[name] = describe(value) end
end
for _, sample in ipairs(SAMPLES) do add_type(sample) end
for key, metatable in pairs(debug.getregistry()) do
  local is_type = type(key) == "userdata" and type(metatable) == "table" and metatable.__metatable
  if is_type and next(members_of(metatable)) then
    assert(api[metatable.__name:gsub("^.", string.upper)], "SAMPLES lacks a " .. metatable.__name)
  end
end

api.Hit = { kind = "value" }
local marked = sphere(vec3.up, 0.5, material.lambertian(1)):tag(1)
for key in pairs(marked:hit(ray(vec3.zero, vec3.up))) do api["Hit." .. key] = { kind = "value" } end

return api
