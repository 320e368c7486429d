#include "core/sim/fence.h"

#include "core/common/base.h"

#include <fcntl.h>
#include <glib.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORDS_BYTES = 1024 };

/* What SimGrid holds when the fence leaves it is lost, and is no leak of ours. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define IGNORE_LEAKS(ignore) ((ignore) ? __lsan_disable() : __lsan_enable())
#else
#define IGNORE_LEAKS(ignore) ((void)0)
#endif

static const int faults[] = {SIGABRT, SIGSEGV, SIGFPE};
static struct sigaction outside[COUNT_OF(faults)];

static sigjmp_buf way_out;
static volatile sig_atomic_t inside;

static void leave_if_inside(void)
{
    if (inside)
        siglongjmp(way_out, 1);
}

static void on_fault(int number)
{
    leave_if_inside();
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &outside[i], NULL);
    /* Any other fault comes again by itself, with its address. */
    if (number == SIGABRT)
        raise(number);
}

static void install_handlers(void)
{
    static bool installed;
    if (installed)
        return;
    installed = true;
    /* With SA_NODEFER the signal mask stays as it is, so the jump need not save it. */
    struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_NODEFER | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &action, &outside[i]);
}

bool fence_call(void (*function)(void *data), void *data)
{
    install_handlers();
    if (sigsetjmp(way_out, 0)) {
        inside = false;
        return false;
    }
    inside = true;
    function(data);
    inside = false;
    return true;
}

bool fence_call_quietly(void (*function)(void *data), void *data, char **words)
{
    /* Registered anew each time, to come before the destructors that the library has added. */
    atexit(leave_if_inside);

    int terminal = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int log = memfd_create("stderr", MFD_CLOEXEC);
    dup2(log, STDERR_FILENO);
    IGNORE_LEAKS(true);
    bool returned = fence_call(function, data);
    IGNORE_LEAKS(false);
    fflush(stderr);
    dup2(terminal, STDERR_FILENO);

    if (!returned) {
        char text[WORDS_BYTES];
        *words = g_strndup(text, larger(pread(log, text, sizeof text, 0), 0));
    }
    close(terminal);
    close(log);
    return returned;
}
