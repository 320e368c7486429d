-- The statements that give a scenario a program of its own. The simulator and the ranks
-- both read them.
local script = require "models.sandbox.script"

local declarations = {}

---@class Declared
---@field main? fun(world: mpisim.Comm) what each rank of the first job runs
---@field ranks? integer
---@field jobs table<string, fun(world: mpisim.Comm, parent: mpisim.Comm)>
---@field model? string
---@field model_line? integer
---@field topics? table<string, table> what a director has rules for

---@return Declared declared, table<string, any> statements # the statements fill `declared`
function declarations.new()
  local declared, statements = { jobs = {} }, {}

  function statements.ranks(count, main)
    if type(count) == "function" then
      count, main = nil, count
    end
    local counted = count == nil or math.type(count) == "integer" and count > 0 and count < 1 << 31
    if type(main) ~= "function" or not counted then
      error("write ranks(COUNT, function(world) ... end)", 2)
    elseif declared.main then
      error("a scenario has only one ranks(); use job() for processes to spawn", 2)
    end
    declared.ranks, declared.main = count, main
  end

  function statements.job(name, main)
    if type(name) ~= "string" or name == "" or type(main) ~= "function" then
      error("write job(NAME, function(world, parent) ... end)", 2)
    end
    declared.jobs[name] = main
  end

  function statements.model(name)
    if type(name) ~= "string" then
      error('write model "NAME"', 2)
    end
    declared.model, declared.model_line = name, script.line()
  end

  return declared, statements
end

return declarations
