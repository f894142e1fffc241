-- Every link in the manual leads to a file, and to its heading: in the checkout, and once installed.
local t = require "harness"

local function has_heading(text, anchor)
  for heading in ("\n" .. text:gsub("```.-```", "")):gmatch("\n#+ ([^\n]+)") do
    if heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then return true end
  end
  return false
end

local function pages_in(root)
  return t.shell(("cd %s && ls README.md CHANGELOG.md docs/*.md"):format(t.quote(root))).out
end

local function check_links(root)
  local count = 0
  for path in pages_in(root):gmatch("[^\n]+") do
    local folder, text = root .. "/" .. path:gsub("[^/]+$", ""), t.read(root .. "/" .. path)
    for _, pattern in ipairs { "%]%(([^):]+)%)", 'src="([^":]+)"', 'href="([^":]+)"' } do
      for link in text:gmatch(pattern) do
        local file, anchor = link:match("^([^#]*)#?(.*)")
        local target <close> = io.open(file == "" and root .. "/" .. path or folder .. file) -- a folder opens too
        assert(target and (anchor == "" or has_heading(target:read("a"), anchor)), path .. " links to " .. link)
        count = count + 1
      end
    end
  end
  assert(count > 100)
end

t.test("in the checkout", function() check_links(t.root) end)

t.test("once installed", function()
  local build = t.program:match("(.*)/")
  local run = t.shell(("DESTDIR=$PWD cmake --install %s --component manual"):format(t.quote(build)))
  assert(run.status == 0, run.err)
  local installed = run.out:match("Installing: ([^\n]*)/README%.md")
  t.equal(pages_in(installed), pages_in(t.root))
  check_links(installed)
end)

t.finish()
