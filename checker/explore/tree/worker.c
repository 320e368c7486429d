#include "checker/explore/tree/worker.h"

#include "core/system/interruption.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define TASK_TYPE "(uatttd)"
#define ASSIGNMENT_TYPE "(" TASK_TYPE "batx)"
#define SLICE_TYPE "(tbmata" TASK_TYPE ")"

/* A worker that was told to stop may be gone, which the next read shows. */
static bool send_all(int socket, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t sent = send(socket, (const char *)data + done, bytes - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

static bool send_value(int socket, GVariant *floating)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    size_t bytes = g_variant_get_size(value);
    return send_all(socket, &bytes, sizeof bytes) &&
           send_all(socket, g_variant_get_data(value), bytes);
}

static GVariant *receive_value(int socket, const char *type)
{
    size_t bytes;
    if (recv(socket, &bytes, sizeof bytes, MSG_WAITALL) != sizeof bytes)
        return NULL;
    g_autofree char *data = g_malloc(bytes);
    if (recv(socket, data, bytes, MSG_WAITALL) != (ssize_t)bytes)
        return NULL;
    g_autoptr(GBytes) whole = g_bytes_new_take(g_steal_pointer(&data), bytes);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), whole, true));
}

static GVariant *pack_numbers(const void *numbers, size_t count)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, numbers, count, sizeof(uint64_t));
}

static GVariant *pack_path(const GArray *path)
{
    return pack_numbers(path->data, path->len * sizeof(struct waypoint) / sizeof(uint64_t));
}

static GArray *unpack_path(GVariant *value)
{
    return g_array_append_vals(g_array_new(false, false, sizeof(struct waypoint)),
                               g_variant_get_data(value),
                               (guint)(g_variant_get_size(value) / sizeof(struct waypoint)));
}

static GVariant *pack_task(const struct task *task)
{
    return g_variant_new("(u@atttd)", task->kind, pack_path(task->path), task->first, task->end,
                         task->estimate);
}

static struct task *unpack_task(GVariant *value)
{
    struct task task;
    g_autoptr(GVariant) path = NULL;
    g_variant_get(value, "(u@atttd)", &task.kind, &path, &task.first, &task.end, &task.estimate);
    return task_new(task.kind, unpack_path(path), task.first, task.end, task.estimate);
}

static GVariant *pack_slice(const struct slice *slice)
{
    GVariantBuilder rest;
    g_variant_builder_init(&rest, G_VARIANT_TYPE("a" TASK_TYPE));
    for (guint i = 0; i < slice->rest->len; i++)
        g_variant_builder_add_value(&rest, pack_task(slice->rest->pdata[i]));
    return g_variant_new("(tbm@ata" TASK_TYPE ")", slice->runs, slice->is_lost,
                         slice->notable ? pack_path(slice->notable) : NULL, &rest);
}

struct slice *worker_collect(const struct worker *worker)
{
    g_autoptr(GVariant) value = receive_value(worker->socket, SLICE_TYPE);
    if (!value)
        return NULL;
    struct slice *slice = slice_new();
    g_autoptr(GVariant) notable = NULL;
    g_autoptr(GVariant) rest = NULL;
    gboolean is_lost;
    g_variant_get(value, "(tbm@at@a" TASK_TYPE ")", &slice->runs, &is_lost, &notable, &rest);
    slice->is_lost = is_lost;
    slice->notable = notable ? unpack_path(notable) : NULL;
    for (size_t i = 0; i < g_variant_n_children(rest); i++) {
        g_autoptr(GVariant) task = g_variant_get_child_value(rest, i);
        g_ptr_array_add(slice->rest, unpack_task(task));
    }
    return slice;
}

void worker_assign(const struct worker *worker, const struct task *task,
                   const struct task_options *task_options, gint64 duration_us)
{
    guint count;
    g_autofree void **known = g_hash_table_get_keys_as_array(task_options->known, &count);
    send_value(worker->socket, g_variant_new("(@" TASK_TYPE "b@atx)", pack_task(task),
                                             task_options->compares_output,
                                             pack_numbers((void *)known, count), duration_us));
}

static bool serve_one(int socket, struct walk *walk, struct task_options *task_options)
{
    g_autoptr(GVariant) value = receive_value(socket, ASSIGNMENT_TYPE);
    if (!value)
        return false;
    g_autoptr(GVariant) packed_task = NULL;
    g_autoptr(GVariant) packed_known = NULL;
    gboolean compares_output;
    gint64 duration_us;
    g_variant_get(value, "(@" TASK_TYPE "b@atx)", &packed_task, &compares_output, &packed_known,
                  &duration_us);
    task_options->compares_output = compares_output;
    size_t count;
    const uint64_t *known = g_variant_get_fixed_array(packed_known, &count, sizeof *known);
    for (size_t i = 0; i < count; i++)
        g_hash_table_add(task_options->known, GSIZE_TO_POINTER(known[i]));

    struct task *task = unpack_task(packed_task);
    struct slice *slice = task_work(task, walk, task_options, duration_us);
    /* An interrupted slice may have skipped runs. */
    bool goes_on = !interruption_signal() && send_value(socket, pack_slice(slice));
    slice_free(slice);
    task_free(task);
    return goes_on;
}

static _Noreturn void serve(int socket, struct walk *walk, struct task_options task_options,
                            pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent || !walk->stage->detach(walk->stage))
        _exit(EXIT_FAILURE);
    while (!interruption_signal() && serve_one(socket, walk, &task_options))
        continue;
    walk->stage->close(walk->stage);
    _exit(EXIT_SUCCESS);
}

static void take_seat(int seat)
{
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors) != 0)
        return;
    seat %= CPU_COUNT(&processors);
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, &processors) && seat-- != 0)
            CPU_CLR(processor, &processors);
    sched_setaffinity(0, sizeof processors, &processors);
}

bool worker_start(struct worker *worker, struct walk *walk, const struct task_options *task_options,
                  int seat)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return false;
    pid_t parent = getpid();
    fflush(NULL);
    *worker = (struct worker){fork(), sockets[0]};
    if (worker->pid == 0 && seat != WORKER_UNSEATED)
        take_seat(seat);
    if (worker->pid == 0)
        serve(sockets[1], walk, *task_options, parent);
    close(sockets[1]);
    if (worker->pid < 0)
        close(sockets[0]);
    return worker->pid > 0;
}

void worker_stop(struct worker *worker)
{
    /* Later workers hold copies of the socket, so closing it would tell this one nothing. */
    shutdown(worker->socket, SHUT_RDWR);
    kill(worker->pid, SIGTERM);
    while (waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(worker->socket);
}
