-- The processor's seconds for each of two jobs. They take turns, and the best of several counts,
-- because other work on a machine only ever adds time.
return function(first, second)
  local best = { math.huge, math.huge }
  for _ = 1, 9 do
    for i, job in ipairs { first, second } do
      local start = os.clock()
      job()
      best[i] = math.min(best[i], os.clock() - start)
    end
  end
  return best[1], best[2]
end
