#include "core/runtime/files/caller.h"

#include "core/runtime/channel/remote.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PIECE_BYTES = 256, /* divides every size of page */
    RED_ZONE_BYTES = 128,
    STACK_ALIGNMENT = 16,
    RESTART_CALL = 513, /* the kernel's ERESTARTNOINTR */
};

bool caller_receive(struct caller *caller, int listener)
{
    struct seccomp_notif notice = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return false;
    *caller = (struct caller){listener, notice.id, (pid_t)notice.pid, notice.data};
    return true;
}

static void respond(struct caller *caller, struct seccomp_notif_resp response)
{
    response.id = caller->id;
    if (!caller->is_answered)
        ioctl(caller->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    caller->is_answered = true;
}

void caller_answer(struct caller *caller, int answer)
{
    respond(caller, answer == CALLER_PROCEEDS
                        ? (struct seccomp_notif_resp){.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE}
                        : (struct seccomp_notif_resp){.error = -answer});
}

int caller_return(struct caller *caller, int64_t value)
{
    respond(caller, (struct seccomp_notif_resp){.val = value});
    return 0;
}

static int copy(const struct caller *caller, bool write, uint64_t address, void *data, size_t bytes)
{
    struct range range = {(intptr_t)address, (intptr_t)(address + bytes)};
    struct remote remote = {caller->thread, .may_run = true};
    return bytes == 0 || remote_copy(remote, write, &range, 1, data) ? 0 : errno;
}

int caller_read(const struct caller *caller, uint64_t address, void *data, size_t bytes)
{
    return copy(caller, false, address, data, bytes);
}

int caller_write(const struct caller *caller, uint64_t address, const void *data, size_t bytes)
{
    return copy(caller, true, address, (void *)data, bytes);
}

int caller_read_path(const struct caller *caller, uint64_t address, char *path)
{
    for (size_t done = 0, bytes; done < PATH_MAX; done += bytes) {
        bytes = MIN(PIECE_BYTES - (address + done) % PIECE_BYTES, PATH_MAX - done);
        int error = caller_read(caller, address + done, path + done, bytes);
        if (error || memchr(path + done, '\0', bytes))
            return error;
    }
    return ENAMETOOLONG;
}

static int add_file(const struct caller *caller, unsigned how, int file, int descriptor, int flags)
{
    struct seccomp_notif_addfd addition = {caller->id, how, (unsigned)file, (unsigned)descriptor,
                                           flags & O_CLOEXEC};
    int error = ioctl(caller->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &addition) < 0 ? errno : 0;
    close(file);
    return error;
}

int caller_return_file(struct caller *caller, int file, int flags)
{
    int error = add_file(caller, SECCOMP_ADDFD_FLAG_SEND, file, 0, flags);
    caller->is_answered = !error;
    return error;
}

int caller_replace_file(struct caller *caller, int file, int descriptor, int flags)
{
    return add_file(caller, SECCOMP_ADDFD_FLAG_SETFD, file, descriptor, flags);
}

#ifdef __x86_64__
#define STACK_POINTER rsp
static void set_argument(struct user_regs_struct *registers, int index, uint64_t value)
{
    *(unsigned long long *[]){&registers->rdi, &registers->rsi, &registers->rdx}[index] = value;
}
#else
#define STACK_POINTER sp
static void set_argument(struct user_regs_struct *registers, int index, uint64_t value)
{
    registers->regs[index] = value;
}
#endif

/* A signal's handler would overwrite what lies just below the stack pointer, so on the main stack
 * this is its far end. Any other may be a part of the heap. */
static uint64_t unused_stack(pid_t thread, uint64_t pointer, size_t bytes)
{
    uint64_t near = (pointer - RED_ZONE_BYTES - bytes) & -STACK_ALIGNMENT;
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", thread);
    g_autofree char *maps = NULL;
    const char *name =
        g_file_get_contents(path, &maps, NULL, NULL) ? strstr(maps, " [stack]\n") : NULL;
    char *line = name ? g_strrstr_len(maps, name - maps, "\n") : NULL;
    if (!line)
        return near;
    uint64_t start = g_ascii_strtoull(line + 1, &line, 16);
    return start < near && near < g_ascii_strtoull(line + 1, NULL, 16) ? start : near;
}

uint64_t caller_redirect(struct caller *caller, int index, const void *data, size_t bytes,
                         bool is_sized)
{
    pid_t thread = caller->thread;
    if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) != 0)
        return 0;
    ptrace(PTRACE_INTERRUPT, thread, NULL, NULL);
    caller_answer(caller, RESTART_CALL);
    siginfo_t news = {0};
    waitid(P_PID, (id_t)thread, &news, WSTOPPED | WEXITED | WNOWAIT | __WALL);
    if (news.si_code != CLD_TRAPPED) {
        /* This hands it back to its parent, unless that is the launcher, which collects it. */
        if (caller_number(caller, "status", "PPid:", 10) != getpid())
            waitpid(thread, NULL, __WALL);
        errno = ESRCH;
        return 0;
    }

    struct user_regs_struct registers = {0};
    struct iovec vector = {&registers, sizeof registers};
    ptrace(PTRACE_GETREGSET, thread, as_pointer(NT_PRSTATUS), &vector);
    uint64_t address = unused_stack(thread, registers.STACK_POINTER, bytes);
    int error = caller_write(caller, address, data, bytes);
    set_argument(&registers, index, address);
    if (is_sized)
        set_argument(&registers, index + 1, bytes);
    if (!error)
        ptrace(PTRACE_SETREGSET, thread, as_pointer(NT_PRSTATUS), &vector);
    int signal = news.si_status >> 8 == PTRACE_EVENT_STOP ? 0 : news.si_status;
    ptrace(PTRACE_DETACH, thread, NULL, as_pointer(signal));
    errno = error;
    return error ? 0 : address;
}

int64_t caller_number(const struct caller *caller, const char *name, const char *label, int radix)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", caller->thread, name);
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    return found ? g_ascii_strtoll(found + strlen(label), NULL, (guint)radix) : -1;
}
