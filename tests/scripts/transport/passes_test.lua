-- Passes and tags against closed forms, and their files as ffmpeg reads them.
local t = require "harness"

local ALL = { "depth", "normal", "albedo", "id" }

local function picture(world, fields)
  local all = { world = world, width = 33, height = 25, samples = 4, passes = ALL, output = false }
  for name, value in pairs(fields or {}) do all[name] = value end
  return render(all)
end

local function at(image, pass, x, y) return image:pass(pass):get(x or 17, y or 13).x end
local function wall(z, surface) return quad({ -99, -99, z }, { 198, 0, 0 }, { 0, 198, 0 }, surface) end

t.test("depth is along the axis, in the script's units, and infinite on a miss", function()
  for _, size in ipairs { 1e-6, 1, 1e6 } do
    for _, lens in ipairs { camera { defocus_angle = 20, focus_dist = size }, camera { ortho = size } } do
      local image = picture(quad({ 0, -99, -5 }, { 99, 0, 0 }, { 0, 198, 0 }):scale(size), { camera = lens })
      t.near(at(image, "depth", 18) / size, 5, 1e-4)
      t.near(at(image, "depth", 33, 1) / size, 5, 1e-4)
      t.equal(at(image, "depth", 16), math.huge)
    end
  end
  t.near(at(picture(sphere(vec3.zero, 7), { camera = camera { panorama = true } }), "depth", 3, 5), 7, 1e-4)
end)

t.test("depth and id agree with :project and :hit in every pixel, and are never averaged", function()
  local lens = camera { lookfrom = { 1, 2, 6 }, lookat = vec3.zero, vfov = 40, defocus_angle = 5 }
  local shapes = { sphere({ -1, 0, 0 }, 1):move { 0, 1, 0 }, box(vec3(0.1), vec3(1.2)):rotate(vec3.up, 30) }
  local image = picture({ shapes[1]:tag(10), shapes[2]:tag(20) }, { camera = lens })
  local k, view = lens:matrices(33, 25)
  local from, counts = vec3(1, 2, 6), { [0] = 0, [10] = 0, [20] = 0 }
  local function axis(row) return vec3(table.unpack(view[row], 1, 3)) end
  for y = 1, 25 do
    for x = 1, 33 do
      local toward = axis(1) * ((x - 0.5 - k[1][3]) / k[1][1]) + axis(2) * ((y - 0.5 - k[2][3]) / k[2][2]) + axis(3)
      local nearest, id = nil, 0
      for i, shape in ipairs(shapes) do
        local hit = shape:hit(ray(from, toward))
        if hit and (not nearest or hit.t < nearest.t) then nearest, id = hit, 10 * i end
      end
      t.equal(at(image, "id", x, y), id)
      counts[id] = counts[id] + 1
      if nearest then
        t.near({ lens:project(nearest.point, 33, 25) }, { x - 0.5, y - 0.5, at(image, "depth", x, y) }, 1e-3)
      end
    end
  end
  assert(counts[0] > 20 and counts[10] > 20 and counts[20] > 20)
end)

t.test("normals are in the world's space, and albedo is the first surface's colour", function()
  local lens = camera { lookfrom = { 3, 0, 4 }, lookat = vec3.zero, ortho = 4 }
  for _, kind in ipairs { "lambertian", "metal" } do
    local image = picture(sphere(vec3.zero, 1, material[kind](color(0.2, 0.4, 0.6))), { camera = lens, samples = 32 })
    t.near(image:pass("normal"):get(17, 13), { 0.6, 0, 0.8 }, 0.01)
    t.near(image:pass("albedo"):get(17, 13), { 0.2, 0.4, 0.6 })
    t.near(image:pass("normal"):get(1, 1) + image:pass("albedo"):get(1, 1), 0)
  end
end)

t.test("fog hides nothing in a pass", function()
  local image = picture { wall(-5):tag(3), volume(sphere(vec3.zero, 4), 100, 1):tag(4) }
  t.near({ at(image, "depth"), at(image, "id"), at(image, "albedo") }, { 5, 3, 0.5 }, 1e-4)
end)

t.test("shadow catchers and cut-outs are not there, in a pass", function()
  local catcher = wall(-2, material.shadow_catcher()):tag(1)
  local veil = wall(-1, material.principled { alpha = 0.4 }):tag(2)
  local world = { catcher, sphere({ 0, 0, -6 }, 1):tag(3), volume(sphere({ 0, 0, -4 }, 1), 100, 1) }
  t.equal(at(picture { world, veil }, "id"), 3)
  local image = picture(world)
  t.near({ at(image, "depth"), at(image, "id"), at(image, "albedo") }, { 5, 3, 0.5 }, 1e-4)
  t.equal(at(image, "depth", 1), math.huge)
  t.near({ at(image, "id", 1), at(image, "albedo", 1), image:pass("normal"):get(1, 1).z }, 0)
end)

t.test("the outermost tag wins, in copies, instances and crowds, and from frame to frame", function()
  local balls = { sphere({ 0, 0, -5 }, 1):tag(7), sphere({ 3, 0, -5 }, 1) }
  for _, count in ipairs { 0, 20000 } do
    for i = 1, count do balls[#balls + 1] = sphere({ i, 500, 0 }, 0.4) end
    local crowd = group(balls)
    local cases = { { crowd, 7, 0 }, { crowd:tag(1), 1, 1 }, { crowd:tag(2), 2, 2 }, { crowd:tag(0), 0, 0 },
      { crowd:scale(2):with(material.metal(1)), 7, 0 }, { crowd:tag(1):tag(16777215), 16777215, 16777215 },
      { group { crowd:tag(1):spin(vec3.up, 90), wall(9) }:scale(2):tag(5), 5, 5 } }
    for _, case in ipairs(cases) do
      local image = picture({ case[1], wall(-90):tag(9) }, { samples = 1, passes = "id" })
      t.near({ at(image, "id"), at(image, "id", 25), at(image, "id", 17, 4) }, { case[2], case[3], 9 }, 0)
    end
  end
end)

t.test("mistakes are named", function()
  t.raises("not 'deep'", picture, {}, { passes = { "deep" } })
  t.raises("'passes' must be a list", picture, {}, { passes = { depth = true } })
  t.raises("no id pass", function() picture({}, { passes = { "depth" } }):pass("id") end)
  for _, id in ipairs { -1, 1.5, 1 << 24, "a" } do t.raises("'id'", function() wall(0):tag(id) end) end
end)

local function scene(output, fields)
  return "-e " .. t.quote(([[for i = 1, tonumber(arg[1] or 1) do
    local image = render{world = quad({-9, -9, -2.001}, {9, 0, 0}, {0, 18, 0}, material.lambertian{0.1, 0.2, 0.3})
      :tag(tonumber(arg[2] or 300) + i), width = 2, height = 2, samples = 2, output = %s, %s}
    if arg[3] then print(image:pass("id"):get(1, 1).x) end
  end]]):format(output, fields or 'passes = {"depth", "normal", "albedo", "id"}')) .. " "
end

local function decoded(input, format, layout)
  local values = { layout:unpack(t.shell(("ffmpeg -v error %s -f rawvideo -pix_fmt %s -"):format(input, format)).out) }
  values[#values] = nil
  return values
end

-- The first pixel, of a file in colour.
local function color_in(input)
  local planes = decoded(input, "gbrpf32le", "<ffffffffffff")
  return vec3(planes[9], planes[1], planes[5])
end

local function check_depth(input)
  local depths = decoded(input, "grayf32le", "<ff")
  t.near(depths[1], 2.001, 1e-5) -- which no half float is
  t.equal(depths[2], math.huge)
end

t.test("passes go beside a picture, whose bytes they leave alone", function()
  t.succeeds(scene('"a.png"', ""))
  local plain = t.read("a.png")
  t.succeeds(scene('{"a.png", "a.jpg"}'))
  t.equal(t.read("a.png"), plain)
  t.equal(t.files(), "a.albedo.exr a.depth.exr a.id.png a.jpg a.normal.exr a.png")
  check_depth("-i a.depth.exr")
  t.near(color_in("-i a.normal.exr"), { 0, 0, 1 })
  t.near(color_in("-i a.albedo.exr"), { 0.1, 0.2, 0.3 })
  t.equal(table.concat(decoded("-i a.id.png", "gray16le", "<HH"), " "), "301 0")
  t.succeeds(scene('"a.png"') .. "-- 1 65535")
  t.equal(t.files(), "a.albedo.exr a.depth.exr a.id.exr a.jpg a.normal.exr a.png")
  t.equal(decoded("-i a.id.exr", "grayf32le", "<f")[1], 65536)
end)

t.test("an EXR holds them as layers", function()
  t.succeeds(scene('"a.exr"'))
  t.equal(t.files(), "a.exr")
  t.near(color_in("-layer albedo -i a.exr"), { 0.1, 0.2, 0.3 })
  t.equal(decoded("-layer id -i a.exr", "grayf32le", "<f")[1], 301)
  t.write("b.exr", (t.read("a.exr"):gsub("depth%.Z", "depth.Y"))) -- ffmpeg knows one channel only as Y
  check_depth("-layer depth -i b.exr")
end)

t.test("films, standard output and -o name their passes", function()
  t.succeeds(scene('"a.mp4"', 'passes = "id"') .. "-- 2")
  t.succeeds(scene('"x.png"', 'passes = "id"') .. "-o -")
  t.equal(t.files(), "a.0001.id.png a.0002.id.png a.mp4 image.id.png")
  t.fails([[-e 'for _, name in ipairs{"b.png", "b.jpg"} do render{width = 2, passes = "id", output = name} end']],
    "a pass would overwrite 'b.id.png'")
end)

t.test("shards make the same files, and a skipped frame traces its passes when they are read", function()
  t.succeeds(scene('"whole/##.png"') .. "-j 1 -- 3")
  t.succeeds(scene('"parts/##.png"') .. "--shard 1/2 -- 3")
  t.equal(t.succeeds(scene('"parts/##.png"') .. "--shard 2/2 -- 3 300 read").out, "301.0\n302.0\n303.0\n")
  t.equal(t.contents("parts"), t.contents("whole"))
end)

t.test("the annotations and the manual list the passes that the program has", function()
  local function names(text, pattern)
    local list = {}
    for name in text:gmatch(pattern) do list[#list + 1] = name end
    table.sort(list)
    return table.concat(list, " ")
  end
  local known = names(select(2, pcall(picture, {}, { passes = "?" })), '"([%w_]+)"')
  t.contains(known, "depth")
  t.equal(names(t.read(t.root .. "/types/render.lua"):match("@alias Pass [^\n]*"), '"([%w_]+)"'), known)
  t.equal(names(t.read(t.root .. "/docs/images.md"):match("\n| Pass |.-\n\n"), "\n| `([%w_]+)` |"), known)
end)

t.test("--resume keeps a frame only with its own passes", function()
  local function traced(words) return #t.traced(t.succeeds("--resume --stats - " .. words)) end
  for _, output in ipairs { '"##.png"', '"x##.exr"' } do
    t.equal(traced(scene(output, "") .. "-- 3"), 3)
    t.equal(traced(scene(output) .. "-- 3"), 3)
    t.equal(traced(scene(output) .. "-- 3"), 0)
  end
  local whole = t.contents(".")
  t.shell("rm 01.depth.exr; cp 03.normal.exr 02.normal.exr")
  t.equal(traced(scene('"##.png"') .. "-- 3"), 2)
  t.equal(t.contents("."), whole)
end)

t.finish()
