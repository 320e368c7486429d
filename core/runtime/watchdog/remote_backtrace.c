#include "core/runtime/watchdog/remote_backtrace.h"

#include <elfutils/libdwfl.h>
#include <glib.h>
#include <inttypes.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum { FRAME_LIMIT = 64, STOP_TRIES = 1000, STOP_PAUSE_US = 1000 };

struct trace {
    Dwfl *process;
    GString *text; /* as core/world/interface/site.h has it */
    int frames;
};

static int add_frame(Dwfl_Frame *frame, void *data)
{
    struct trace *trace = data;
    Dwarf_Addr address = 0, bias = 0;
    bool interrupted = false;
    if (!dwfl_frame_pc(frame, &address, &interrupted))
        return DWARF_CB_ABORT;
    Dwfl_Module *module = dwfl_addrmodule(trace->process, address);
    if (module && dwfl_module_getelf(module, &bias)) {
        const char *path = dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
        if (g_path_is_absolute(path))
            g_string_append_printf(trace->text, "%" PRIx64 " %s\n", address + interrupted - bias,
                                   path);
    }
    return ++trace->frames < FRAME_LIMIT ? DWARF_CB_OK : DWARF_CB_ABORT;
}

/* Unwinding needs only the tables in the modules themselves. */
static int find_no_debug_info(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum, char **found)
{
    return -1;
}

static const struct site *unwind(int pid)
{
    static const Dwfl_Callbacks callbacks = {dwfl_linux_proc_find_elf, find_no_debug_info};
    g_autoptr(GString) text = g_string_new("\n");
    struct trace trace = {dwfl_begin(&callbacks), text};
    if (dwfl_linux_proc_report(trace.process, pid) == 0 &&
        dwfl_report_end(trace.process, NULL, NULL) == 0 &&
        dwfl_linux_proc_attach(trace.process, pid, true) == 0)
        dwfl_getthread_frames(trace.process, pid, add_frame, &trace);
    dwfl_end(trace.process);
    return trace.frames > 0 ? site_intern(text->str, text->len) : NULL;
}

/* Returns the signal that it was about to take, 0 for none, or -1 if it does not stop.
 * Its exit is left for the launcher to collect. */
static int await_stop(int pid)
{
    for (int tries = 0; tries < STOP_TRIES; tries++) {
        siginfo_t news = {0};
        if (waitid(P_PID, (id_t)pid, &news, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
            break;
        if (news.si_pid == pid && news.si_code != CLD_TRAPPED && news.si_code != CLD_STOPPED)
            break;
        if (news.si_pid == pid)
            return news.si_status >> 8 == PTRACE_EVENT_STOP ? 0 : news.si_status;
        g_usleep(STOP_PAUSE_US);
    }
    return -1;
}

const struct site *remote_backtrace_of(int pid)
{
    if (ptrace(PTRACE_SEIZE, pid, NULL, NULL) != 0)
        return NULL;
    ptrace(PTRACE_INTERRUPT, pid, NULL, NULL);
    int signal = await_stop(pid);
    const struct site *site = signal >= 0 ? unwind(pid) : NULL;
    ptrace(PTRACE_DETACH, pid, NULL, as_pointer(MAX(signal, 0)));
    return site;
}
