-- Cameras, depth and ids against one another, and the example that writes a data set.
local t, m = require "harness", require "measure"

local WIDTH, HEIGHT = 61, 40
local EYE, AT = vec3(2, 3, 7), vec3(0.3, 0.2, 0)
local CAMERAS = {
  plain = camera { lookfrom = EYE, lookat = AT, vfov = 35 },
  blurred = camera { lookfrom = EYE, lookat = AT, hfov = 50, vup = { 0.3, 1, 0 }, defocus_angle = 5 },
  framed = camera { frame = sphere(AT, 2), lookfrom = EYE, fov = 40 },
  parallel = camera { lookfrom = EYE, lookat = AT, ortho = 5 },
  panorama = camera { lookfrom = EYE, lookat = AT, panorama = true },
}

t.test("a pinhole projects by similar triangles", function()
  t.near({ camera { vfov = 90 }:project({ 1, 0.5, -2 }, 200, 100) }, { 125, 37.5, 2 })
  t.near({ camera { ortho = 4 }:project({ 1, 0.5, -2 }, 200, 100) }, { 125, 37.5, 2 })
  t.near({ camera { panorama = true }:project({ 3, 3, 0 }, 200, 100) }, { 150, 25, math.sqrt(18) })
  t.near(select(3, camera {}:project({ 0, 0, 5 }, 2, 2)), -5)
end)

t.test("the matrices give what :project does", function()
  local point = vec3(1, -0.5, 0.7)
  local function by_row(row, v) return v:dot { row[1], row[2], row[3] } end
  local function times(rows, v) return vec3(by_row(rows[1], v), by_row(rows[2], v), by_row(rows[3], v)) end
  m.each({ CAMERAS.plain, CAMERAS.blurred, CAMERAS.framed }, function(view)
    local k, pose = view:matrices(WIDTH, HEIGHT)
    local seen = times(k, times(pose, point) + { pose[1][4], pose[2][4], pose[3][4] })
    t.near({ seen.x / seen.z, seen.y / seen.z, seen.z }, { view:project(point, WIDTH, HEIGHT) })
    t.equal(table.concat(pose[4], " "), "0.0 0.0 0.0 1.0")
  end)
  t.raises("a panorama has no matrix", CAMERAS.panorama.matrices, CAMERAS.panorama, 4, 2)
end)

-- A point that :project puts at the centre of its pixel, by steps along x and y.
local function centred(view, point)
  local function seen(p) return vec3(view:project(p, WIDTH, HEIGHT)) end
  local goal = seen(point):floor() + 0.5
  for _ = 1, 20 do
    local here = seen(point)
    local by_x, by_y = (seen(point + { 1e-6, 0, 0 }) - here) * 1e6, (seen(point + { 0, 1e-6, 0 }) - here) * 1e6
    local miss, area = goal - here, by_x.x * by_y.y - by_x.y * by_y.x
    point = point + vec3(miss.x * by_y.y - miss.y * by_y.x, miss.y * by_x.x - miss.x * by_x.y, 0) / area
  end
  return point, goal.x + 0.5, goal.y + 0.5, seen(point).z
end

t.test("depth, id and :project agree to the pixel", function()
  m.each(CAMERAS, function(view)
    local world, expected = {}, {}
    for id, near in ipairs { vec3(-1.5, 1, 0), vec3(1.7, -0.9, 1), vec3(0.4, 1.2, -2) } do
      local point, x, y, depth = centred(view, near)
      world[id], expected[x .. " " .. y] = disk(point, vec3.backward, 0.004):tag(id), { id, depth }
    end
    local picture = m.render {
      world = world, camera = view, width = WIDTH, height = HEIGHT, samples = 2, passes = { "depth", "id" },
    }
    local ids, depths = picture:pass("id"), picture:pass("depth")
    for y = 1.0, HEIGHT do
      for x = 1.0, WIDTH do
        local spot = expected[x .. " " .. y]
        t.equal(ids:get(x, y).r, spot and spot[1] or 0)
        if spot then t.near(depths:get(x, y).r, spot[2], 1e-4) else t.equal(depths:get(x, y).r, math.huge) end
      end
    end
  end)
end)

local EXAMPLE = t.quote(t.root .. "/examples/dataset/dataset.lua") .. " 3 --width 48 -s 2 -q "

t.test("the example writes the same data set in shards", function()
  for _, shard in ipairs { "1/2", "2/2" } do t.succeeds(EXAMPLE .. "--shard " .. shard) end
  local in_shards = t.contents("dataset")
  t.contains(in_shards, "annotations.json")
  t.shell("rm -r dataset")
  t.succeeds(EXAMPLE)
  t.equal(t.contents("dataset"), in_shards)
end)

t.test("the example's boxes and runs are those of the mask", function()
  local mask = image(4, 3)
  for _, at in ipairs { { 2, 2 }, { 2, 3 }, { 3, 1 }, { 4, 3 } } do mask:set(at[1], at[2], 5 / 65535) end
  mask:save(t.folder .. "/a.id.png", { bits = 16, gamma = 1 })
  local coco = dofile(t.root .. "/examples/dataset/coco.lua")
  local found = coco(t.folder .. "/", { { name = "a", width = 4, height = 3 } }, { { name = "x" } }, { [5] = 1 })
  t.equal(#found.annotations, 1)
  t.equal(table.concat(found.annotations[1].bbox, " "), "1 0 3 3")
  t.equal(table.concat(found.annotations[1].segmentation.counts, " "), "4 3 4 1")
end)

t.test("the example's NeRF pose has the camera's place with z up, and looks along its -z", function()
  local nerf = dofile(t.root .. "/examples/dataset/nerf.lua")
  local pose = nerf({ { name = "a", camera = CAMERAS.plain, width = 4, height = 3 } }, "").frames[1].transform_matrix
  t.near({ pose[1][4], pose[2][4], pose[3][4] }, EYE:rotate(vec3.right, 90))
  t.near({ pose[1][3], pose[2][3], pose[3][3] }, (EYE - AT):unit():rotate(vec3.right, 90))
  assert(pose[3][2] > 0)
end)

local function times(rows, v, w)
  local function by(row) return v:dot { row[1], row[2], row[3] } + (row[4] or 0) * w end
  return vec3(by(rows[1]), by(rows[2]), by(rows[3]))
end

t.test("the example's files agree, read as the original NeRF code reads them", function()
  t.succeeds(EXAMPLE)
  local function path(name) return t.folder .. "/dataset/" .. name end
  local frames, focal = {}, nil
  for i, split in ipairs { "train", "val", "test" } do
    local meta = json.load(path("transforms_" .. split .. ".json"))
    frames[i], focal = meta.frames[1], 24 / math.tan(meta.camera_angle_x / 2)
    t.equal(select(2, image.load(path(frames[i].file_path .. ".png")):get(1, 1)), 0)
  end
  local first, second = frames[1].transform_matrix, frames[2].transform_matrix
  local depths, flows = image.load(path("images/0001.depth.exr")), image.load(path("flow/0001.flow.exr"))
  local ids, poses = image.load(path("images/0001.id.png"), { linear = true }), json.load(path("poses.json"))
  local areas = {}
  for i = 0, 48 * 48 - 1 do
    local x, y = i % 48 + 1, i // 48 + 1
    local depth, id = depths:get(x, y).r, math.floor(ids:get(x, y).r * 65535 + 0.5)
    if depth > 0 and depth < 100 then
      local seen = vec3(x - 24.5, 24.5 - y, -focal) * depth / focal
      local point = times(first, seen, 1)
      assert(depth > 2 and depth < 6 and point:length() < 1.5 and point.z > -0.201)
      local offset, later = point - times(second, vec3.zero, 1), {}
      for axis = 1, 3 do later[axis] = offset:dot { second[1][axis], second[2][axis], second[3][axis] } end
      t.near(flows:get(x, y), vec3(-later[1], later[2], 0) * focal / later[3] + { 24.5 - x, 24.5 - y, 0 }, 1e-3)
      if id > 0 then -- each object has two parts, which stay near its own y axis
        local pose = poses["images/0001"].object_to_camera[(id + 1) // 2]
        local from_base, axis = seen * vec3(1, -1, -1) - times(pose, vec3.zero, 1), times(pose, vec3.up, 0)
        assert(from_base:cross(axis):length() < 0.26 and math.abs(from_base:dot(axis) - 0.265) < 0.266)
        areas[id] = (areas[id] or 0) + 1
      end
    end
  end
  assert(#json.load(path("parts.json")).annotations > 20)
  for _, part in ipairs(json.load(path("parts.json")).annotations) do
    if part.image_id == 1 then t.equal(part.area, areas[part.instance_id]) end
  end
  for _, object in ipairs(json.load(path("annotations.json")).annotations) do
    local id = 2 * object.instance_id
    if object.image_id == 1 then t.equal(object.area, (areas[id - 1] or 0) + (areas[id] or 0)) end
  end
end)

t.finish()
