-- Calls every binding with random arguments, and prints those that never gave a result. It writes files.
--   rtlua random_calls.lua SEED ROUNDS
local rt, api = require "rtlua", require "api_running"
local SEED, ROUNDS, TRIES = tonumber(arg[1]), tonumber(arg[2]), 40
math.randomseed(SEED)

local function any(list) return list[math.random(#list)] end

local ball, corners, cycle = sphere({ 0, 0, -2 }, 1), { vec3.zero, vec3.up, vec3.right }, {}
cycle[1] = cycle
local picture = render { world = ball, width = 2, samples = 1, passes = { "depth" }, output = false }

-- Some calls write over them.
local function write_inputs()
  picture:save("a.png")
  assert(io.open("a.obj", "w")):write("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"):close()
  assert(io.open("a.svg", "w")):write('<svg><path d="M0 0H1V1z"/></svg>'):close()
end

write_inputs()

-- By kind. The objects that calls return join them.
local values = {
  number = { 1, 2, 3, 0.5, 0.25, 0.1 },
  extreme = { 0, -0.0, -1, 90, 1e-300, 1e-30, 1e19, 1e39, -1e300, 1 / 0, 0 / 0, 1 << 31, math.mininteger },
  boolean = { true, false },
  string = { "", "a.png", "a.obj", "a.svg", "b.exr", "#87ceeb", "x", "depth", "linear", "\0", "\xff%s",
    ("n"):rep(5000) },
  table = {
    {}, { 1, 2, 3 }, { 1, nil, 3 }, { 0 / 0, 0, 0 }, corners, { { 1, 2, 3 } }, { ball, false }, { "depth", "id" },
    { { 0, 1 }, { 1, 2 } }, { [0] = 1, [1] = 2 }, cycle, setmetatable({}, { __index = error, __len = error }),
  },
  ["function"] = {
    function(p) return p:length() - 1 end, function(p) return p end, function() return 0.5 end,
    function() return {} end, function() return 0 / 0 end, function() error {} end, coroutine.yield,
  },
  foreign = { io.stderr, coroutine.create(print) },
  vec3 = { vec3.zero, vec3.up, vec3.right, vec3(0.5), vec3(-1), vec3(1e300), vec3(1e-300) },
  ray = { ray(vec3.zero, vec3.forward) }, image = { picture }, texture = { texture.noise() },
  material = { material.normal() }, shape = { ball, model("a.obj") }, sky = { sky.gradient() }, camera = { camera {} },
  outline = { outline.rectangle(1, 2) }, effect = { effect.bloom() },
}
local KINDS = { "number", "number", "number", "vec3", "vec3", "vec3", "function", "table" }
for kind in pairs(values) do KINDS[#KINDS + 1] = kind end

local function keep(value)
  local list = type(value) == "userdata" and values[debug.getmetatable(value).__name]
  if list then list[math.min(#list + 1, math.random(8, 16))] = value end
end

local HINTS = {
  path = { "a.svg", "a.png", "a.obj" }, name = { "depth", "turbo" }, vertices = { corners },
  faces = { { { 1, 2, 3 } } }, list = values.table, from = { "camera" },
}

HINTS.profile = { { { 0, 0 }, { 1, 0 }, { 0, 1 } } }
HINTS.point = { vec3.up, function(u, v) return vec3(u, v, 0) end }
HINTS.matrix = { { { 1, 0, 0, 0 }, { 0, 2, 0, 0 }, { 0, 0, 1, 1 } } }

-- If the last error says what it wants, mostly that.
local function draw(problem)
  local wanted = problem:match("must be an? ([%w_]+)")
  local fitting = HINTS[problem:match("'(%a+)'")] or HINTS[wanted] or values[wanted]
  return any(math.random(4) > 1 and fitting or values[any(KINDS)])
end

-- Large pictures and long films are as slow as they should be.
local function small(call)
  return function(...)
    local job = { ... }
    if #job == 1 and type(job[1]) == "table" then
      job = {}
      for key, value in pairs((...)) do job[key] = value end
    end
    job.width, job.height, job.aspect_ratio, job.samples, job.output, job.denoise = 2, 2, nil, 1, false, nil
    if call == rt.turntable then job.frames = 2 end
    return call(job)
  end
end

-- For a name in `api`: its function, and the kind of its first argument if it is a method.
local function binding(name)
  local class, separator, key = name:match("^(%u%w*)([:. ]?)(.*)")
  if not class then
    local space, member = name:match("^([^.]+)%.?(.*)")
    local call = member == "" and rt[space] or rt[space][member]
    return (call == rt.render or call == rt.animate or call == rt.turntable) and small(call) or call
  end
  local list = values[class:lower()]
  local metatable = debug.getmetatable(list[1])
  return separator == ":" and list[1][key] or metatable[separator == "" and "__call" or "__" .. key], list
end

-- A yield from inside an argument may or may not get through. Either way the call must end.
local function in_coroutine(call, arguments)
  local thread = coroutine.create(function(...) return call(...) end)
  local ok, result = coroutine.resume(thread, table.unpack(arguments, 1, arguments.n))
  while coroutine.status(thread) == "suspended" do ok, result = coroutine.resume(thread) end
  return ok, result
end

local function arguments_for(selves, given, by_name)
  local arguments = { n = 0 }
  local function add(value) arguments.n, arguments[arguments.n + 1] = arguments.n + 1, value end
  if selves then add(math.random(20) > 1 and any(selves) or draw("")) end
  if by_name then
    local fields = {}
    for key, value in pairs(given) do fields[key] = value end
    add(fields)
  else
    for _, value in ipairs(given) do add(value) end
  end
  return arguments
end

-- Random arguments seldom all fit, so each try draws anew the one that the last was refused for.
local function search(name, call, selves)
  local entry, given = api[name], {}
  local by_name = entry.fields and entry.fields[1] and math.random(3) > 1
  for i = 1, math.random(0, 4) do given[by_name and any(entry.fields) or i] = draw("") end
  for _ = 1, TRIES do
    local arguments = arguments_for(selves, given, by_name)
    local ok, result = in_coroutine(call, arguments)
    if ok then return arguments, result end
    local problem = type(result) == "string" and result or ""
    local blamed, key = problem:match("'([%a_][%w_]*)'"), nil
    for i, field in ipairs(by_name and entry.fields or entry.ordered or {}) do
      if field == blamed then key = by_name and field or i end
    end
    key = key or by_name and any(entry.fields) or math.random(#given + 1)
    given[key] = math.random(8) > 1 and draw(problem) or nil
  end
end

-- What a call accepts must be fit to trace, or be refused then.
local function use(value)
  local field = ({ shape = "world", sky = "background", camera = "camera" })[debug.getmetatable(value).__name]
  if field then return pcall(small(render), { world = ball, [field] = value }) end
  local is_texture, look = pcall(material.lambertian, value)
  if debug.getmetatable(value).__name == "material" then look, is_texture = value, true end
  if is_texture then pcall(small(render), { world = ball:with(look) }) end
end

local succeeded = {}
for round = 1, ROUNDS do
  if round % 2 == 0 then collectgarbage("generational", 1) else collectgarbage("incremental", 100, 400, 8) end
  for name, entry in pairs(api) do
    if entry.kind ~= "value" then
      io.stderr:write(name, "\n") -- so the last line names the culprit
      local call, selves = binding(name)
      local is_last_chance, arguments, result = round == ROUNDS and not succeeded[name], nil, nil
      if is_last_chance then write_inputs() end
      for _ = 1, is_last_chance and 500 or 1 do
        arguments, result = search(name, call, selves)
        if arguments then break end
      end
      succeeded[name] = arguments and { call, arguments } or succeeded[name] or false
      if type(result) == "userdata" then use(result) end
      keep(result)
    end
  end
end

-- With these settings the collector runs a whole cycle wherever it can, which is too slow for the search.
collectgarbage("incremental", 4, 1000, 40)
for name, success in pairs(succeeded) do
  io.stderr:write(name, "\n")
  if success then in_coroutine(table.unpack(success)) else print(name) end
end
