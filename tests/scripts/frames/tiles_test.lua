-- Regions and tiles are held to the whole picture, as one run makes it.
local t = require "harness"

local GLASS = [[
  local job = {
    world = {
      sphere(vec3(0, 0, 0), 1, material.dielectric(1.5)):tag(3),
      sphere(vec3(2, 0, 0), 0.5):move(vec3(0, 0.3, 0)),
      plane(vec3(0, -1.5, 0), vec3.up, FLOOR),
      sphere(vec3(-2, 5, 0), 0.1, material.light(900)),
    },
    camera = camera { lookfrom = vec3(0, 3, 6), lookat = vec3(0, -0.5, 0), vfov = 40, defocus_angle = 1 },
    background = 0.1, width = 45, height = 37, samples = 20,
  }]]

local function write_still(fields)
  t.write("s.lua", ("%s\nfor key, value in pairs { %s } do job[key] = value end\nPICTURE = render(job)")
    :format(GLASS, fields or ""))
end

local function check_part(part, whole, x, y)
  for row = 1, part.height do
    for column = 1, part.width do
      local color, alpha = part:get(column, row)
      local expected, expected_alpha = whole:get(x + column - 1, y + row - 1)
      assert(color == expected and alpha == expected_alpha, ("pixel %d, %d differs"):format(column, row))
    end
  end
end

local function glass(floor)
  local job = load(GLASS .. " return job", "glass", "t", setmetatable({ FLOOR = floor }, { __index = _G }))()
  job.output = false
  return job
end

t.test("a region has the very pixels of the whole, with caustics, a catcher and passes", function()
  for _, floor in ipairs { material.lambertian(0.7), material.shadow_catcher() } do
    local job = glass(floor)
    job.passes, job.transparent = { "depth", "normal", "id" }, true
    local whole = render(job)
    job.region = { 12, 9, 27, 21 }
    local part = render(job)
    t.equal(part.width .. "x" .. part.height, "27x21")
    check_part(part, whole, 12, 9)
    for _, pass in ipairs(job.passes) do check_part(part:pass(pass), whole:pass(pass), 12, 9) end
    job.caustics = false
    assert(t.difference(render(job), part) > 0, "the scene has no caustics")
  end
end)

t.test("and in a room that is guided", function()
  local job = {
    world = { box(vec3(-2, -1, -2), vec3(2, 1, 2)), quad(vec3(-1.9, 0.8, -2), vec3(3.9, 0, 0), vec3(0, 0, 4)),
      quad(vec3(1, 0.9, -0.5), vec3(0.5, 0, 0), vec3(0, 0, 1), material.light(500)) },
    width = 64, height = 48, samples = 300, max_depth = 4, output = false,
  }
  local whole = render(job)
  job.region = { x = 20, y = 30, width = 9, height = 7 }
  local part = render(job)
  check_part(part, whole, 20, 30)
  job.guiding = false
  assert(t.difference(render(job), part) > 0, "the room is not guided")
end)

t.test("--region replaces the script's, which follows a change of size, and --resume tells them apart", function()
  write_still("region = { 11, 1, 10, 37 }")
  t.contains(t.succeeds("s.lua --width 90 --height 74").err, "(20x74,")
  t.contains(t.succeeds("s.lua --region 2,3,4,5").err, "(4x5,")
  t.contains(t.succeeds("s.lua --region 2,3,4,5 --resume").err, "kept s.png")
  t.contains(t.succeeds("s.lua --region 3,3,4,5 --resume").err, "the settings have changed")
  t.fails("s.lua --region 43,1,4,5", "'region' must lie within the frame's 45x37 pixels")
  for _, words in ipairs { "--region 0,1,4,5", "--region 1,1,4", "--region 1,1,4,5,",
    "--tile 3/2", "--tile 1/40000" } do
    t.equal(t.rtlua("s.lua " .. words).status, 2)
  end
  t.raises("'height'", render, { region = { 1, 1, 4 }, output = false })
end)

local function run_tiles(tiles, words, but)
  local paths = {}
  for tile = 1, tiles do
    if tile ~= but then
      paths[#paths + 1] = t.traced(t.succeeds(("s.lua --stats - --tile %d/%d %s"):format(tile, tiles, words or "")))[1]
    end
  end
  return paths
end

t.test("tiles share the work evenly, and join into the files of one run", function()
  write_still("passes = 'depth', transparent = true, output = { 'a.png', 'a.jpg', 'b.pfm' }")
  t.succeeds("s.lua")
  local expected = t.contents(".")
  t.shell("rm a.* b.*")
  t.equal(table.concat(run_tiles(3), " "), ("%d %d %d"):format(13 * 900, 12 * 900, 12 * 900))
  t.equal(t.read("a.png"), nil)
  t.equal(#t.traced(t.succeeds("s.lua --stats - --tile 2/3 --resume")), 0)
  t.equal(t.traced(t.succeeds("s.lua --stats - --resume"))[1], 0)
  t.equal(t.contents("."), expected)
end)

t.test("the last run adds the backdrop, denoising and effects of one run", function()
  write_still("backdrop = '#203050', effects = { effect.bloom(0.2), effect.grain(0.1) }")
  local words = os.getenv("RTLUA_OIDN") and " --denoise" or ""
  t.succeeds("s.lua -o whole.png" .. words)
  run_tiles(2)
  t.equal(table.concat(t.traced(t.succeeds("s.lua --stats - --resume" .. words)), " "), "0")
  assert(t.read("s.png") == t.read("whole.png"))
end)

t.test("tiles and checkpoints outlast a change of effects, and a finished picture does not", function()
  write_still("samples = 200, caustics = false, guiding = false, effects = effect.vignette(tonumber(arg[1]))")
  t.succeeds("s.lua 0.9 -o whole.png")
  run_tiles(2, "0.1")
  t.equal(table.concat(t.traced(t.succeeds("s.lua 0.9 --stats - --resume")), " "), "0")
  assert(t.read("s.png") == t.read("whole.png"))
  t.contains(t.succeeds("s.lua 0.5 --resume").err, "the settings have changed")
  t.interrupt("s.lua 0.1 -s 3000 -j 1 --checkpoint 0.001", "ls s.png.checkpoint", "KILL")
  t.contains(t.succeeds("s.lua 0.9 -s 3000 --resume").err, "going on from")
end)

t.test("it traces the tiles that are missing or damaged, of a region too, and there may be more than rows", function()
  write_still("region = { 5, 18, 30, 4 }")
  t.succeeds("s.lua -o whole.png")
  run_tiles(6, "", 2)
  t.shell("truncate -s -1 s.png.tiles/*-3-of-6")
  local run = t.succeeds("s.lua --resume --stats -")
  t.contains(run.err, "tile 3/6 is still to be traced, because it is damaged")
  t.equal(table.concat(t.traced(run), " "), "600 600 0")
  assert(t.read("s.png") == t.read("whole.png"))
  t.equal(t.files(), "s.lua s.png whole.png")
end)

t.test("tiles outlast a run with other settings, and one that cannot write", function()
  write_still()
  run_tiles(2)
  local tiles = t.contents("s.png.tiles")
  local run = t.succeeds("s.lua --resume -s 1 --stats -")
  t.equal(t.traced(run)[1], 45 * 37)
  t.contains(run.err, "still holds 2 tiles of another run")
  t.equal(t.shell('ulimit -f 1; trap "" XFSZ; "$RTLUA" s.lua --resume').status, 1)
  t.equal(t.contents("s.png.tiles"), tiles)
end)

t.test("a worker that is killed goes on from its checkpoint", function()
  write_still("samples = 1000, caustics = false, guiding = false")
  t.succeeds("s.lua -o whole.png")
  t.interrupt("s.lua --tile 1/2 -j 1 --checkpoint 0.001", "ls s.png.tiles/*.checkpoint", "KILL")
  t.succeeds("s.lua --resume")
  assert(t.read("s.png") == t.read("whole.png"))
  t.equal(t.files(), "s.lua s.png whole.png")
end)

t.test("under `noise`, the rows at the edges of strips are as good as the others", function()
  t.write("s.lua", [[
    render { world = { plane(vec3(0, 0, -1), vec3.backward), plane(vec3(0, -9, 0), vec3.up) }, width = 96, height = 64,
      camera = camera { vfov = 0.01 }, noise = 0.002, output = "s.pfm" }]])
  run_tiles(4)
  t.succeeds("s.lua --resume")
  t.succeeds("s.lua -o whole.pfm")
  -- The view is so narrow that all pixels have one true value.
  local function deviation(name, is_edge)
    local picture, sum, squares, count = image.load(t.shell("pwd").out:gsub("\n", "/") .. name), 0, 0, 0
    for y = 1, picture.height do
      for x = 1, (y % 8 < 2) == is_edge and picture.width or 0 do
        local value = picture:get(x, y).g
        sum, squares, count = sum + value, squares + value ^ 2, count + 1
      end
    end
    return math.sqrt(squares / count - (sum / count) ^ 2)
  end
  for _, is_edge in ipairs { true, false } do
    t.near(deviation("s.pfm", is_edge) / deviation("whole.pfm", is_edge), 1, 0.1)
  end
end)

t.test("with --shard too, a still is split into tiles and a film into frames", function()
  t.write("s.lua", [[
    render { width = 16, height = 8, samples = 1, output = "poster.png" }:save("poster.jpg")
    animate { frames = 4, width = 16, height = 8, samples = 1, output = "f##.png", scene = function() return {} end }]])
  t.equal(table.concat(t.traced(t.succeeds("s.lua --stats - --shard 2/2 --tile 2/2")), " "), "64 128 128")
  t.equal(t.shell("ls").out, "f02.png\nf04.png\nposter.png.tiles\ns.lua\n")
  t.succeeds("s.lua --shard 1/2 --tile 1/2")
  t.equal(table.concat(t.traced(t.succeeds("s.lua --stats - --resume")), " "), "0")
  t.equal(t.files(), "f01.png f02.png f03.png f04.png poster.jpg poster.png s.lua")
end)

t.test("--tile alone splits each frame of a video", function()
  t.write("s.lua", 'for i = 1, 2 do render { width = 16, samples = 1, background = i / 3, output = "a.gif" } end')
  t.succeeds("s.lua -o whole.gif")
  run_tiles(2)
  t.equal(table.concat(t.traced(t.succeeds("s.lua --stats - --resume")), " "), "0 0")
  assert(t.read("a.gif") == t.read("whole.gif"))
  t.equal(t.files(), "a.gif s.lua whole.gif")
end)

t.finish()
