/* Under a timer whose handler lacks SA_RESTART, calls on files succeed, and calls that wait fail.
 */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void tick(int signal)
{
}

static void wait_in_vain(void)
{
    int ends[2];
    sem_t never;
    assert(pipe(ends) == 0 && sem_init(&never, 0, 0) == 0 && mkfifo("fifo", 0600) == 0);
    pid_t child = fork();
    if (child == 0)
        pause();
    assert(read(ends[0], &(char){0}, 1) < 0 && errno == EINTR);
    assert(sem_wait(&never) < 0 && errno == EINTR);
    assert(wait(NULL) < 0 && errno == EINTR);
    assert(open("fifo", O_RDONLY) < 0 && errno == EINTR);
    assert(kill(child, SIGKILL) == 0 && unlink("fifo") == 0);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    struct sigaction action = {.sa_handler = tick};
    assert(sigaction(SIGALRM, &action, NULL) == 0 && sigaction(SIGALRM, NULL, &action) == 0);
    assert(action.sa_handler == tick && !(action.sa_flags & (SA_RESTART | SA_SIGINFO)));
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
    for (int i = 0; i < 300; i++) {
        FILE *file = fopen("new", "a");
        assert(file && fclose(file) == 0 && rename("new", "old") == 0);
        assert(stat("old", &(struct stat){0}) == 0 && unlink("old") == 0);
    }
    wait_in_vain();
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    assert(signal(SIGALRM, SIG_IGN) == tick);
    return MPI_Finalize();
}
