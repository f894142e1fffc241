-- The share of 16 steps that a point takes to escape. Stock Lua and rtlua run this same function.
return function(p)
  local cx, cy = p.x, p.y
  local x, y = cx, cy
  for step = 1, 16 do
    x, y = x * x - y * y + cx, 2 * x * y + cy
    if x * x + y * y > 4 then return step / 16 end
  end
  return 0
end
