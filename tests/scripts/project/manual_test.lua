-- Holds the man page and the shells' completions to --help.
local t = require "harness"

local PACKAGING = t.root .. "/packaging/"

-- Each spelling of each option in --help, and whether a value must follow it.
local function help_options()
  local options = {}
  for line in t.succeeds("--help").out:gmatch("\n +(%-[^\n]*)") do
    local names = line:gsub("  .*", "")
    for name in names:gmatch("%-%-?%l+") do options[name] = names:find(" %u") ~= nil end
  end
  assert(options["-o"] and options["--help"] == false)
  return options
end

local function listed(options, with_values)
  local names = {}
  for name, has_value in pairs(options) do names[#names + 1] = name .. (with_values and has_value and "=" or "") end
  table.sort(names)
  return table.concat(names, " ")
end

-- What bash offers for the last of these words. "no files" says that it does not fall back on those.
local function bash_offers(...)
  local words = { ... }
  for i, word in ipairs(words) do words[i] = t.quote(word) end
  t.write("complete.bash", ([[
    source %s
    compopt() { echo no files; }
    COMP_WORDS=(rtlua %s) COMP_CWORD=%d
    _rtlua rtlua "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"]]):format(t.quote(PACKAGING .. "completion.bash"), table.concat(words, " "), #words))
  local run = t.shell("bash complete.bash")
  t.equal(run.err, "")
  return run.out
end

t.test("the man page has the options of --help", function()
  local options = {}
  for line in t.read(PACKAGING .. "rtlua.1"):gsub("\\%-", "-"):gmatch("\n%.T[PQ]\n([^\n]*)") do
    for name in line:gmatch(" (%-%-?%l+)") do options[name] = line:find('" \\fI') ~= nil end
  end
  t.equal(listed(options, true), listed(help_options(), true))
end)

t.test("fish knows the options of --help", function()
  local options = {}
  for line in t.read(PACKAGING .. "completion.fish"):gmatch("\ncomplete(.-) %-d ") do
    for kind, name in line:gmatch(" %-([sl]) (%l+)") do
      options[(kind == "s" and "-" or "--") .. name] = line:find(" %-[rx]") ~= nil
    end
  end
  t.equal(listed(options, true), listed(help_options(), true))
end)

t.test("bash offers the long options of --help, but not in place of a value", function()
  local long, offered = {}, {}
  for name, has_value in pairs(help_options()) do
    if name:find("^%-%-") then long[name] = true end
    assert(has_value == not bash_offers(name, "--he"):find("--help", 1, true), name)
  end
  for name in bash_offers("-"):gmatch("%S+") do offered[name] = true end
  t.equal(listed(offered), listed(long))
end)

t.test("bash offers files only where one can stand", function()
  t.equal(bash_offers("sce"), "\n")
  t.equal(bash_offers("-o", ""), "\n")
  t.equal(bash_offers("s.lua", "--", "--he"), "\n")
  t.equal(bash_offers("--width", ""), "no files\n\n")
  t.equal(bash_offers("--shard", "=", "s"), "no files\nslurm\n")
end)

t.finish()
