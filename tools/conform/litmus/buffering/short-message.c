// ranks: 1
// standard: 3.2.4
// rule: a short message changes nothing in the receive buffer beyond its own data
#include "../litmus.h"

int main(int argc, char **argv)
{
    char text[] = "........";
    MPI_Status status;
    int count;
    start(argc, argv);
    MPI_Sendrecv("abc", 3, MPI_CHAR, 0, 0, text, 8, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_CHAR, &count);
    observe("%d characters in %s", count, text);
    finish();
}
