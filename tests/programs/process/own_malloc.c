// ranks: 2
// expect: clean
// allocator: libc
// The program counts what is allocated, also before its own constructors have run.
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

void *libc_malloc(size_t bytes) __asm__("__libc_malloc");

static size_t allocated;

void *malloc(size_t bytes)
{
    allocated += bytes;
    return libc_malloc(bytes);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    assert(allocated > 0);
    MPI_Finalize();
}
