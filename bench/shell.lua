-- Running programs, for the benchmarks that are written in Lua.
local shell = {}

function shell.quote(word) return "'" .. tostring(word):gsub("'", "'\\''") .. "'" end

-- All that the program prints, and whether it ended well.
function shell.try(...)
  local words = { ... }
  for i, word in ipairs(words) do words[i] = shell.quote(word) end
  local pipe = assert(io.popen(table.concat(words, " ") .. " 2>&1"))
  return pipe:read("a"), pipe:close()
end

function shell.output_of(program, ...)
  local text, ok = shell.try(program, ...)
  if not ok then error(program .. " failed:\n" .. text:sub(-600), 0) end
  return text
end

-- A benchmark runs in a folder of its own, and not where the user named the file.
function shell.users_path(path) return path:find("^/") and path or os.getenv("STARTED_IN") .. "/" .. path end

-- Parts the arguments into NAME=VALUE, for the names that `options` has defaults for, and the other words.
function shell.arguments(options)
  local words = {}
  for _, word in ipairs(arg) do
    local name, value = word:match("^(%l+)=(.*)")
    if name and options[name] == nil then error("there is no option '" .. name .. "'", 0) end
    if name then options[name] = value else words[#words + 1] = word end
  end
  return options, words
end

return shell
