#!/usr/bin/env bash
# A lock that is taken inside malloc is not followed, since that would enter malloc again.
[ -z "${SANITIZED:-}" ] || exit 77

cat >allocator.c <<'END'
#include <pthread.h>
#include <stdlib.h>
void *__libc_malloc(size_t), *__libc_realloc(void *, size_t);
static _Thread_local int depth __attribute__((tls_model("initial-exec")));
static pthread_mutex_t arena = PTHREAD_MUTEX_INITIALIZER;
static unsigned turn;
static void enter(void)
{
    if (depth++ > 0)
        abort();
    turn++;
    pthread_mutex_lock(&arena);
    pthread_mutex_unlock(&arena);
    depth--;
}
void *malloc(size_t bytes) { enter(); return __libc_malloc(bytes); }
void *realloc(void *block, size_t bytes) { enter(); return __libc_realloc(block, bytes); }
int allocations(void) { return turn; }
END
cat >program.c <<'END'
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
int allocations(void);
static void *work(void *unused) { return malloc(1); }
int main(int argc, char **argv)
{
    int level, before = allocations();
    pthread_t thread;
    void *block;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, &block);
    free(block);
    free(work(NULL));
    MPI_Finalize();
    return allocations() == before;
}
END
cc -shared -fPIC -pthread allocator.c -o liballocator.so
read -ra compile < <(mpisim cc -showme:compile)
read -ra link < <(mpisim cc -showme:link)
cc "${compile[@]}" -pthread program.c -o program "${link[@]}" -L. -lallocator -Wl,-rpath,"$PWD"
mpisim run --strict -n 2 ./program
