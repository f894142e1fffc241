-- animate{frames=, scene=function(t, frame)}: the loop around render().
---@type rtlua
local rt = ...
---@class Support
local support = select(2, ...)

local MAX_FRAMES = 1000000

-- So that after an error, the next frame is not taken for one of this animation's.
local FORGET_FRAMES = setmetatable({}, { __close = function() support.expect_frames(-1) end })

---Reads a call that has fields of its own, and passes on those of render().
---@param owner string
---@param ordered integer How many of its own may come without a name.
---@param own string[]
---@param ... any
---@return table<string, any> fields
function support.read_animation(owner, ordered, own, ...)
  local names = table.move(support.render_fields, 1, #support.render_fields, #own + 1, { table.unpack(own) })
  return support.read_with_options(owner, ordered, names, ...)
end

---@param owner string
---@param fields table<string, any> With `frames`, and what holds for all of them.
---@param loop boolean
---@param scene Scene What differs from frame to frame.
function support.play(owner, fields, loop, scene)
  local frames = math.type(fields.frames) and math.tointeger(fields.frames) or 0
  local expected = ("a whole number from 1 to %d"):format(MAX_FRAMES)
  support.check(owner, "frames", fields.frames, frames >= 1 and frames <= MAX_FRAMES, expected)
  local steps = loop and frames or math.max(frames - 1, 1)
  local _ <close> = FORGET_FRAMES
  for frame = 1, frames do
    local changes = scene((frame - 1) / steps, frame)
    if type(changes) ~= "table" then
      support.fail(owner, "'scene' must return a table of render's fields, not " .. support.describe(changes))
    end
    local job = support.read_arguments(owner, 2, support.render_fields, changes)
    for _, name in ipairs(support.render_fields) do
      if job[name] == nil then job[name] = fields[name] end
    end
    local is_default = job.output == nil
    if is_default then job.output = support.script_name .. ".mp4" end
    if job.output then support.expect_frames(frames - frame, is_default) end
    rt.render(job)
  end
  support.end_animation(owner)
end

function rt.animate(...)
  local fields = support.read_animation("animate", 2, { "frames", "scene", "loop" }, ...)
  support.check("animate", "scene", fields.scene, type(fields.scene) == "function", "a function(t, frame)")
  support.play("animate", fields, support.boolean("animate", "loop", fields.loop, true), fields.scene)
end
