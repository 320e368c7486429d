-- Reads a program whose first comments say how to run it, and whose lines may end in a mark:
-- "wrong" or "right" for a line of only that version, "here" for a line that a finding may name.
local example = {}

---@class Version
---@field text string without the header
---@field marked table<integer, boolean> the lines that a finding may name

local COMMENT_STARTS = { "//", "!", "%-%-", "#" }

example.EXTENSIONS = { "c", "cpp", "f90", "f", "lua" }

---@return string? key, string? value
local function header_entry(line)
  return line:match("^[/!C#-]+ ([%l-]+): *(.-)%s*$")
end

---@return string? mark
local function mark_of(line)
  for _, start in ipairs(COMMENT_STARTS) do
    local word = line:match(start .. " (%l+)%s*$")
    if word == "wrong" or word == "right" or word == "here" then return word end
  end
end

---@return table<string, string> header such as { ranks = "2", mode = "explore" }
function example.header(text)
  local header = {}
  for line in text:gmatch("(.-)\n") do
    local key, value = header_entry(line)
    if not key then break end
    header[key] = value
  end
  return header
end

--- The arguments of mpisim that a header asks for.
---@param header table<string, string> mode, ranks, options and arguments, all optional
function example.command(header, program)
  local words = { header.mode or "run" }
  words[#words + 1] = header.ranks and "-n " .. header.ranks
  words[#words + 1] = header.options
  words[#words + 1] = program
  words[#words + 1] = header.arguments
  return table.concat(words, " ")
end

---@return table<integer, boolean> marked
function example.marked_lines(text)
  local marked, number = {}, 0
  for line in text:gmatch("(.-)\n") do
    number = number + 1
    marked[number] = mark_of(line) and true
  end
  return marked
end

---@param which "wrong"|"right"
---@return Version
function example.version(text, which)
  local lines = {}
  for line in text:gmatch("(.-)\n") do
    local mark = mark_of(line)
    local in_header = #lines == 0 and (line == "" or header_entry(line))
    if not in_header and (not mark or mark == "here" or mark == which) then
      lines[#lines + 1] = line .. "\n"
    end
  end
  local kept = table.concat(lines)
  return { text = kept, marked = example.marked_lines(kept) }
end

return example
