#include "core/system/interruption.h"

#include <glib.h>
#include <stdatomic.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_SECONDS = 1, LAST_COMPUTING_SECONDS = 3 };
enum { STATUS_INCONCLUSIVE = 3, STATUS_SIGNALLED = 128 };

static atomic_int first_signal;
static clock_t last_tick; /* of user time, which a busy machine does not use up */
static int64_t deadline_us;

static clock_t user_ticks(void)
{
    struct tms used;
    times(&used);
    return used.tms_utime;
}

/* Alarms break any call that blocks, such as a write that nobody reads. */
static void keep_ringing(int signal)
{
    static const char words[] = "mpisim: stopped before the report was finished\n";
    if (user_ticks() > last_tick) {
        G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, words, sizeof words - 1);
        _exit(first_signal == INTERRUPTION_TIME_LIMIT ? STATUS_INCONCLUSIVE
                                                      : STATUS_SIGNALLED + first_signal);
    }
    alarm(1);
}

static void note(int signal)
{
    if (!atomic_compare_exchange_strong(&first_signal, &(int){0}, signal))
        return;
    last_tick = user_ticks() + LAST_COMPUTING_SECONDS * sysconf(_SC_CLK_TCK);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = keep_ringing}, NULL);
    alarm(1);
}

void interruption_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        /* nohup's wish is respected. */
        if (signals[i] == SIGHUP && sigaction(SIGHUP, NULL, &before) == 0 &&
            before.sa_handler == SIG_IGN)
            continue;
        sigaction(signals[i], &(struct sigaction){.sa_handler = note}, NULL);
    }
}

void interruption_set_limit(double seconds)
{
    int64_t left_us = (int64_t)(seconds * G_USEC_PER_SEC);
    deadline_us = g_get_monotonic_time() + left_us;
    sigaction(INTERRUPTION_TIME_LIMIT, &(struct sigaction){.sa_handler = note}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = INTERRUPTION_TIME_LIMIT};
    struct itimerspec end = {
        .it_value = {left_us / G_USEC_PER_SEC + GRACE_SECONDS, left_us % G_USEC_PER_SEC * 1000}};
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0)
        timer_settime(timer, 0, &end, NULL);
}

int64_t interruption_deadline_us(void)
{
    return deadline_us;
}

int interruption_signal(void)
{
    return first_signal;
}

bool interruption_is_due(void)
{
    return first_signal || (deadline_us != 0 && g_get_monotonic_time() >= deadline_us);
}

const char *interruption_reason(void)
{
    if (first_signal == 0 || first_signal == INTERRUPTION_TIME_LIMIT)
        return INTERRUPTION_LATE;
    g_autofree char *text = g_strconcat("interrupted by SIG", sigabbrev_np(first_signal), NULL);
    return g_intern_string(text);
}
