-- Sdfs of many solids, of which each point needs only a few, against the same functions in Lua.
local t = require "harness"

local function scattered(count)
  local solids = {}
  for i = 1, count do
    local at = vec3.random(-2, 2)
    solids[i] = i % 4 == 0 and sdf.translate(sdf.rotate(sdf.box(0.5), vec3(1, 2, 3), 7 * i), at)
      or i % 4 == 1 and sdf.capsule(at, at + vec3.random(-0.5, 0.5), 0.15)
      or sdf.sphere(at, 0.3)
  end
  return solids
end

-- By sphere tracing, for a function that is nowhere steeper than 1.5. Nil for a miss.
local function first_crossing(distance, from, direction)
  local along = 0
  while along < 9 do
    local value = distance(from + direction * along)
    if value < 1e-5 then return along end
    along = along + value / 1.5
  end
end

local function is_drawn_as_written(distance)
  local shape, hits = sdf(distance, -3.5, 3.5), 0
  for _ = 1, 30 do
    local from = vec3.random(-1, 1):unit() * 5
    local direction = (vec3.random(-1.5, 1.5) - from):unit()
    local hit, expected = shape:hit(ray(from, direction)), first_crossing(distance, from, direction)
    t.equal(hit ~= nil, expected ~= nil)
    if hit then
      t.near(distance(hit.point), 0, 1e-4)
      t.near(hit.t, expected, 0.01)
      hits = hits + 1
    end
  end
  t.equal(hits >= 10, true)
end

local function by_hand(solids, k)
  return function(p)
    local least = math.huge
    for _, solid in ipairs(solids) do
      local value = solid(p)
      local h = math.max(k - math.abs(least - value), 0) / k
      least = math.min(least, value) - h * h * k / 4
    end
    return least
  end
end

math.randomseed(1)
local some, others = scattered(60), scattered(40)
local groups = {}
for i = 1, 20 do groups[i] = sdf.smooth_union(table.move(some, 3 * i - 2, 3 * i, 1, {}), 0.3) end
local blobs = sdf.smooth_union(some, 0.15)

for _, case in ipairs {
  { "a union", sdf.union(some) },
  { "a smooth union", blobs },
  { "one that is written by hand", by_hand(some, 0.15) },
  { "a union of unions", sdf.union(groups, sdf.union(others)) },
  { "holes", sdf.smooth_difference(sdf.box(3.5), some, 0.1) },
  { "a union grown, scaled and hollow", sdf.shell(sdf.scale(sdf.round(sdf.union(some), 0.4), 0.8), 0.2) },
  { "one union carved by another", sdf.smooth_difference(blobs, sdf.union(others), 0.2) },
  { "a rippled union", function(p) return blobs(p) + 0.2 * math.sin(2 * p.x) - 0.1 end },
} do
  t.test(case[1] .. " has the surface of its function", function() is_drawn_as_written(case[2]) end)
end

t.test("none of many tiny solids is lost", function()
  local beads, centers = {}, {}
  for i = 1, 200 do
    centers[i] = vec3(i % 20 / 4 - 2.4, 2 * math.sin(i), i // 20 / 2 - 2.4)
    beads[i] = sdf.sphere(centers[i], 0.04)
  end
  local shape = sdf(sdf.union(beads), -3, 3)
  for _, center in ipairs(centers) do
    t.near(shape:hit(ray(center + vec3(0, 7, 0), vec3.down)).t, 6.96, 1e-3)
  end
end)

t.finish()
