-- Debian's LAMMPS and PETSc under `mpisim run`, with its default checks, beside Open MPI.
local measure = require("measure")
local shell = require("shell")

local petsc = measure.output("echo /usr/lib/petscdir/petsc*/*-real/lib/python3/dist-packages")
local applications = {
  { "LAMMPS", "lmp -log none -var cells 20 -var steps 200 -in "
    .. shell.quote(measure.sources .. "/melt.in") },
  { "PETSc", ("env PYTHONPATH=%s /usr/bin/python3 %s 600")
    :format(petsc.stdout:gsub("\n", ""), shell.quote(measure.sources .. "/laplacian.py")) },
}

local function open_mpi(ranks, rest)
  return "env OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 " .. measure.real("openmpi", ranks, rest)
end

local row = measure.table("Programs that were built for Open MPI",
  { "application", "ranks", "mpisim", "Open MPI", "share of its time", "result of both" })
for _, application in ipairs(applications) do
  local name, command = table.unpack(application)
  for _, ranks in ipairs(measure.wanted(name) and { 2, 16 } or {}) do
    local time, output = measure.seconds(measure.ours("run", ranks, command))
    local peer_time, peer_output = measure.seconds(open_mpi(ranks, command))
    local answer = assert(output:match("result (%S[^\n]*)"), "there is no result")
    assert(answer == peer_output:match("result (%S[^\n]*)"), name .. ": the results differ")
    row(name, ranks, measure.time(time), measure.time(peer_time), ("%.2f"):format(time / peer_time),
      answer)
  end
end
