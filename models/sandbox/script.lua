-- Loads a user's script, and places mistakes in it. A Lua state holds only one.
local pairs = require "models.sandbox.ordered"

local script = {}

local CHUNK = "script" -- models/sandbox/sandbox.c puts the path in its place
local source = ""

---Stops with a mistake at a line of the script.
---@param line integer
---@param format string
function script.fail(line, format, ...)
  error(("%s:%d: %s"):format(CHUNK, line, format:format(...)), 0)
end

---The line that the script has reached, or 1.
---@return integer
function script.line()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      break
    elseif frame.short_src == CHUNK then
      return frame.currentline
    end
  end
  return 1
end

---The first line from `line` on that sets a field, since a table does not know its lines.
---@param key any
---@param line? integer by default, the line that the script has reached
---@return integer
function script.line_of(key, line)
  line = line or script.line()
  local pattern = "%f[%w_]" .. tostring(key):gsub("%p", "%%%0") .. "%s*=[^=]"
  local number = 0
  for text in source:gmatch "[^\n]*\n" do
    number = number + 1
    if number >= line and text:gsub("%-%-.*", ""):find(pattern) then
      return number
    end
  end
  return line
end

-- Lua counts no instructions in a finalizer, so a loop there could not be stopped.
local function setmetatable_without_finalizer(object, meta)
  if type(meta) == "table" and rawget(meta, "__gc") then
    error("__gc is not available here", 2)
  end
  return setmetatable(object, meta)
end

---The globals that reach nothing outside the script, and give the same results every time.
---@return table
local function safe_globals()
  local globals = { pairs = pairs, setmetatable = setmetatable_without_finalizer }
  local names = [[assert error getmetatable ipairs next pcall rawequal rawget rawlen rawset select
    tonumber tostring type math string table utf8 _VERSION]]
  for name in names:gmatch "%S+" do
    globals[name] = _G[name]
  end
  globals._G = globals
  math.randomseed(0)
  return globals
end

---Runs the script with the safe globals and some more, and returns its result.
---@param text string
---@param more table<string, any>
---@return any
function script.run(text, more)
  local globals = safe_globals()
  for name, value in pairs(more) do
    globals[name] = value
  end
  source = text
  local chunk, problem = load(text:gsub("^#![^\n]*", ""), "=" .. CHUNK, "t", globals)
  return (chunk or error(problem, 0))()
end

return script
