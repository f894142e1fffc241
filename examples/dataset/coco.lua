-- The contents of a COCO annotation file, from the id masks on disk.

-- For each id in a mask: its area, its box, and its runs. COCO counts pixels down each column in
-- turn, and a list of runs starts with one outside the object.
local function measure(mask, owners)
  local found = {}
  for x = 0, mask.width - 1 do
    for y = 0, mask.height - 1 do
      local id, at = math.floor(mask:get(x + 1, y + 1).r * 65535 + 0.5), x * mask.height + y
      if id > 0 then
        id = owners[id] or id
        found[id] = found[id] or { area = 0, left = x, top = y, bottom = y, runs = {} }
        local object = found[id]
        if object.next ~= at then table.move({ at - (object.next or 0), 0 }, 1, 2, #object.runs + 1, object.runs) end
        object.runs[#object.runs] = object.runs[#object.runs] + 1
        object.area, object.next, object.right = object.area + 1, at + 1, x
        object.top, object.bottom = math.min(object.top, y), math.max(object.bottom, y)
      end
    end
  end
  for _, object in pairs(found) do
    local rest = mask.width * mask.height - object.next
    object.runs[#object.runs + 1] = rest > 0 and rest or nil
  end
  return found
end

-- `categories` gives, for each instance, a place in `kinds`. Each id is an instance, unless `owners` gives it one.
return function(folder, views, kinds, categories, owners)
  local set = { info = { description = "rendered by rtlua" }, images = {}, categories = {}, annotations = {} }
  for id, kind in ipairs(kinds) do set.categories[id] = { id = id, name = kind.name } end
  for number, view in ipairs(views) do
    set.images[number] = { id = number, file_name = view.name .. ".png", width = view.width, height = view.height }
    for id, object in pairs(measure(image.load(folder .. view.name .. ".id.png", { linear = true }), owners or {})) do
      set.annotations[#set.annotations + 1] = {
        id = #set.annotations + 1, image_id = number, category_id = categories[id], instance_id = id,
        bbox = { object.left, object.top, object.right - object.left + 1, object.bottom - object.top + 1 },
        segmentation = { size = { view.height, view.width }, counts = object.runs },
        area = object.area, iscrowd = 0,
      }
    end
  end
  return set
end
