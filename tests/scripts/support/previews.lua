-- Starts previews for the tests, and talks to them through curl.
local t = require "harness"
local Preview = {}
Preview.__index = Preview

-- The body and the status of a reply. `options` are curl's.
function Preview:ask(path, options)
  local run = t.shell(("curl -q -s --noproxy '*' --path-as-is -m %d -w '%%{http_code}' %s %s")
    :format(t.patience, options or "", t.quote(self.url .. path)))
  return run.out:sub(1, -4), tonumber(run.out:sub(-3))
end

-- Enough for the server's JSON, which has no spaces and no \u in these tests.
local function from_json(text)
  local strings = {}
  text = text:gsub('\\[\\"]', function(escape) return "\\0" .. escape:byte(2) end)
  text = text:gsub('"[^"]*"', function(quoted) strings[#strings + 1] = quoted; return "@" end)
  local number = 0
  text = text:gsub("[%[%]]", { ["["] = "{", ["]"] = "}" }):gsub("@(:?)", function(colon)
    number = number + 1
    return colon == ":" and "[" .. strings[number] .. "]=" or strings[number]
  end)
  return assert(load("return " .. text, "=reply", "t", { null = false }))()
end

function Preview:json(path, options)
  local body, status = self:ask(path, options)
  assert(status == 200, ("%s: %d %s"):format(path, status, body))
  return from_json(body)
end

function Preview:set(fields) return self:json("set?" .. fields, "-X POST") end

-- The first state for which `condition` holds.
function Preview:wait(condition)
  local state, deadline = self:json("state"), os.time() + t.patience
  while not condition(state) do
    if os.time() > deadline then error("gave up at " .. self:ask("state"), 2) end
    state = self:json("state?after=" .. state.version)
  end
  self.run = state.run
  return state
end

-- Waits for a later run than was last seen, with a problem that has this text.
function Preview:fails(text)
  local seen = self.run
  return self:wait(function(state) return state.run > seen and state.problem:find(text, 1, true) end)
end

function Preview:pixel(x, y)
  local value = self:json(("value?x=%d&y=%d"):format(x or 0, y or 0))
  return value[1] and vec3(value[1], value[2], value[3]), value[4]
end

-- Waits for the finished picture of a later run, and if `expected` is given, for that colour at its top left.
function Preview:shows(expected)
  local seen = self.run
  return self:wait(function(state)
    return state.run > seen and not state.running and state.problem == "" and state.picture
      and state.picture.fresh and state.picture.done
      and (not expected or (self:pixel() - vec3(expected)):length() < 1e-5)
  end)
end

function Preview:image(name)
  t.equal(select(2, self:ask(name or "image.png", "-o got.png")), 200)
  return image.load(t.folder .. "/got.png")
end

-- The ids of the server's children.
function Preview:children()
  return t.shell(("grep -lsx 'PPid:.%d' /proc/[0-9]*/status | cut -d / -f 3"):format(self.id)).out
end

-- Returns the exit status.
function Preview:stop(signal)
  t.shell(("kill -%s %d"):format(signal, self.id))
  self.has_stopped = true
  return select(3, self.pipe:close())
end

-- Under ASan, the status also tells of the server's leaks.
function Preview:__close(problem)
  local status = not self.has_stopped and self:stop("TERM")
  if status and not problem then t.equal(status, 130) end
end

-- Runs the shell code `before`, and then rtlua with these words, in the test's folder.
return function(words, before)
  local pipe = assert(io.popen(("cd %s; %s\necho $$; exec %s 2>/dev/null --preview=0 %s")
    :format(t.quote(t.folder), before or "", t.quote(t.program), words)))
  local preview = { pipe = pipe, id = tonumber(pipe:read("l")), url = pipe:read("l"), run = 0 }
  assert(preview.url, "the preview did not start")
  return setmetatable(preview, Preview)
end
