-- The Lua side of functions.c. A body sees only what has no effects.
local PRELUDE = dofile("../scripts/support/grammar.lua").PRELUDE
local names = {}
local SEEN = "vec3 color noise texture ease sdf math table ipairs pairs select type assert error setmetatable"
for name in SEEN:gmatch("%S+") do names[name] = _G[name] end

_G.try_body = function(body)
  -- A body that is a chunk by itself cannot close the function around it, and so run for real.
  local source = PRELUDE .. "return function(p, n, u, v) " .. body .. "\nend"
  local chunk = load(body, "=body", "t") and load(source, "=body", "t", names)
  local compiles, glow = pcall(material.light, chunk and chunk())
  if not compiles then return end
  local light = render { sphere({ 0, 0, -2 }, 1.9, glow), width = 2, height = 2, samples = 1, output = false }:get(1, 1)
  assert(light == light, "NaN in the picture")
end
