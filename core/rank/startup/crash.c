#include "core/rank/startup/crash.h"

#include "core/rank/call/next.h"
#include "core/rank/call/site.h"
#include "core/rank/languages/python.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/transport/link.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SIGNAL_STACK_BYTES = 1 << 17, INTERPRETER_SECONDS = 5 };
static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};

static struct {
    sigjmp_buf way_back;
    pid_t thread;
} asking;

static void give_up_asking(int signal)
{
    if (syscall(SYS_gettid) == asking.thread)
        siglongjmp(asking.way_back, 1);
    syscall(SYS_tgkill, syscall(SYS_getpid), asking.thread, signal);
}

/* The crash may have damaged the interpreter, or left a lock held: then no line is known. */
static void ask_python_for_line(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGALRM};
    struct sigaction before[COUNT_OF(signals)];
    sigset_t unblocked;
    sigemptyset(&unblocked);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaction(signals[i], NULL, &before[i]);
        sigaddset(&unblocked, signals[i]);
    }
    asking.thread = (pid_t)syscall(SYS_gettid);
    if (sigsetjmp(asking.way_back, true) == 0) {
        for (size_t i = 0; i < COUNT_OF(signals); i++)
            sigaction(signals[i], &(struct sigaction){.sa_handler = give_up_asking}, NULL);
        pthread_sigmask(SIG_UNBLOCK, &unblocked, NULL);
        NEXT(alarm)(INTERPRETER_SECONDS);
        python_note_crash();
    }
    NEXT(alarm)(0);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &before[i], NULL);
}

static void report_crash(int signal)
{
    if (link_is_open()) {
        struct stack stack;
        stack_capture_interrupted(&stack);
        const struct call *call = call_current();
        if (python_is_loaded && !call)
            ask_python_for_line();
        struct entry entry = {.type = ENTRY_STOP, .stop = {STOP_SIGNAL, signal}};
        entry.site = site_of_stack(call ? call->info->name : "", &stack);
        link_end(&entry);
    }
    raise(signal);
}

static const char *module_of(const void *address)
{
    Dl_info module;
    return dladdr(address, &module) ? module.dli_fname : "";
}

static void report_exit(int status, void *unused)
{
    /* Outside main there are only the C library's frames, and the executable's entry point. */
    enum { FRAMES_AFTER_MAIN = 5 };
    /* No finding points at a proper exit, and a walk of the stack is slow. */
    if (!link_is_open() || !link_knows_thread() || (status == 0 && lifecycle_is_finalized()))
        return;
    site_id in_script = site_of_script();
    if (in_script) {
        link_write(&(struct entry){.type = ENTRY_EXIT, .site = in_script});
        return;
    }
    struct stack stack;
    stack_capture(&stack, __builtin_return_address(0));
    if (stack.count <= FRAMES_AFTER_MAIN)
        return;
    /* The first two are inside exit itself. */
    stack.count -= 2;
    memmove(stack.frames, stack.frames + 2, (size_t)stack.count * sizeof *stack.frames);
    link_write(&(struct entry){.type = ENTRY_EXIT, .site = site_of_stack("", &stack)});
}

static void take_signal(int signal)
{
    sigaction(
        signal,
        &(struct sigaction){.sa_handler = report_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND},
        NULL);
}

void crash_setup(void)
{
    BULKY static char signal_stack[SIGNAL_STACK_BYTES];
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction action;
        if (sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            take_signal(fatal_signals[i]);
    }
    on_exit(report_exit, NULL);
}

void crash_reclaim_signals(void)
{
    struct sigaction action;
    if (sigaction(SIGSEGV, NULL, &action) != 0 || action.sa_handler == report_crash ||
        !strstr(module_of((const void *)action.sa_handler), "libgfortran"))
        return;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        take_signal(fatal_signals[i]);
}
