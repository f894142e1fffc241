-- The tables that hold constructors and constants, such as `vec3` and `material`.
local t = require "harness"
local rt = require "rtlua"

t.test("a constant cannot be set, but a new name can be added", function()
  t.raises("vec3: 'up' is a constant", function() rt.vec3.up = vec3(1) end)
  t.equal(vec3.up, vec3(0, 1, 0))
  rt.vec3.diagonal = vec3(2)
  t.equal(vec3.diagonal, vec3(2))
end)

t.test("constants are suggested, and missed when a variable has taken the name", function()
  t.raises("did you mean 'forward'?", function() return vec3.foward end)
  t.fails("-e 'vec3 = vec3(1) print(vec3.up)'", "a variable has taken the name")
end)

t.test("a colon in place of the dot gets a hint", function()
  t.raises("call it with a dot and not a colon, as in material.metal(...)", function() material:metal(0.5) end)
  t.raises("as in material.normal(...)", function() material:normal() end)
  t.raises("as in sky.gradient(...)", function() sky:gradient() end)
  t.raises("as in color.hsv(...)", function() color:hsv(0, 1, 1) end)
end)

t.finish()
