// ranks: 1
// standard: 11.10.4
// rule: MPI_Finalize is collective over connected jobs, so a late child still gets its message
#include "../family.h"
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    MPI_Request request;
    MPI_Comm link = start_family(argc, argv);
    if (is_child) {
        be_late();
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, link, MPI_STATUS_IGNORE);
        observe("intact: %s", all_are(data, 7));
    } else {
        fill(data, 7);
        MPI_Isend(data, LARGE, MPI_INT, 0, 0, link, &request);
        MPI_Request_free(&request);
    }
    MPI_Comm_free(&link);
    finish();
}
