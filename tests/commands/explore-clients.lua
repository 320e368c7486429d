-- Three clients reach one port in 3! orders, and `explore` tries each once.
local harness = require("harness")

harness.write("clients.c", [[
#include <mpi.h>
int main(int argc, char **argv)
{
    int rank;
    char port[MPI_MAX_PORT_NAME];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Bcast(port, MPI_MAX_PORT_NAME, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int i = 0; i < (rank == 0 ? 3 : 1); i++) {
        MPI_Comm link;
        (rank == 0 ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, MPI_COMM_SELF,
                                                         &link);
        MPI_Comm_disconnect(&link);
    }
    if (rank == 0)
        MPI_Close_port(port);
    MPI_Finalize();
}
]])
local report = harness.report("explore -n 4 clients.c")
harness.equal(report.verdict, "clean")
harness.equal(report.runs, 6)
