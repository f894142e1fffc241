-- A labelled data set: one scene from many sides, with depth, flow, masks, boxes, poses and cameras.
--   rtlua dataset.lua [views]            or in shards:  rtlua dataset.lua --shard 1/4  (2/4, ...)
local coco, nerf = require "coco", require "nerf"

local VIEWS, SIZE = tonumber(arg[1]) or 40, 320

local function part(name, shape) return { name = name, shape = shape } end

-- A model's :parts() would serve too.
local kinds = {
  { name = "pawn", parts = { part("foot", cone(vec3.zero, { 0, 0.45, 0 }, 0.18)),
    part("head", sphere({ 0, 0.42, 0 }, 0.11)) } },
  { name = "crate", parts = { part("tub", box({ -0.16, 0, -0.16 }, { 0.16, 0.25, 0.16 })),
    part("lid", box({ -0.18, 0.25, -0.18 }, { 0.18, 0.3, 0.18 })) } },
  { name = "jar", parts = { part("body", cylinder(vec3.zero, { 0, 0.4, 0 }, 0.15)),
    part("cap", cylinder({ 0, 0.4, 0 }, { 0, 0.48, 0 }, 0.1)) } },
}

-- Each part has a tag. `owners` gives its object, and the categories are places in `kinds` and `part_kinds`.
local shapes, poses, categories, owners, part_kinds, part_categories = {}, {}, {}, {}, {}, {}
for _, kind in ipairs(kinds) do
  kind.first_part = #part_kinds
  for _, each in ipairs(kind.parts) do table.insert(part_kinds, { name = kind.name .. " " .. each.name }) end
end
for object = 1, 9 do
  local kind, turn, out = kinds[object % #kinds + 1], math.rad(137.5 * object), 0.36 * math.sqrt(object - 0.5)
  local cos, sin = math.cos(turn), math.sin(turn)
  categories[object] = object % #kinds + 1
  poses[object] = { { cos, 0, sin, out * cos }, { 0, 1, 0, -0.2 }, { -sin, 0, cos, -out * sin }, { 0, 0, 0, 1 } }
  for i, each in ipairs(kind.parts) do
    local id, paint = #shapes + 1, material.principled(color.hsv(math.random(360), 0.7, 0.9), object % 3 // 2, 0.35)
    shapes[id] = each.shape:with(paint):transform(poses[object]):tag(id)
    owners[id], part_categories[id] = object, kind.first_part + i
  end
end
local floor = disk({ 0, -0.2, 0 }, vec3.up, 1.35, material.lambertian(texture.checker(0.17, 0.5, 0.35)))
local world = group { shapes, floor }

-- A rising spiral. NeRF code expects cameras 4 from the origin, and a scene within 1.5 of it.
local function camera_at(number)
  local from = vec3(0, 0, 4):rotate(vec3.left, 15 + 45 * number / VIEWS):rotate(vec3.up, 19 * number)
  return camera { lookfrom = from, lookat = vec3.zero, vfov = 40 }
end

local function product(a, b)
  local rows = { {}, {}, {}, {} }
  for i, row in ipairs(a) do
    for j = 1, 4 do rows[i][j] = row[1] * b[1][j] + row[2] * b[2][j] + row[3] * b[3][j] + row[4] * b[4][j] end
  end
  return rows
end

local views, seen_poses, splits = {}, {}, { train = {}, val = {}, test = {} }
for number = 1, VIEWS do
  local view, name = camera_at(number), ("images/%04d"):format(number)
  local picture = render {
    world = world, camera = view, background = sky.studio(), transparent = true,
    width = SIZE, height = SIZE, samples = 64, tonemap = "neutral",
    passes = { "depth", "id" }, output = "dataset/images/####.png",
  }
  -- The move to the next view would blur the picture, so flow has a cheap one of its own.
  render { world = world, camera = view:move(camera_at(number + 1)), width = SIZE, height = SIZE, samples = 1,
    passes = "flow", output = "dataset/flow/####.jpg" }

  views[number] = { name = name, camera = view, width = picture.width, height = picture.height }
  table.insert(number % 8 == 2 and splits.val or number % 8 == 3 and splits.test or splits.train, views[number])
  local k, world_to_camera = view:matrices(picture.width, picture.height)
  seen_poses[name] = { k = k, object_to_camera = {} }
  for object, pose in ipairs(poses) do seen_poses[name].object_to_camera[object] = product(world_to_camera, pose) end
end

-- Every shard knows all the cameras. The masks are all there only for the shard that ends last.
json.save("dataset/poses.json", seen_poses)
json.save("dataset/transforms.json", nerf(views, ".png"))
for name, split in pairs(splits) do
  if #split > 0 then json.save(("dataset/transforms_%s.json"):format(name), nerf(split, "")) end
end
for _, view in ipairs(views) do
  local mask <close> = io.open("dataset/" .. view.name .. ".id.png")
  if not mask then return end
end
json.save("dataset/annotations.json", coco("dataset/", views, kinds, categories, owners))
json.save("dataset/parts.json", coco("dataset/", views, part_kinds, part_categories))
