-- What `mpisim record` adds to a run that only passes one-int messages to wildcards, with the
-- writing of the schedule. Two ranks, since real libraries spin and each needs a core.
local measure = require("measure")
local shell = require("shell")

local MESSAGES = 1000000
local RECORD = shell.quote(measure.mpisim) .. " record --save recorded.schedule -- "

local row = measure.table("Recording", { "library, calls", "plain", "recorded", "cost" })
for _, library in ipairs({ "mpich", "openmpi" }) do
  local program = measure.compile({ "mpicc." .. library }, "wildcards.c", library)
  for _, calls in ipairs({ "recv", "waitall", "waitany", "iprobe" }) do
    local name = library .. " " .. calls
    if measure.wanted(name) then
      local command = measure.real(library, 2, ("%s %s %d"):format(program, calls, MESSAGES))
      local plain, plain_output = measure.seconds(command)
      local recorded, output = measure.seconds(RECORD .. command)
      assert(output == plain_output, name .. ": the checksums differ")
      row(name, measure.time(plain), measure.time(recorded),
        ("%+.0f%%"):format(100 * (recorded / plain - 1)))
    end
  end
end
