// A thread's last act is to count down the latch that the main thread waits on.
#include <latch>
#include <mpi.h>
#include <thread>

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    std::latch done(1);
    std::thread helper([&] {
        MPI_Barrier(MPI_COMM_WORLD);
        done.count_down();
    });
    done.wait();
    MPI_Barrier(MPI_COMM_WORLD);
    helper.join();
    MPI_Finalize();
}
