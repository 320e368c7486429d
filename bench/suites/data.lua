-- Derived datatypes beside SMPI, and file access beside MPICH, on two ranks.
local measure = require("measure")

local ours = measure.compile({ measure.mpisim, "cc" }, "data.c", "mpisim")

---@param title string
---@param peer string
---@param peer_command string all but the program's arguments
---@param workloads string[]
local function compare(title, peer, peer_command, workloads)
  local row = measure.table(title, { "workload, rounds, size", "mpisim", peer, "ratio" })
  for _, arguments in ipairs(workloads) do
    if measure.wanted(arguments) then
      local time, output = measure.seconds(measure.ours("run", 2, ours .. " " .. arguments))
      local peer_time, peer_output = measure.seconds(peer_command .. " " .. arguments)
      assert(output == peer_output, arguments .. ": the checksums differ")
      row(arguments, measure.time(time), measure.time(peer_time), measure.ratio(peer_time / time))
    end
  end
end

compare("Derived datatypes", "SMPI",
  measure.smpi(2, measure.compile({ "smpicc" }, "data.c", "smpi")),
  { "vector 50000 16", "vector 400 100000", "indexed 400 100000", "structs 400 100000" })
compare("Files", "MPICH",
  measure.real("mpich", 2, measure.compile({ "mpicc.mpich" }, "data.c", "mpich")),
  { "file-blocks 5000 8", "file-blocks 100 100000", "file-strided 10 100000" })
