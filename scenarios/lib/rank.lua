-- A rank's side of a scenario: reads the file again, and runs one of its functions under MPI.
local C = require "scenarios.lib.rank.native"
local comms = require "scenarios.lib.rank.comm"
local declarations = require "scenarios.lib.declarations"
local mpi = require "scenarios.lib.rank.mpi"
local process = require "mpisim.process"
local schema = require "models.sandbox.schema"
local script = require "models.sandbox.script"
local statements = require "scenarios.lib.director.statements"

local function ignore() end

---The simulator has run the top level already, and has shown what it prints.
---@return Declared
local function read_scenario(arguments)
  local declared, globals = declarations.new()
  globals.expect = ignore
  for name in pairs(statements) do
    globals[name] = ignore
  end
  local running = false
  function globals.print(...)
    if running then
      print(...)
    end
  end
  globals.mpi, globals.arg = mpi, arguments
  for name in ("io os coroutine debug require load xpcall collectgarbage"):gmatch "%S+" do
    globals[name] = _G[name]
  end
  C.protect(script.run, process.script_text(), globals)
  running = true
  return declared
end

---@param argv string[] as scenarios/interpreter/main.c describes it
return function(argv)
  local job = argv[4]
  local declared = read_scenario { [0] = argv[3], table.unpack(argv, 5) }
  local main = job == "" and declared.main or declared.jobs[job]

  function comms.command_of(name, arguments)
    if not declared.jobs[name] then
      local advice = next(declared.jobs) and schema.suggest(name, declared.jobs)
      error(("there is no job '%s'; %s"):format(name, advice or "declare it with job()"), 0)
    end
    local command = { argv[1], argv[2], argv[3], name }
    for _, argument in ipairs(arguments) do
      command[#command + 1] = tostring(argument)
    end
    return command
  end

  local span = debug.getinfo(main, "S")
  process.rest_at(span.linedefined)
  C.Init(0, 0)
  C.protect(main, mpi.world, comms.wrap(C.Comm_get_parent(C.OUT_HANDLE)))
  process.rest_at(span.lastlinedefined)
  if not mpi.finalized() then
    mpi.finalize()
  end
end
