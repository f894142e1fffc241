-- The examples, the docs' snippets, and the layering of the source.
local t = require "harness"

-- Of a video, a few frames. The script still runs through all of them.
local SMALL = "--width 32 -s 2 --every 50 "

local function project_files(pattern)
  return t.shell(("cd %s && find %s -type f | sort"):format(t.quote(t.root), pattern)).out:gmatch("[^\n]+")
end

t.test("every example writes a picture", function()
  local count = 0
  for path in project_files("examples -name '*.lua'") do
    local is_module = t.read(t.root .. "/" .. path):find("\nreturn ")
    if not is_module then t.contains(t.succeeds(SMALL .. t.quote(t.root .. "/" .. path)).err, "wrote ") end
    count = count + 1
  end
  assert(count > 10)
end)

-- The Lua in a page: its `lua` blocks, and what the others give to -e. Lua in any other form is an error.
local function snippets_of(path)
  local snippets = {}
  local prose = t.read(t.root .. "/" .. path):gsub("\n *``` ?(%w*)[^\n]*\n(.-)```", function(language, code)
    if language:lower() == "lua" then snippets[#snippets + 1] = code end
    assert(language:lower() == "lua" or not load(code), path .. " has Lua in a block that does not say so")
    for given in code:gmatch("rtlua [^\n]-%-e '(.-)'") do
      snippets[#snippets + 1] = given:gsub('model%("[^"]*"', 'model("stand-in.obj"')
    end
    return ""
  end)
  assert(not (prose:find("~~~") or prose:find("```") or prose:find("\n\n    ")), path .. " has an unfenced block")
  return snippets
end

t.test("every Lua snippet in the docs runs", function()
  t.write("stand-in.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
  local count = 0
  for path in project_files("README.md docs -name '*.md'") do
    for _, snippet in ipairs(snippets_of(path)) do
      count = count + 1
      local name = ("%s-%d.lua"):format(path:match("(%w+)%.md"), count)
      t.write(name, snippet)
      t.succeeds(SMALL .. name)
    end
  end
  assert(count > 0)
end)

local CORE = { "base", "math", "kernel", "bvh", "image", "scene", "outline", "model", "compile", "device", "caustics",
  "guiding", "post", "render" }
local CLIENTS = { "frames", "lua", "preview", "cli" }

t.test("a folder includes only from those before it, and clients see only the public API", function()
  local allowed = {}
  for _, layers in ipairs { CORE, CLIENTS } do
    for i, folder in ipairs(layers) do
      allowed[folder] = { rtlua = true, base = true }
      for j = 1, i do allowed[folder][layers[j]] = true end
    end
  end
  for path in project_files("src") do
    local folder, text = path:match("^src/(%w+)/"), t.read(t.root .. "/" .. path)
    for included in text:gmatch('#include "(%w+)/') do
      assert(allowed[folder][included], path .. " includes " .. included)
    end
    assert(folder == "lua" or not text:find("#include <l[au][ua]"), path .. " includes Lua")
  end
end)

t.finish()
