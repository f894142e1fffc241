-- Writes random functions of (p, n, u, v) in the Lua that compiles. It draws on math.random.
--
-- A rule is a list of templates. In one, <name> is a use of another rule, and [name] a visible variable of that kind.
-- Each rule's first `leaves` templates end the recursion. @ is a fresh name, the same throughout a template.
local grammar = {}

-- What the functions have as upvalues and globals.
grammar.PRELUDE = [[
local SCALE, OFFSET, ON, OFF = 1.75, vec3(0.5, -1, 2), true, false
local NUMBERS, WHOLES = { 0.5, -2, 3.25, 7, 0 }, { 3, 1, 4, 1, 5 }
local PALETTE = { color(0.9, 0.1, 0.2), color "#336699", vec3(2, -1, 0.5) }
local HEXES = { "#ff8000", "#0080ff", "#202020" }
local BANDS = { { edge = 0.2, tint = color(1, 0, 0) }, { edge = 0.7, tint = color(0, 1, 0.5) } }
local WEIGHTS = { low = 0.25, middle = 0.5, high = 2 }
local CURVES = { math.sin, function(x) return x * x end, function(x) if x < 0 then return 1 end return -x end }
local TILES = texture.checker(0.7, color(0.1, 0.2, 0.3), function(p, n, u) return p + n * u end)
local function clamp(x, low, high) if x < low then return low elseif x > high then return high end return x end
local function sorted(a, b) if a < b then return a, b end return b, a end
local function sum(...) local total = 0 for _, x in ipairs { ... } do total = total + x end return total end
local function count(...) return select("#", ...) end
local function power(x, times) if times == 0 then return 1 end return x * power(x, times - 1) end
local function twice(f, x) return f(f(x)) end
local function scaled(by) return function(x) return by * x end end
local function above(x, edge) if x > edge then return x end end
local function some(x) if x > 0 then return x, 2 elseif x < -1 then return end return x end
local Pair = { __add = function(a, b) return a.x + b.x end, __index = { x = 2, half = function(a) return a.x / 2 end } }
local function tame(x) if x ~= x then return 0.125 end return math.max(-50, math.min(x, 50)) end
]]

local RULES = {}

RULES.constant = { leaves = 10, "0.5", "2", "3", "(-1.5)", "0.1", "1", "7.25", "(-2)", "SCALE", "math.pi" }
RULES.small = { leaves = 4, "1", "2", "3", "4" }
RULES.odd = { leaves = 6, "0", "0.0", "math.huge", "(-math.huge)", "(0 / 0)", "1e300" }
RULES.compare = { leaves = 6, "<", "<=", ">", ">=", "==", "~=" }
RULES.axis = { leaves = 6, "x", "y", "z", "r", "g", "b" }

-- Any number, NaN and the infinities too.
RULES.number = {
  leaves = 9, "p.<axis>", "p.<axis>", "n.<axis>", "u", "v", "<constant>", "[number]", "[number]", "[whole]",
  "(<number> + <number>)", "(<number> - <number>)", "(<number> * <number>)", "(<number> / <number>)", "(- <number>)",
  "(<number> // <constant>)", "(<number> % <constant>)", "(<number> // (<number> + 0.0))",
  "(<number> % (<number> + 0.0))", "(<number> ^ <number>)", "(<number> ^ <constant>)", "(<constant> ^ <number>)",
  "(<number> + <odd>)", "(<number> * <odd>)", "(<number> / <odd>)", "(<number> ^ <odd>)", "math.max(<odd>, <number>)",
  "math.abs(<number>)", "math.sqrt(<number>)",
  "math.exp(<number>)", "math.log(<number>)", "math.log(<number>, <small>)",
  "math.sin(<number>)", "math.cos(<number>)", "math.tan(<number>)", "math.asin(<number>)", "math.acos(<number>)",
  "math.atan(<number>)", "math.atan(<number>, <number>)", "math.rad(<number>)", "math.deg(<number>)",
  "math.min(<number>, <number>)", "math.max(<number>, <number>, <number>)", "math.fmod(<number>, <constant>)",
  "(math.modf(<number>))", "(select(2, math.modf(<number>)))", "math.floor(<number>)", "math.ceil(<number>)",
  "(<test> and <number> or <number>)", "(<maybe> or <number>)",
  "<whole>", "<finite>", "NUMBERS[<whole> % #NUMBERS + 1]",
  "BANDS[<whole> % 2 + 1].edge", "CURVES[<whole> % 3 + 1](<number>)", "({ <number>, <number> })[<whole> % 2 + 1]",
  "clamp(<number>, <number>, <number>)", "(sorted(<number>, <number>))", "sum(<number>, sorted(<number>, <number>))",
  "power(<number>, <small>)",
  "twice(scaled(<number>), <number>)", "twice(function(@) return @ * <number> end, <number>)",
  "<vector>.<axis>", "<vector>:length()",
  "<vector>:length_squared()", "<vector>:dot(<vector>)", "sum(<vector>:unpack())",
  "sum(some(<number>))", "(setmetatable({ x = <number> }, Pair) + setmetatable({ x = <maybe> or nil }, Pair))",
  "setmetatable({ x = <number> }, Pair):half()", 'WEIGHTS[<test> and "low" or "high"]', "(NUMBERS[<whole>] or 9)",
  "(<test> and math.sin or math.abs)(<number>)", "math.max(table.unpack { <number>, <number> })",
}

-- For the functions that raise an error at NaN.
RULES.finite = {
  leaves = 4, "p.<axis>", "u", "<constant>", "tame([number])",
  "tame(<number>)", "tame(<number>)", "tame(<number>)", "ease.<curve>(<finite>)", "noise.<noise>(<vector>)",
  "noise.fbm(<vector>, <small>)",
}
RULES.noise = { leaves = 6, "perlin", "fbm", "voronoi", "cracks", "patches", "hash" }
RULES.curve = { leaves = 7, "linear", "smooth", "in_quad", "out_sine", "in_out_back", "in_elastic", "out_bounce" }

-- An integer in Lua.
RULES.whole = {
  leaves = 5, "<small>", "math.floor(p.<axis> * 3)", "math.ceil(u * 5)", "[whole]", "[whole]",
  "math.floor(<finite>)", "math.ceil(<finite>)", "(<whole> + <whole>)", "(<whole> - <whole>)", "(<whole> * <small>)",
  "(<whole> // <small>)", "(<whole> // -<small>)", "(<whole> % <small>)", "(<whole> % -<small>)", "(- <whole>)",
  "(<whole> % (math.abs(<whole>) + 1))", "math.fmod(<whole>, <small>)", "math.min(<whole>, <whole>)",
  "(<test> and <whole> or <whole>)", "WHOLES[<whole> % 5 + 1]",
  "count(<number>, nil)", "(<small> << 1 | 1)", '(#("ab" .. 1))',
  "count(some(<number>))", "(#{ some(<number>) })", "(math.tointeger(<finite>) or 2)",
  "(<whole> & 7)", "(<whole> << <small>)", "(<whole> & 22)", "(~ (<whole> % 99))",
  "(<whole> % 300 ~ <whole> % -300)", "(<whole> % 99 | <whole> % 99)", "(<whole> % 300 >> <whole> % 5)",
}

RULES.vector = {
  leaves = 6, "p", "p", "n", "OFFSET", "vec3.up", "[vector]",
  "vec3(<finite>, <finite>, <finite>)", "color(<finite>)", "vec3 { <finite>, 1, <finite> }", "(- <vector>)",
  "(<vector> + <vector>)", "(<vector> - <finite>)", "(<finite> * <vector>)", "(<vector> * <vector>)",
  "(<vector> / <constant>)", "(<vector> + { 1, <finite>, 3 })", "<vector>:unit()", "<vector>:abs()", "<vector>:floor()",
  "<vector>:cross(<vector>)", "<vector>:min(<vector>)", "<vector>:max(<finite>)", "<vector>:lerp(<vector>, <finite>)",
  "color.hsv(90 * <finite>, <finite> % 1, clamp(<finite>, 0, 1))", "(<test> and <vector> or <vector>)",
  "PALETTE[<whole> % #PALETTE + 1]", "color(HEXES[<whole> % 3 + 1])", "BANDS[<whole> % 2 + 1].tint",
  "TILES(<vector>, n, <finite>, v)", "TILES(<finite>, <finite>)",
}

-- A number, or nil or false.
RULES.maybe = { leaves = 1, "above(p.<axis>, 0)", "above(<number>, <number>)", "(<test> and <number>)", "[maybe]" }

RULES.test = {
  leaves = 6, "(p.<axis> > 0)", "(u < v)", "(n.<axis> <compare> 0.3)", "(<whole> % 2 == 0)", "[test]",
  "(ON and not OFF)",
  "(<number> <compare> <number>)", "(<number> <compare> <number>)", "(<number> <compare> <constant>)",
  "(<whole> <compare> <whole>)", "(<number> <compare> <odd>)", "(<test> and <test>)", "(<test> or <test>)",
  "(not <test>)", "(not <maybe>)", "(<maybe> == nil)", "(<test> == <test>)", "(<vector>:floor() == vec3.zero)",
}

RULES.result = {
  leaves = 1, "tame([number])", "tame(<number>)", "tame([number] + <number>)", "<vector>", "[vector] * tame([number])",
  "{ tame([number]), tame([number]), <finite> }", '"#4080c0"', "HEXES[<whole> % 3 + 1]",
}

-- {kind} makes the fresh name a variable of that kind, for what follows it in its block.
RULES.statement = {
  leaves = 8, "a = a + <number>", "b = <number>", "c = (c + <vector>) / 2", "local @ = <number> {number}",
  "local @ = <vector> {vector}", "local @ = <whole> {whole}", "local @ = <test> {test}", "local @ = <maybe> {maybe}",
  "a, b = b, <number>", "a, b = sorted(<number>, a)",
  "if <test> then <block> end", "if <test> then <block> else <block> end", "if <maybe> then <block> end",
  "if <test> then <block> elseif <test> then <block> else <block> end", "if <test> then <block> return <result> end",
  "for @ = 1, <small> do {whole} <loop> end", "for @ = 3, -2, -2 do {whole} <loop> end",
  "for @ = 0, 1, 0.4 do {number} <loop> end", "for _, @ in ipairs(PALETTE) do {vector} <loop> end",
  "for _, @ in pairs(WEIGHTS) do {number} <loop> end",
  "for _, @ in ipairs { <number>, <number> } do {number} <loop> end",
  "local @ = 0 {whole} while @ < 3 and <test> do @ = @ + 1 <loop> end",
  "local @ = 0 {whole} repeat @ = @ + 1 do <loop> end until <test> or @ == 3",
  "for _ = 1, 2 do do <block> if <test> then goto @ end <block> end ::@:: end",
  "do for _ = 1, 2 do for _ = 1, 2 do <block> if <test> then goto @ end end end b = b + 1 ::@:: end",
  "local @ = { x = <number>, <number> } if <test> then @.x = <number> else @[1] = a end a = @.x - @[1]",
  "local function @(x) if <test> then a = a + x return b end b = <number> return x end b = @(<number>) + @(a)",
  "local @ = { 1 } if <test> then table.insert(@, <number>) end @[#@ + 1] = <number> a = @[2] + #@",
  "local @ = <test> and { x = a } or { x = b } @.x = @.x + <number> b = @.x",
  "local @ = {} for i = 1, 2 do local x = <number> @[3 - i] = function() x = x + i return x end end @[2]() a = @[2]()",
  "local @ = <whole> for @ = @ - 1, @ + 1 do {whole} <loop> end",
  "local @ = { a, b, 3 } @[<whole> % 3 + 1] = <number> a, b = table.remove(@, 1), @[#@]",
  "for @ = 1, <test> and 2 or 3 do {whole} <loop> end",
}
RULES.block = { leaves = 1, "<statement>", "<statement>", "<statement> <statement>" }
RULES.loop = {
  leaves = 1, "<statement>", "<block> if <test> then break end", "if <test> then break end <block>",
  "<block> if <test> then return <result> end",
}

local expand

-- A scope is a list of variables, and a block gets a copy.
local function variable(kind, scope)
  local names = {}
  for _, entry in ipairs(scope) do
    if entry.kind == kind then table.insert(names, entry.name) end
  end
  return #names > 0 and names[math.random(#names)] or expand(kind, scope, 0)
end

local names_made = 0

function expand(name, scope, depth)
  local rule = RULES[name]
  local template = rule[math.random(depth > 0 and #rule or rule.leaves)]
  local is_loop = template:find("^for")
  if name == "block" or name == "loop" or is_loop then scope = { table.unpack(scope) } end
  names_made = names_made + 1
  local fresh = "x" .. names_made
  return (template:gsub("@", fresh):gsub("([<%[{])(%l+)[>%]}]", function(bracket, kind)
    if bracket == "[" then return variable(kind, scope) end
    if bracket == "{" then return table.insert(scope, { name = fresh, kind = kind }) or "" end
    if kind == "statement" then return expand(kind, scope, depth - 1) end
    if kind == "block" or kind == "loop" then return expand(kind, scope, depth) end
    return expand(kind, scope, name == "statement" and math.random(0, 2) or depth - 1)
  end))
end

-- The source of one function. `size` is from 0, a single expression, to about 3.
function grammar.generate(size)
  names_made = 0
  local scope = { { name = "a", kind = "number" }, { name = "b", kind = "number" }, { name = "c", kind = "vector" } }
  local lines = { "function(p, n, u, v)", "local a, b, c = p.x, v, n" }
  for _ = 1, size do table.insert(lines, expand("statement", scope, size)) end
  local result = size > 0 and "c + vec3(tame(a), tame(b), tame(%s))" or "tame(%s)"
  table.insert(lines, "return " .. result:format(expand("number", scope, 3)))
  return table.concat(lines, "\n  ") .. "\nend"
end

return grammar
