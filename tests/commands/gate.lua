-- What lets a test suite pass under mpiexec, and what it must not hide.
local harness = require("harness")

harness.write("suite.c", [[
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv)
{
    int rank, failures = 0, data[2] = {0};
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    failures += MPI_Comm_size(MPI_COMM_NULL, data) != MPI_SUCCESS;
    MPI_Irecv(data, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, &request);
    MPI_Send((int[]){1, 2}, 2, MPI_INT, !rank, 0, MPI_COMM_WORLD);
    failures += MPI_Waitall(1, &request, MPI_STATUSES_IGNORE) != MPI_SUCCESS;
    if (strcmp(argv[1], "fatal") == 0 && rank == 1)
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    failures += MPI_Send(data, 1, MPI_INT, 0, -5, MPI_COMM_WORLD) != MPI_SUCCESS;
    if (strcmp(argv[1], "types") == 0)
        MPI_Bcast(data, rank ? 1 : 4, rank ? MPI_INT : MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return failures != 3;
}
]])

local function rules_of(arguments, status)
  local report, result = harness.report(arguments)
  harness.equal(result.status, status)
  local rules = {}
  for _, finding in ipairs(report.findings) do rules[#rules + 1] = finding.rule end
  return table.concat(rules, " "), result.stderr, report
end

local allowed, notes = "run -n 2 --allow-returned-errors ", ("error-returned "):rep(3):sub(1, -2)
local rules, text = rules_of("run -n 2 suite.c plain", 1)
harness.equal(rules, "null-handle message-truncated invalid-tag")
harness.contains(text, "if that is what it tests, --allow-returned-errors")
rules, text = rules_of(allowed .. "suite.c plain", 0)
harness.equal(rules, notes)
harness.contains(text, "without --allow-returned-errors, this is the error message-truncated")
local explored = select(3, rules_of("explore -n 2 --allow-returned-errors suite.c plain", 0))
harness.equal(explored.proved, false)

harness.equal(rules_of(allowed .. "suite.c fatal", 1), "invalid-tag error-returned error-returned")
harness.equal(rules_of(allowed .. "suite.c types", 1), "collective-type-mismatch " .. notes)
harness.equal(rules_of(allowed .. "--suppress collective-type-mismatch suite.c types", 0), notes)

harness.write("uncaught.py", "from mpi4py import MPI\nMPI.COMM_WORLD.Send(b'', 9)\n")
rules = rules_of(allowed .. "/usr/bin/python3 uncaught.py", 1)
harness.equal(rules, "script-failed error-returned")

harness.contains(select(2, rules_of("run -n 2 true", 2)), "--allow-no-mpi")
harness.lacks(select(2, rules_of("run -n 2 false", 2)), "--allow-no-mpi")
harness.equal(rules_of("run -n 2 --allow-no-mpi true", 0), "mpi-not-used")
harness.equal(select(3, rules_of("explore -n 2 --allow-no-mpi true", 0)).proved, false)
harness.equal(rules_of("run -n 2 --allow-no-mpi false", 1), "rank-failed mpi-not-used")

harness.run('ln -s "$(command -v mpisim)" mpiexec')
local options = "MPISIM_OPTIONS='--allow-returned-errors --allow-no-mpi' "
harness.equal(harness.run(options .. "./mpiexec -n 2 suite.c plain").status, 0)
harness.equal(harness.run(options .. "./mpiexec -n 2 true").status, 0)
