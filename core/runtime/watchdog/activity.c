#include "core/runtime/watchdog/activity.h"

#include <glib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

char *activity_read(int pid, const char *task, const char *name)
{
    g_autofree char *path = task ? g_strdup_printf("/proc/%d/task/%s/%s", pid, task, name)
                                 : g_strdup_printf("/proc/%d/%s", pid, name);
    char *text;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* The n-th of some numbers that spaces separate, from 0. */
static uint64_t nth_number(const char *text, int index)
{
    while (text && index-- > 0)
        text = strchr(text + 1, ' ');
    return text ? g_ascii_strtoull(text, NULL, 0) : 0;
}

/* The state's letter and the numbers after it; the name before them may hold anything. */
static const char *fields_of(const char *stat)
{
    const char *name_end = strrchr(stat, ')');
    return name_end && name_end[1] ? name_end + 2 : "";
}

/* `call` is the system call's number and its arguments. */
static enum activity_kind kind_of_wait(const char *call)
{
    if (g_str_has_prefix(call, "running"))
        return ACTIVITY_BUSY;
    if (!g_ascii_isdigit(*call))
        return ACTIVITY_DOZING;
    switch (nth_number(call, 0)) {
    case SYS_futex:
        return nth_number(call, 4) == 0 ? ACTIVITY_STUCK : ACTIVITY_DOZING;
#ifdef SYS_poll
    case SYS_poll:
    case SYS_select:
    case SYS_epoll_wait:
    case SYS_pause:
#endif
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_epoll_pwait:
    case SYS_rt_sigtimedwait:
    case SYS_restart_syscall:
        return ACTIVITY_DOZING;
    case SYS_read:
    case SYS_write:
        return nth_number(call, 1) <= STDERR_FILENO ? ACTIVITY_BUSY : ACTIVITY_BLOCKED;
    case SYS_wait4:
    case SYS_waitid:
        return ACTIVITY_BUSY;
    default:
        return ACTIVITY_BLOCKED;
    }
}

static void add_task(struct activity *activity, int pid, const char *task)
{
    g_autofree char *stat = activity_read(pid, task, "stat");
    char state = *fields_of(stat);
    if (state == 'Z')
        return;
    /* A call that waits for the supervisor of its files is about to go on. */
    g_autofree char *wait = state == 'S' ? activity_read(pid, task, "wchan") : NULL;
    if (!wait || strstr(wait, "seccomp")) {
        activity->kind = ACTIVITY_BUSY;
        return;
    }
    g_autofree char *call = activity_read(pid, task, "syscall");
    g_autofree char *status = activity_read(pid, task, "status");
    const char *switches = strstr(status, "\nvoluntary_ctxt_switches:");
    activity->kind = MAX(activity->kind, kind_of_wait(call));
    activity->switches += g_str_hash(task) + (switches ? g_str_hash(switches) : 0);
}

struct activity activity_of(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
    struct activity activity = {ACTIVITY_STUCK};
    for (const char *task;
         tasks && activity.kind != ACTIVITY_BUSY && (task = g_dir_read_name(tasks));)
        add_task(&activity, pid, task);
    /* With no thread left, its exit is about to be noticed. */
    if (activity.switches == 0)
        activity.kind = ACTIVITY_BUSY;
    return activity;
}

struct processor_time activity_processor_time(int pid)
{
    enum { USER_FIELD = 11, SYSTEM_FIELD };
    g_autofree char *stat = activity_read(pid, NULL, "stat");
    const char *fields = *fields_of(stat) ? fields_of(stat) : NULL;
    int64_t tick_ms = 1000 / sysconf(_SC_CLK_TCK);
    return (struct processor_time){(int64_t)nth_number(fields, USER_FIELD) * tick_ms,
                                   (int64_t)nth_number(fields, SYSTEM_FIELD) * tick_ms};
}

bool activity_shares_memory(int pid)
{
    g_autofree char *maps = activity_read(pid, NULL, "maps");
    return g_regex_match_simple("^\\S+ rw.s (?!.*memfd:mpisim )", maps,
                                G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool activity_is_descendant(int pid)
{
    enum { PARENT_FIELD = 1 };
    do {
        g_autofree char *stat = activity_read(pid, NULL, "stat");
        pid = *fields_of(stat) ? (int)nth_number(fields_of(stat), PARENT_FIELD) : 0;
    } while (pid > 1 && pid != getpid());
    return pid == getpid();
}
