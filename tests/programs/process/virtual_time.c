// ranks: 2
// expect: clean
// Every clock, timer and timed wait is on one virtual time. In real time this would take days.
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <mpi.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t rings;
static double mark;

static void ring(int number)
{
    rings++;
}

static double seconds_on(clockid_t id)
{
    struct timespec now;
    clock_gettime(id, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Whether so long has passed since the last such question. */
static int took(double seconds)
{
    double passed = MPI_Wtime() - mark;
    mark += passed;
    return passed > seconds - 0.05 && passed < seconds + 0.05;
}

static void clocks_agree(void)
{
    struct timeval date;
    struct timespec utc;
    struct rusage used;
    assert(time(NULL) == 1735689600);
    double boot = seconds_on(CLOCK_BOOTTIME);
    clock_t ticks = times(&(struct tms){0});
    sleep(3600);
    assert(took(3600));
    assert((int)(seconds_on(CLOCK_MONOTONIC_RAW) - boot) == 3600);
    assert((times(&(struct tms){0}) - ticks) / sysconf(_SC_CLK_TCK) == 3600);
    assert(gettimeofday(&date, NULL) == 0 && date.tv_sec == 1735689600 + 3600);
    assert(timespec_get(&utc, TIME_UTC) && utc.tv_sec == date.tv_sec);
    assert(clock() < CLOCKS_PER_SEC);
    for (time_t end = time(NULL) + 600; time(NULL) < end;)
        continue;
    assert(took(600));
    assert(getrusage(RUSAGE_SELF, &used) == 0 && used.ru_utime.tv_sec == clock() / CLOCKS_PER_SEC);
    assert(used.ru_utime.tv_sec >= 599 && used.ru_utime.tv_sec <= 600);
    clock_gettime(CLOCK_REALTIME, &utc);
    utc.tv_sec += 100;
    assert(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &utc, NULL) == 0 && took(100));
}

static void waits_time_out(void)
{
    int ends[2], epoll = epoll_create1(0);
    assert(pipe(ends) == 0);
    assert(poll(&(struct pollfd){ends[0], POLLIN}, 1, 50000) == 0 && took(50));
    fd_set reads;
    FD_ZERO(&reads);
    FD_SET(ends[0], &reads);
    struct timeval left = {70};
    assert(select(ends[0] + 1, &reads, NULL, NULL, &left) == 0 && left.tv_sec == 0 && took(70));
    struct epoll_event event = {EPOLLIN};
    epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event);
    assert(epoll_wait(epoll, &event, 1, 90000) == 0 && took(90));
    assert(write(ends[1], "", 1) == 1 && epoll_wait(epoll, &event, 1, 90000) == 1 && took(0));
}

static void timers_ring(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring}, NULL);
    alarm(100);
    assert(sleep(400) == 300 && rings == 1 && took(100));
    alarm(200);
    assert(pause() == -1 && errno == EINTR && rings == 2 && took(200));
    alarm(20);
    for (int found; rings == 2;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
    assert(took(20));
    setitimer(ITIMER_REAL, &(struct itimerval){{10}, {10}}, NULL);
    while (rings < 8)
        time(NULL);
    assert(took(50) && alarm(0) == 10);

    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    timer_t timer;
    timer_create(CLOCK_REALTIME, &(struct sigevent){{7}, SIGUSR1, SIGEV_SIGNAL}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value = {300}}, NULL);
    siginfo_t cause;
    assert(sigtimedwait(&wanted, &cause, &(struct timespec){100}) == -1 && took(100));
    assert(sigwaitinfo(&wanted, &cause) == SIGUSR1 && cause.si_value.sival_int == 7 && took(200));
    timer_delete(timer);

    int descriptor = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(descriptor, 0, &(struct itimerspec){{60}, {60}}, NULL);
    uint64_t count;
    assert(read(descriptor, &count, sizeof count) > 0 && count == 1 && took(60));
    sleep(200);
    assert(read(descriptor, &count, sizeof count) > 0 && count == 3 && took(200));
    close(descriptor);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    clocks_agree();
    waits_time_out();
    timers_ring();
    return MPI_Finalize();
}
