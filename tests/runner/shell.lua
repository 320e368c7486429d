-- Commands and files, for the test runner and the tests.
local shell = {}

---@alias Command string|(string|number)[] a line for the shell, or words that it must not touch

---@class Result
---@field status integer 128 + N after signal N
---@field stdout string
---@field stderr string
---@field command string

function shell.quote(word)
  word = tostring(word)
  return word:match("^[%w_./=:+-]+$") or ("'" .. word:gsub("'", [['\'']]) .. "'")
end

---@param command Command
function shell.join(command)
  if type(command) == "string" then return command end
  local words = {}
  for index, word in ipairs(command) do words[index] = shell.quote(word) end
  return table.concat(words, " ")
end

---@return string? text nil if there is no such file
function shell.read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a")
end

function shell.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

local function status_of(_, how, code)
  return how == "signal" and 128 + code or code
end

---@param command Command
---@return integer
function shell.status(command)
  return status_of(os.execute(shell.join(command)))
end

---@param command Command
---@return Result
function shell.run(command)
  local errors = os.tmpname()
  local result = { command = shell.join(command) }
  local pipe = assert(io.popen(("{ %s\n} 2>%s"):format(result.command, errors)))
  result.stdout = pipe:read("a")
  result.status = status_of(pipe:close())
  result.stderr = shell.read(errors)
  os.remove(errors)
  return result
end

---@param command Command
---@param folder? string
---@return string[] lines of its output
function shell.lines(command, folder)
  local lines = {}
  local prefix = folder and "cd " .. shell.quote(folder) .. " || exit\n" or ""
  for line in shell.run(prefix .. shell.join(command)).stdout:gmatch("[^\n]+") do
    lines[#lines + 1] = line
  end
  return lines
end

return shell
