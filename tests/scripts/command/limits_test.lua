-- Past each limit in the reference comes a refusal that names it, within a cap on memory and processor time.
local t, m = require "harness", require "measure"

local PREAMBLE = [[
local g, x, up = sphere({0, 0, -3}, 1), vec3.right, vec3.up
local function many(count, value) local list = {} for i = 1, count do list[i] = value end return list end
local function doubled(list) for _ = 1, 60 do list = { list, list } end return list end
local function looped(item) local list = { item } list[2] = list return list end
local function ball(p) return p:length() - 1 end
]]

-- AddressSanitizer reserves terabytes of addresses, so it has a cap of its own.
local SANITIZED = t.read("/proc/self/maps"):find("libasan")
local CAPS = SANITIZED and "ulimit -t 60; export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=2000"
  or "ulimit -t 10; ulimit -v 1000000"

local function run(code, options)
  t.write("s.lua", PREAMBLE .. code)
  return t.shell(CAPS .. '; "$RTLUA" -q -j 2 s.lua ' .. (options or ""))
end

local function refused(cases)
  m.each(cases, function(message, code)
    local result = run(code)
    t.equal(result.status, 1)
    t.contains(result.err, "s.lua:")
    t.contains(result.err, message)
  end)
end

t.test("pictures and films", function()
  t.write("vast.ppm", "P6 30000 30000 255 ")
  refused {
    ["image(32769, 1)"] = "32768", ["image(32768, 8193)"] = "268435456", ["image.load 'vast.ppm'"] = "268435456",
    ["render {width = 32769}"] = "32768", ["render {width = 32768, height = 8193}"] = "268435456",
    ["render {width = 100, aspect_ratio = 1e-9}"] = "32768",
    ["render {samples = 1e9 + 1}"] = "1000000000", ["render {max_depth = 10001}"] = "10000",
    ["render {output = many(17, 'a.png')}"] = "16 files", ["animate(1000001, print)"] = "1000000",
    ["material.light(2e20)"] = "1e+20",
  }
  t.contains(run("", "-j 1025").err, "1024")
end)

t.test("shapes", function()
  refused {
    ["for i = 1, 60 do g = group {g, g:translate(x * 2 ^ i)} end"] = "the limit is 1e+15",
    ["g = light.point(up) for _ = 1, 22 do g = group {g, g} end"] = "the limit is 4000000",
    ["mesh({x, up, -x}, many(10001, many(10000, 1)))"] = "the limit is 100000000",
    ["local v, f = {}, {} for i = 1, 10002 do v[i], f[i] = vec3(i, i % 2 * i + 1, 0), i end mesh(v, {f})"] =
      "10000",
    ["points { print, 1, count = 5e7 + 1 }"] = "50000000", ["g:tag(2 ^ 24)"] = "16777215",
    ["g:spin(up, 1e6 + 1)"] = "1000000",
    ["render {world = {g, g:scale(2), g:translate(x * 1e14)}}"] = "spans too much",
  }
end)

t.test("neither endless recursion nor a long run of choices fills a small stack", function()
  t.write("s.lua", [[
    local function power(x, times) if times == 0 then return 1 end return x * power(x, times - 1) end
    local function steps(p)
      local x = 0
      for i = 1, 12000 do if p.x > i then x = i end end
      return x
    end
    material.light(steps)
    material.light(function(p) return steps(p) + power(p.x, 400) end)
    io.write("compiled")
    material.light(function(p) return power(p.x, -9) end)]])
  local result = t.shell(('ulimit -s %d; "$RTLUA" s.lua'):format(SANITIZED and 4096 or 1024))
  t.equal(result.status .. " " .. result.out, "1 compiled")
  t.contains(result.err, "the limit is 500 deep")
end)

t.test("nesting", function()
  refused {
    ["for _ = 1, 10001 do g = group {g} end"] = "the limit is 10000",
    ["for _ = 1, 1001 do g = {g} end group(g)"] = "the limit is 1000",
    ["for _ = 1, 101 do g = g:move(up) end"] = "the limit is 100",
    ["g = 1 for _ = 1, 101 do g = texture.checker(1, g, 0) end"] = "the limit is 100",
    ["g = ball for _ = 1, 1002 do g = {g} end sdf.union(g)"] = "nested too deep",
    ["g = 1 for _ = 1, 102 do g = {g} end json.save('a.json', g)"] = "100 deep",
  }
end)

t.test("a list that contains itself, or doubles itself 60 times", function()
  refused {
    ["render {world = looped(g)}"] = "contains itself", ["group(doubled(g))"] = "too many shapes",
    ["sdf.union(looped(ball))"] = "holds itself", ["sdf.union(doubled(ball))"] = "the limit is",
    ["json.save('a.json', looped(1))"] = "holds itself", ["json.save('a.json', doubled(1))"] = "the limit is",
  }
end)

local USE = " render {world = g, width = 4, samples = 1}"

t.test("shapes that lie on top of one another", function()
  local PILE = "for i = 1, %d do g = group {g, %s} end "
  local cases = {}
  for _, code in ipairs {
    PILE:format(40, "g:translate(vec3.zero)"), PILE:format(40, "g:translate(x * 1e-6)"),
    PILE:format(40, "g:translate(vec3.random_unit())"), PILE:format(40, "g:rotate(up, i)"),
    PILE:format(40, "g:tag(i)"), PILE:format(40, "g:scale(1.01), sphere(up * 1e6, 1)"),
    PILE:format(24, "g:translate(x * 1e-6)") .. "g = {g, plane(-up, up)}",
    "g = plane(-up, up) " .. PILE:format(40, "g:translate(up)"),
    PILE:format(40, "g:scale(1.01)") .. "g = volume(g, 1)",
    PILE:format(40, "g:scale(1.01)") .. "g:hit(ray(x, up)) g = nil",
  } do
    cases[code .. USE] = "on top of one another"
  end
  refused(cases)
end)

t.test("vast scenes whose shapes stand apart are traced", function()
  m.each({
    sponge = [[g = box(vec3(-0.5), vec3(0.5)) for _ = 1, 8 do local parts = {}
      for i = 0, 26 do
        local at = vec3(i % 3, i // 3 % 3, i // 9) - 1
        if at:length_squared() > 1 then parts[#parts + 1] = g:translate(at):scale(1 / 3) end
      end
      g = group(parts) end g = g:translate(vec3.forward)]],
    lattice = [[for i = 0, 47 do g = group {g, g:translate(({-x, -up, vec3.forward})[i % 3 + 1] * (2 << i // 3))} end]],
    forest = [[g = disk(vec3.zero, up, 0.05) for _, reach in ipairs {x + up, vec3(8), vec3(300, 0, 300), x * 3e4} do
      local parts = {}
      for i = 1, 1000 do parts[i] = g:rotate(up, i):translate(vec3.random(-1, 1) * reach) end
      g = group(parts) end g = {g:translate(up * -10), plane(up * -20, up)}]],
  }, function(code)
    local result = run(code .. USE)
    t.equal(result.status .. result.err, "0")
  end)
end)

t.test("compiled functions", function()
  refused {
    ["material.light(function(p) for _ = 1, 1e8 do p = p * p + 1 end return p end)"] = "the limit is 50000",
    [ [[material.light(function(p) local all, a, b = {}, 0, 1
      for i = 1, 1100 do all[i] = math.sin(p.x * i) a = a + all[i] end
      for i = 1, 1100 do b = b * (all[i] + a) end return b end)]] ] = "the limit is 1000",
    ["local function f(p) return 1 + f(p + 1) end material.light(f)"] = "the limit is 500 deep",
    ["local all = many(65537, 1) material.light(function(p) return all[math.floor(p.x) % #all + 1] end)"] = "65536",
    ["material.light(function(p) return math.floor(p.x) * 1103515245 % 4194305 end)"] = "4194304",
    ["sdf(ball, vec3(-1e12), vec3(1e12))"] = "1e12 across", ["sdf(ball, vec3(2000), vec3(2001))"] = "1000 times",
    ["render {world = volume {g, ball, max_density = 1e4}}"] = "10000",
  }
end)

t.finish()
