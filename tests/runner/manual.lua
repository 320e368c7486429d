-- A page of the manual. One shell runs the "$ " lines of its console blocks, in a copy of the
-- source tree's examples, and each must print what follows it; "..." there stands for any text.
-- A block that opens with "```c file=NAME" is first saved under that name; if the source tree has
-- that file, the block must be its text.
local harness = require("harness")

local COPIED = { "docs", "examples", "models", "scenarios" }
local SEPARATOR = "\30"

---@class Piece
---@field text string part of the page
---@field script? string what it makes the shell do
---@field output? string for a command, what it should print

local function add_commands(pieces, block)
  for line in block:gmatch(".-\n") do
    local last = pieces[#pieces]
    if line:match("^%$ ") then
      pieces[#pieces + 1] = { text = line, script = line:sub(3), output = "" }
    elseif last.output == "" and last.text:match("\\\n$") then
      last.text, last.script = last.text .. line, last.script .. line
    else
      harness.check(last.output, "a console block must begin with a command: %s", line)
      last.output = last.output .. line
    end
  end
end

local function add_file(pieces, name, block)
  local text = harness.read(harness.root .. "/" .. name) or block
  pieces[#pieces + 1] = { text = text, script = ("mkdir -p \"$(dirname %s)\"; printf %%s %s >%s\n")
    :format(harness.quote(name), harness.quote(text), harness.quote(name)) }
end

---@return Piece[]
local function split(page)
  local pieces, done = {}, 1
  for info, first, block, after in page:gmatch("\n```([^\n]*)\n()(.-\n)()```") do
    pieces[#pieces + 1] = { text = page:sub(done, first - 1) }
    if info == "console" then
      add_commands(pieces, block)
    elseif info:match("file=") then
      add_file(pieces, info:match("file=(%S+)"), block)
    else
      pieces[#pieces + 1] = { text = block }
    end
    done = after
  end
  pieces[#pieces + 1] = { text = page:sub(done) }
  return pieces
end

--- The separators keep $?, so that an example can show an exit status.
local function script_of(pieces)
  local lines = { ("exec 2>&1\nend_of_output() { local s=$?; printf %s; return $s; }\n")
    :format(SEPARATOR) }
  for _, piece in ipairs(pieces) do
    lines[#lines + 1] = (piece.script or "") .. (piece.output and "end_of_output\n" or "")
  end
  return table.concat(lines)
end

local function fits(actual, expected)
  local pattern = expected:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.\n?", ".-")
  return actual == expected or actual:match("^" .. pattern .. "$")
end

for _, folder in ipairs(COPIED) do
  harness.run({ "cp", "-r", harness.root .. "/" .. folder, "." })
end
harness.run({ "ln", "-s", harness.build, "build" })

local pieces = split(harness.read(arg[1]))
harness.write(".examples.sh", script_of(pieces))
local next_output = harness.run("bash .examples.sh").stdout:gmatch("(.-)" .. SEPARATOR)

local page = {}
for index, piece in ipairs(pieces) do
  page[index] = piece.text
  if piece.output then
    local actual = harness.check(next_output(), "the shell ended at %s", piece.text)
    actual = actual:gsub("[^\n]$", "%0\n")
    page[index] = piece.text .. (fits(actual, piece.output) and piece.output or actual)
  end
end
harness.matches_file(table.concat(page), arg[1])
