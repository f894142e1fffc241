-- A labelled data set: one scene from many sides, with depth, instance masks, boxes and cameras.
--   rtlua dataset.lua [views]            or in shards:  rtlua dataset.lua --shard 1/4  (2/4, ...)
local coco, nerf = require "coco", require "nerf"

local VIEWS, SIZE = tonumber(arg[1]) or 24, 320

local kinds = {
  { name = "ball", shape = sphere(vec3(0, 0.5, 0), 0.5) },
  { name = "crate", shape = box(vec3(-0.4, 0, -0.4), vec3(0.4, 0.8, 0.4)) },
  { name = "can", shape = cylinder(vec3.zero, vec3(0, 1.1, 0), 0.35) },
  { name = "cone", shape = cone(vec3.zero, vec3(0, 1.2, 0), 0.45) },
}

-- Each object's tag is its place in `categories`, which says what kind it is.
local objects, categories = {}, {}
for id = 1, 9 do
  categories[id] = id % #kinds + 1
  local paint = material.principled {
    color = color.hsv(math.random(360), 0.7, 0.9), roughness = 0.2 + 0.5 * math.random(), metallic = id % 3 // 2,
  }
  local place = vec3(0.8 * math.sqrt(id - 0.5), 0, 0)
  objects[id] = kinds[categories[id]].shape:with(paint):translate(place):rotate(vec3.up, 137.5 * id):tag(id)
end
local world = group { objects, disk(vec3.zero, vec3.up, 3.2, material.lambertian(texture.checker(0.4, 0.5, 0.35))) }

local views = {}
for number = 1, VIEWS do
  local around, up = math.rad(137.5 * number), math.rad(15 + 45 * number / VIEWS)
  local from = 10 * vec3(math.sin(around) * math.cos(up), math.sin(up), math.cos(around) * math.cos(up))
  local view = camera { lookfrom = from, lookat = vec3(0, 0.3, 0), vfov = 40 }
  local picture = render {
    world = world, camera = view, background = sky.studio(), transparent = true,
    width = SIZE, height = SIZE, samples = 64, tonemap = "neutral",
    passes = { "depth", "id" }, output = "dataset/images/####.png",
  }
  local name = ("images/%04d"):format(number)
  views[number] = { name = name, camera = view, width = picture.width, height = picture.height }
end

-- Every shard knows all the cameras. The masks are all there only for the shard that ends last.
json.save("dataset/transforms.json", nerf(views))
for _, view in ipairs(views) do
  local mask <close> = io.open("dataset/" .. view.name .. ".id.png")
  if not mask then return end
end
json.save("dataset/annotations.json", coco("dataset/", views, kinds, categories))
