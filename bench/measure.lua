-- What the suites share: building programs, timing commands, and printing tables.
local json = require("dkjson")
local shell = require("shell")

---@class Measure
---@field sources string the bench folder
---@field work string where programs are built
---@field mpisim string
local measure = {}
local runs, only

---@param root string
---@param build string
---@param run_count integer
---@param filter string
function measure.setup(root, build, run_count, filter)
  measure.sources, measure.work = root .. "/bench", build .. "/bench"
  measure.mpisim, runs, only = build .. "/mpisim", run_count, filter
  shell.status({ "mkdir", "-p", measure.work })
  io.stdout:setvbuf("line")
end

---@param name string
---@return boolean
function measure.wanted(name)
  return name:find(only, 1, true) ~= nil
end

--- Runs a command that must succeed.
---@param command Command
---@return Result
function measure.output(command)
  local result = shell.run(("cd %s && %s </dev/null"):format(shell.quote(measure.work),
    shell.join(command)))
  if result.status ~= 0 then
    io.stderr:write(("`%s` failed with status %d:\n%s"):format(shell.join(command), result.status,
      result.stderr))
    os.exit(1)
  end
  return result
end

--- Compiles a source of the bench folder at -O2, and returns the program, quoted for the shell.
---@param compiler string[]
---@param source string
---@param suffix string tells this build from others of the same source
---@return string
function measure.compile(compiler, source, suffix)
  local program = ("%s/%s.%s"):format(measure.work, source:match("([^/]*)%.%w+$"), suffix)
  measure.output(shell.join(compiler) .. " " ..
    shell.join({ "-O2", measure.sources .. "/" .. source, "-o", program }))
  return shell.quote(program)
end

--- The median wall time in seconds, and what the last run printed.
---@param command string
---@param most_runs? integer for a command that takes very long
---@return number seconds, string output
function measure.seconds(command, most_runs)
  measure.output({ "hyperfine", "--shell=none", "--runs", math.min(runs, most_runs or runs),
    "--export-json", "times.json", "--output", "./output.txt", command })
  local times = json.decode(shell.read(measure.work .. "/times.json"))
  return times.results[1].median, assert(shell.read(measure.work .. "/output.txt"))
end

--- The mean processor time of the command and all its children, and what the last run printed.
---@param command string
---@return number seconds, string output
function measure.processor_seconds(command)
  local _, output = measure.seconds(command)
  local times = json.decode(shell.read(measure.work .. "/times.json")).results[1]
  return times.user + times.system, output
end

---@param verb string "run" or "explore", and any options
---@param ranks integer|string
---@param rest string the program and its arguments
---@return string
function measure.ours(verb, ranks, rest)
  return ("%s %s -n %s --platform %s %s"):format(shell.quote(measure.mpisim), verb, ranks,
    shell.quote(measure.sources .. "/cluster.xml"), rest)
end

---@param ranks integer|string
---@param rest string
---@return string
function measure.smpi(ranks, rest)
  return ("smpirun -np %s -platform %s --cfg=smpi/simulate-computation:no %s"):format(ranks,
    shell.quote(measure.sources .. "/cluster.xml"), rest)
end

local LOOPBACK_LAUNCHERS = {
  mpich = "env UCX_TLS=self,sm UCX_NET_DEVICES=lo mpiexec.mpich -launcher fork -hosts 127.0.0.1 "
    .. "-localhost 127.0.0.1",
  openmpi = "mpirun.openmpi --allow-run-as-root --oversubscribe --host localhost:4096 "
    .. "--bind-to none --mca pml ob1 --mca btl self,vader,tcp --mca btl_tcp_if_include lo "
    .. "--mca oob_tcp_if_include lo --mca osc ^ucx --mca mpi_yield_when_idle YIELD",
}

--- Open MPI's ranks yield only if they outnumber the cores, which is its best case.
---@param library "mpich"|"openmpi"
---@param ranks integer|string
---@param rest string
---@return string
function measure.real(library, ranks, rest)
  local is_crowded = tonumber(ranks) > tonumber(measure.output("nproc").stdout)
  local launcher = LOOPBACK_LAUNCHERS[library]:gsub("YIELD", is_crowded and "1" or "0")
  return ("%s -n %s %s"):format(launcher, ranks, rest)
end

--- Starts a Markdown table, and returns a function that prints a row of it.
---@param title string
---@param columns string[]
---@return fun(...: string|integer)
function measure.table(title, columns)
  local function row(...) print("| " .. table.concat({ ... }, " | ") .. " |") end
  print(("\n%s\n"):format(title))
  row(table.unpack(columns))
  print("|---" .. ("|--:"):rep(#columns - 1) .. "|")
  return row
end

---@param seconds number
---@return string
function measure.time(seconds)
  return ("%.3f s"):format(seconds)
end

---@param ratio number
---@return string
function measure.ratio(ratio)
  return ("%.1fx"):format(ratio)
end

---@param ratios number[]
---@return number
function measure.geometric_mean(ratios)
  local sum = 0
  for _, ratio in ipairs(ratios) do sum = sum + math.log(ratio) end
  return math.exp(sum / #ratios)
end

return measure
