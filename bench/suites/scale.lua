-- How time and memory grow with the ranks and with the length of a run.
local measure = require("measure")
local shell = require("shell")

local program = measure.compile({ measure.mpisim, "cc" }, "patterns.c", "mpisim")

--- The largest proportional set size, in MB, of mpisim and all its ranks together.
---@param command string
local function megabytes(command)
  local sampler = shell.quote(measure.sources .. "/peak-memory")
  return tonumber(measure.output(sampler .. " " .. command).stdout) / 1000
end

---@param ranks integer
---@param arguments string
local function command_for(ranks, arguments)
  return ("%s run -n %d %s %s"):format(shell.quote(measure.mpisim), ranks, program, arguments)
end

local row = measure.table("More ranks, on the default cluster",
  { "workload", "1,000 ranks", "10,000 ranks", "growth", "memory at 1,024", "a rank at 10,000" })
for _, arguments in ipairs({ "halo 20 1024", "allreduce 50" }) do
  if measure.wanted(arguments) then
    local few = measure.seconds(command_for(1000, arguments))
    local many = measure.seconds(command_for(10000, arguments), 1)
    -- A longer run, so that a sample falls while all ranks are alive.
    local long = arguments:gsub("%d+", "400", 1)
    row(arguments, measure.time(few), measure.time(many), measure.ratio(many / few),
      ("%.0f MB"):format(megabytes(command_for(1024, long))),
      ("%.2f MB"):format(megabytes(command_for(10000, arguments)) / 10000))
  end
end

row = measure.table("More messages",
  { "workload", "ranks", "memory at 1 million", "at 10 million" })
local function more_messages(name, ranks, per_round)
  local function memory(messages)
    return ("%.0f MB"):format(megabytes(command_for(ranks, name .. " " .. messages // per_round)))
  end
  if not measure.wanted(name) then return end
  row(name, ranks, memory(1000000), memory(10000000))
end
more_messages("pingpong", 2, 2)
more_messages("halo", 10, 20)
more_messages("gather-any", 11, 10)
