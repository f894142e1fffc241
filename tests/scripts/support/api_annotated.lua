-- Reads the annotations in types/ into the form that api_running.lua has.

local function names_in(text, pattern)
  local names = {}
  for name in text:gmatch(pattern) do names[#names + 1] = name end
  return names
end

-- A block is a run of lines up to a blank one.
local function blocks_of(text) return (text .. "\n\n"):gmatch("(.-\n)\n+") end

return function(text)
  local api, classes = {}, {}
  for block in blocks_of(text) do
    local name = block:match("@class ([%w_.]+)")
    if name then classes[name] = block end
  end

  -- Of a class or of a table type: the named fields, and how many may come in order.
  local function fields_of(type)
    if type:find("^{") then return names_in(type, "([%a_]+):"), #names_in(type, "%[%d+%]:") end
    local block = assert(classes[type], "no class " .. type)
    local names, parent = names_in(block, "@field ([%a_]+)"), block:match("@class %S+: (%S+)")
    for _, name in ipairs(parent and fields_of(parent) or {}) do names[#names + 1] = name end
    return names, #names_in(block, "@field %[%d+%]")
  end

  local function describe(block, parameters)
    local type = block:match("fields: (%b{})") or block:match("fields%??:? ([%w_.]+)")
    if not type then return { kind = "function" } end
    local fields, places = fields_of(type)
    local ordered = parameters == "fields" and {} or names_in(parameters, "[%w_]+")
    local options = block:match("@param options%? (%w+)")
    return { kind = "function", fields = fields, ordered = ordered, places = places,
      options = options and fields_of(options) }
  end

  local function add_class(name, block)
    local call = block:match("@overload fun(%b())")
    api[name] = call and describe(block, table.concat(names_in(call, "([%w_]+)%??:"), " ")) or { kind = "value" }
    for field, type in block:gmatch("@field ([%w_]+) (%w+)") do
      api[name .. "." .. field] = { kind = type == "Curve" and "function" or "value" }
    end
    for operator in block:gmatch("@operator (%w+)") do api[name .. " " .. operator] = { kind = "operator" } end
  end

  for block in blocks_of(text) do
    local name, parameters = block:match("\nfunction ([%w_.:]+)%((.-)%) end")
    if name then api[name] = describe(block, parameters) end
    -- A class that nothing returns only describes an argument.
    local class = block:match("@class (%w+)[:\n]")
    local is_returned = class and text:find("@return " .. class .. "%f[%W]")
    name = block:match("\n([%w_]+) = {}") or is_returned and class
    if name then add_class(name, block) end
  end
  return api
end
