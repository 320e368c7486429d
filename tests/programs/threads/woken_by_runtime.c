// ranks: 1
// expect: clean
// C++ waits for a future inside its library. The wake can be a tail call, and so come from here.
#include <assert.h>
#include <dlfcn.h>
#include <linux/futex.h>
#include <mpi.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

static unsigned word;

static void *wake(void *unused)
{
    word = 1;
    syscall(SYS_futex, &word, FUTEX_WAKE, 1);
    return NULL;
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    bool (*await)(void *, unsigned *, unsigned, bool, long, long) = dlsym(
        dlopen("libstdc++.so.6", RTLD_LAZY),
        "_ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5"
        "ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE");
    assert(await);
    pthread_t thread;
    pthread_create(&thread, NULL, wake, NULL);
    await(NULL, &word, 0, false, 0, 0);
    pthread_join(thread, NULL);
    MPI_Finalize();
}
