-- Thousands of random functions: each must compile, and its graph must give what Lua gives.
-- For a longer search, set RTLUA_GRAMMAR_SEEDS to a count.
local t = require "harness"
local grammar = require "grammar"

local SEEDS, POINTS = tonumber(os.getenv("RTLUA_GRAMMAR_SEEDS")) or 2000, 8

-- The prelude is run once, and its locals become the upvalues of each function.
local function make_loader()
  local names = {}
  for list in grammar.PRELUDE:gsub("local function", "local"):gmatch("%f[^\n\0]local ([%w_, ]+)") do
    table.insert(names, list)
  end
  local list = table.concat(names, ", ")
  local values = table.pack(assert(load(grammar.PRELUDE .. "return " .. list, "=prelude"))())
  return function(source)
    return assert(load(("local %s = ... return %s"):format(list, source), "=generated"))(table.unpack(values))
  end
end

local function close(a, b, tolerance) return (a - b):length() <= tolerance * (1 + b:length()) end

-- Where a nudge to the inputs moves Lua's own result, a rounding error may too.
local function is_stable(f, p, n, u, v)
  local result = color(f(p, n, u, v))
  for _, nudge in ipairs { 1 - 1e-13, 1 + 1e-13, 1 - 3e-15, 1 + 3e-15 } do
    if not close(color(f(p * nudge, n * nudge, u * nudge, v * nudge)), result, 1e-7) then return false end
  end
  return true
end

-- Returns the number of points at which the two agree.
local function compare(f)
  local compiled, agreed = texture.checker(1, f, f), 0
  for _ = 1, POINTS do
    local p, n, u, v = vec3.random(-3, 3), vec3.random_unit(), math.random(), math.random()
    local got, expected = compiled(p, n, u, v), color(f(p, n, u, v))
    if close(got, expected, 1e-7) then
      agreed = agreed + 1
    elseif is_stable(f, p, n, u, v) then
      error(("at %s, %s, %.14g, %.14g the graph gives %s, and Lua %s"):format(p, n, u, v, got, expected), 0)
    end
  end
  return agreed
end

t.test("the graph of a random function agrees with Lua", function()
  local load_function, agreed, faults = make_loader(), 0, {}
  for seed = 1, SEEDS do
    math.randomseed(seed)
    local source = grammar.generate(seed % 4)
    local ok, result = pcall(compare, load_function(source))
    if ok then
      agreed = agreed + result
    else
      table.insert(faults, ("seed %d: %s\n%s"):format(seed, result, source))
    end
  end
  table.sort(faults, function(a, b) return #a < #b end)
  local shortest = table.concat(faults, "\n", 1, math.min(#faults, 5))
  assert(#faults == 0, ("%d faults, of which the shortest are:\n%s"):format(#faults, shortest))
  assert(agreed > 0.999 * SEEDS * POINTS, "too many points were excused as unstable")
end)

t.finish()
