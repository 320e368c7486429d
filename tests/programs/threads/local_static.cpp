// ranks: 1
// expect: clean
// C++ puts the initialisation of a local static before each use.
#include <mpi.h>
#include <thread>

static int world_size()
{
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

static void send_size(int tag)
{
    static const int size = world_size();
    int copy;
    MPI_Sendrecv(&size, 1, MPI_INT, 0, tag, &copy, 1, MPI_INT, 0, tag, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    std::thread first(send_size, 0), second(send_size, 1);
    first.join();
    second.join();
    MPI_Finalize();
}
