-- Writes files from the API table. Usage: generate.lua OUTPUT_FOLDER WRITER...
-- A writer is a module of this folder, or the path of a Lua file. It returns the text of each file,
-- as a list of lines, by the file's name.
package.path = arg[0]:gsub("[^/]*$", "?.lua;", 1) .. package.path

local function contents(path)
  local file <close> = io.open(path)
  return file and file:read("a")
end

-- A file that stays the same keeps its time, so that what includes it is not built again.
local function write_if_changed(path, text)
  if contents(path) == text then return end
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
end

for index = 2, #arg do
  local writer = arg[index]
  for name, lines in pairs(writer:find("%.lua$") and dofile(writer) or require(writer)) do
    write_if_changed(arg[1] .. "/" .. name, table.concat(lines, "\n") .. "\n")
  end
end
