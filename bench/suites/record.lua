-- What `mpisim record` adds to a run that only passes one-int messages to wildcards, with the
-- writing of the schedule. Two ranks, since real libraries spin and each needs a core.
-- The last row is an application.
local measure = require("measure")
local shell = require("shell")

local MESSAGES = 1000000
local RECORD = shell.quote(measure.mpisim) .. " record --save recorded.schedule -- "

local row = measure.table("Recording", { "library, calls", "plain", "recorded", "cost" })

---@param name string
---@param command string
---@param result string the pattern of what both must print
local function compare(name, command, result)
  if not measure.wanted(name) then return end
  local plain, plain_output = measure.seconds(command)
  local recorded, output = measure.seconds(RECORD .. command)
  assert(assert(output:match(result)) == plain_output:match(result), name .. ": the results differ")
  row(name, measure.time(plain), measure.time(recorded),
    ("%+.0f%%"):format(100 * (recorded / plain - 1)))
end

for _, library in ipairs({ "mpich", "openmpi" }) do
  local program = measure.compile({ "mpicc." .. library }, "wildcards.c", library)
  for _, calls in ipairs({ "recv", "waitall", "waitany", "iprobe" }) do
    compare(library .. " " .. calls,
      measure.real(library, 2, ("%s %s %d"):format(program, calls, MESSAGES)), "checksum %d+")
  end
end
compare("LAMMPS", measure.real("openmpi", 2, "lmp -log none -var cells 20 -var steps 200 -in "
  .. shell.quote(measure.sources .. "/melt.in")), "result %S[^\n]*")
