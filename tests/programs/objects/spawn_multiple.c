// ranks: 2
// expect: clean
// Two commands, one of them soft, get their arguments and numbers. Then the children meet their
// parents a second time, through a published port.
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

static void parent(char *program)
{
    MPI_Info soft;
    MPI_Info_create(&soft);
    MPI_Info_set(soft, "soft", "1,2:10:3");
    int rank, codes[5], children;
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Open_port(MPI_INFO_NULL, port);
        MPI_Publish_name("home", MPI_INFO_NULL, port);
    }
    MPI_Comm link;
    MPI_Comm_spawn_multiple(
        2, (char *[]){program, program}, (char **[]){(char *[]){"0", NULL}, (char *[]){"1", NULL}},
        (int[]){1, 4}, (MPI_Info[]){MPI_INFO_NULL, soft}, 0, MPI_COMM_WORLD, &link, codes);
    MPI_Info_free(&soft);
    MPI_Comm_remote_size(link, &children);
    assert(children == 3 && codes[2] == MPI_SUCCESS && codes[3] == MPI_ERR_SPAWN);
    MPI_Comm_disconnect(&link);

    int sum;
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &link);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, link);
    assert(sum == 2);
    MPI_Comm_disconnect(&link);
    if (rank == 0) {
        MPI_Unpublish_name("home", MPI_INFO_NULL, port);
        MPI_Close_port(port);
    }
}

static void child(MPI_Comm link, int argument)
{
    int *appnum, found, sum;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &appnum, &found);
    assert(found && *appnum == argument);
    MPI_Comm_disconnect(&link);
    MPI_Comm_get_parent(&link);
    assert(link == MPI_COMM_NULL);

    char port[MPI_MAX_PORT_NAME];
    MPI_Lookup_name("home", MPI_INFO_NULL, port);
    MPI_Comm_connect(port, MPI_INFO_NULL, 2, MPI_COMM_WORLD, &link);
    MPI_Allreduce(appnum, &sum, 1, MPI_INT, MPI_SUM, link);
    assert(sum == 1);
    MPI_Comm_disconnect(&link);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm link;
    MPI_Comm_get_parent(&link);
    if (link == MPI_COMM_NULL)
        parent(argv[0]);
    else
        child(link, atoi(argv[1]));
    MPI_Finalize();
}
