-- The bindings, the annotations and the manual must tell of the same API.
local t = require "harness"
local running = require "api_running"

local function project_text(pattern)
  return t.shell(([[cd %s && awk 'FNR == 1 { print "" } 1' %s]]):format(t.quote(t.root), pattern)).out
end

local function set_of(names)
  local set = {}
  for _, name in ipairs(names or {}) do set[name] = true end
  return set
end

local function listed(names) return names and "(" .. table.concat(names, ", ") .. ")" or "none" end

-- A test that reports all its complaints at once.
local function agreement(name, body)
  t.test(name, function()
    local complaints = {}
    body(function(holds, ...) complaints[#complaints + 1] = not holds and string.format(...) or nil end)
    assert(#complaints == 0, "\n" .. table.concat(complaints, "\n"))
  end)
end

t.test("the program tells its arguments", function()
  t.equal(listed(running.sphere.ordered), "(center, radius, material)")
  t.equal(listed(running["Image:save"].options), "(exposure, gamma, tonemap, bits, quality, fps)")
  t.equal(listed(running["sdf.cone"].fields), "(base, tip, radius, height)")
end)

agreement("the annotations have the program's names, and its fields in order", function(check)
  local annotated = require "api_annotated" (project_text("types/*.lua"))
  for name in pairs(annotated) do check(running[name], "%s is annotated, but not in the program", name) end
  for name, real in pairs(running) do
    local told = annotated[name]
    check(told and told.kind == real.kind, "the %s %s is not annotated", real.kind, name)
    for _, part in ipairs(told and { "ordered", "fields", "options" } or {}) do
      local a, b = listed(real[part]), listed(told[part])
      check(a == b or a == "()" and b == "none", "%s has %s %s, but is annotated with %s", name, part, a, b)
    end
    check(not (told and told.places and real.ordered) or told.places == #real.ordered, "%s: wrong [n] fields", name)
  end
end)

agreement("the globals, the module and its annotation have the same names", function(check)
  local module, annotated = require "rtlua", {}
  for name in t.read(t.root .. "/types/rtlua.lua"):gmatch("\n  ([%w_]+) = %1,") do annotated[name] = true end
  for name in pairs(annotated) do check(module[name], "types/rtlua.lua has %s", name) end
  for name, value in pairs(module) do check(annotated[name] and _G[name] == value, "%s is missing", name) end
end)

local function manual()
  local pages = "reference shapes modelling models materials lights procedural images finishing animation datasets"
  return (project_text(pages:gsub("%w+", "docs/%0.md")):gsub("```.-```", ""))
end

-- What `sky.image(...)`, `:rotate(...)`, `view:project(...)` or `.width` may stand for, and the arguments.
-- Nothing if the code is not of such a form, or starts with a name that is not the API's.
local function meanings(code)
  local owner, joint, member, arguments = code:match("^([%w_]*)([.:]?)([%w_]*)(.*)")
  if not (arguments == "" or arguments:find("^%b()$") or arguments:find("^%b{}$")) then return nil end
  local whole = owner .. joint .. member
  if running[owner] and joint ~= ":" then return { running[whole] and whole }, arguments end
  if member == "" or joint == "." and owner ~= "" then return nil end
  local names = {}
  for name in pairs(running) do
    if name:match("[.:].*") == joint .. member then names[#names + 1] = name end
  end
  if joint == ":" or #names > 0 then return names, arguments end
end

-- The names in "(a, [b], c=1, {d=})", and whether it has nothing but names and defaults.
local function parameters_in(arguments)
  local names, is_plain = {}, true
  local list = arguments:sub(2, -2):gsub("=%s*[%w_.]*%b()", "="):gsub("=%s*%b{}", "=")
  for item in list:gmatch("[^,]+") do
    names[#names + 1] = item:match("^[ %[{]*([%a_]+)[%]}]*$") or item:match("^[ %[{]*([%a_]+) ?=")
    is_plain = is_plain and item:find("^[ %[]*[%a_]+%]?$") or is_plain and item:find("^ *[%a_]+=")
  end
  return names, is_plain
end

-- Shapes and outlines share the names of some methods. A call tells of those that have its first parameter.
local function fitting(names, arguments)
  local first, kept = parameters_in(arguments)[1], {}
  for _, name in ipairs(names) do
    if set_of(running[name].fields)[first or ""] then kept[#kept + 1] = name end
  end
  return #kept > 0 and kept or names
end

-- For each name that the manual has: the fields that it is shown with, and the lists of arguments.
local function read_calls(text, check)
  local told = {}
  for code in text:gmatch("`([^`\n]+)`") do
    local names, arguments = meanings(code)
    local is_file = code:find("%.png$") or code:find("%.mp4$")
    check(not names or #names > 0 or is_file, "the manual has `%s`, but the program does not", code)
    for _, name in ipairs(names and fitting(names, arguments) or {}) do
      told[name] = told[name] or {}
      local parameters, is_plain = parameters_in(arguments)
      local fields = set_of(running[name].fields)
      told[name][listed(parameters)] = arguments:find("^%(") or told[name][listed(parameters)]
      for _, parameter in ipairs(parameters) do
        local is_field = is_plain and #parameters > 1 or arguments:find("%f[%w_]" .. parameter .. " ?=")
        local is_known = fields[parameter] or not running[name].fields or arguments:find("=.*[({].*=")
        check(is_known or not is_field, "the manual has `%s`, but there is no '%s'", code, parameter)
        told[name][parameter] = true
      end
    end
  end
  return told
end

-- A table under the heading "Field" tells of each function that has all those fields.
local function read_tables(text, told, check)
  for rows in text:gmatch("\n| Field |[^\n]*\n(.-\n)\n") do
    local names, has_owner = {}, false
    for cell in ("\n" .. rows):gmatch("\n|([^|]*)") do
      for name in cell:gmatch("`([%w_]+)`") do names[#names + 1] = name end
    end
    for name, entry in pairs(told) do
      local fields, has_all = set_of(running[name].fields), true
      for _, field in ipairs(names) do has_all = has_all and fields[field] end
      for _, field in ipairs(has_all and names or {}) do entry[field], has_owner = true, true end
    end
    check(has_owner, "the manual has a table of %s, but nothing takes those fields", listed(names))
  end
end

agreement("the manual has the program's names, fields and orders of arguments", function(check)
  local text = manual()
  local told = read_calls(text, check)
  read_tables(text, told, check)
  for name, real in pairs(running) do
    local entry = told[name]
    if name:find("^%u%w*%.") then -- a field to read
      check(text:find("`[^`\n]-%f[%w_]" .. name:match("%.(.*)") .. "%f[^%w_][^`\n]*`"), "the manual lacks %s", name)
    elseif real.kind ~= "operator" and not name:find("^%u%w*$") then
      check(entry, "the manual lacks %s", name)
    end
    for _, field in ipairs(entry and real.fields or {}) do
      check(entry[field], "the manual lacks %s of %s", field, name)
    end
    for _, option in ipairs(real.options or {}) do
      local row = text:match(name:gsub("^%u%w*", "") .. "%(path, %[options%]%)[^\n]*") or ""
      check(row:find("`" .. option .. "`"), "the manual lacks the option %s of %s", option, name)
    end
    local is_shown = not (entry and real.ordered) or #real.ordered < 2 or entry[listed(real.ordered)]
    check(is_shown, "the manual lacks %s%s", name, listed(real.ordered))
  end
end)

t.finish()
