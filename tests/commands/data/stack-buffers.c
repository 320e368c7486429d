/* Without an argument this is right. Each argument makes the fault on the line that names it. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define SELF MPI_COMM_SELF

static const char *fault = "";
static float table[6];

static int has(const char *name)
{
    return strcmp(fault, name) == 0;
}

/* Half of the arguments of MPI_Sendrecv are pushed onto the stack. */
__attribute__((noinline)) static void exchange(void)
{
    double out[6] = {0}, in[6];
    int few[2] = {0}, other[2];
    MPI_Sendrecv(few, 2, MPI_INT, 0, 0, other, 2, MPI_INT, 0, 0, SELF, MPI_STATUS_IGNORE);
    MPI_Sendrecv(out, 6, MPI_DOUBLE, 0, 0, in, 6, MPI_DOUBLE, 0, 0, SELF, MPI_STATUS_IGNORE);
    if (has("long"))
        MPI_Sendrecv(out, 1, MPI_DOUBLE, 0, 0, in, 7, MPI_DOUBLE, 0, 0, SELF, /* long */
                     MPI_STATUS_IGNORE);
}

__attribute__((noinline)) static void exchange_aligned(void)
{
    _Alignas(64) double out[8] = {0};
    _Alignas(64) int in[16];
    MPI_Sendrecv(out, 64, MPI_BYTE, 0, 0, in, 64, MPI_BYTE, 0, 0, SELF, MPI_STATUS_IGNORE);
    MPI_Bcast(in, 16, MPI_INT, 0, SELF);
}

__attribute__((noinline)) static void start(MPI_Request *request)
{
    int gone[4] = {0};
    MPI_Isend(gone, 4, MPI_INT, 0, 1, SELF, request);
}

int main(int argc, char **argv)
{
    fault = argc > 1 ? argv[1] : "";
    MPI_Init(&argc, &argv);
    exchange();
    exchange_aligned();

    int sent = argc, received = 0, four[4];
    MPI_Bcast(&sent, 1, has("type") ? MPI_FLOAT : MPI_INT, 0, SELF);   /* type */
    MPI_Bcast(table, 6, has("static") ? MPI_INT : MPI_FLOAT, 0, SELF); /* static */
    if (has("twin"))
        MPI_Bcast(&sent, -argc, MPI_INT, 0, SELF); /* twin */
    else
        MPI_Bcast(&sent, 1, MPI_INT, 0, SELF);

    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, 0, 0, SELF, &request);
    MPI_Send(&sent, 1, MPI_INT, 0, 0, SELF);
    if (has("early"))
        printf("%d\n", received); /* early */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (has("returned")) {
        start(&request);
        MPI_Recv(four, 4, MPI_INT, 0, 1, SELF, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* returned */
    }
    return MPI_Finalize();
}
