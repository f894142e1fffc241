-- Prints the nanoseconds that stock Lua takes for a point of the Mandelbrot set, beyond a call that does nothing.
local SIDE = 600

local function over_grid(shade)
  return function()
    local p = {}
    for row = 0.5, SIDE do
      for column = 0.5, SIDE do
        p.x, p.y = 3 * column / SIDE - 2, 2.5 * row / SIDE - 1.25
        shade(p)
      end
    end
  end
end

local with, without = require "timing"(over_grid(require "mandelbrot"), over_grid(function() return 0.5 end))
print((with - without) / SIDE ^ 2 * 1e9)
