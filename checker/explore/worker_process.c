#include "checker/explore/worker_process.h"

#include "core/system/interruption.h"

#include <sched.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

bool worker_send(int socket, GVariant *floating)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    size_t bytes = g_variant_get_size(value);
    return helper_send(socket, &bytes, sizeof bytes) &&
           helper_send(socket, g_variant_get_data(value), bytes);
}

GVariant *worker_receive(int socket, const char *type)
{
    size_t bytes;
    if (!helper_receive(socket, &bytes, sizeof bytes))
        return NULL;
    g_autofree char *data = g_malloc(bytes);
    if (!helper_receive(socket, data, bytes))
        return NULL;
    g_autoptr(GBytes) whole = g_bytes_new_take(g_steal_pointer(&data), bytes);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), whole, true));
}

GVariant *worker_pack_array(const GArray *array)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, array->data,
                                     (size_t)array->len * g_array_get_element_size((GArray *)array),
                                     1);
}

GArray *worker_unpack_array(GVariant *value, guint element_bytes)
{
    return g_array_append_vals(g_array_new(false, false, element_bytes), g_variant_get_data(value),
                               (guint)(g_variant_get_size(value) / element_bytes));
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

struct start {
    struct runner *runner;
    int seat;
    bool (*serve_one)(int socket, void *data);
    void *data;
    pid_t parent;
};

static void serve(int socket, void *data)
{
    const struct start *start = data;
    struct runner *runner = start->runner;
    if (start->seat != WORKER_UNSEATED)
        take_seat(start->seat);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != start->parent || !runner->detach(runner))
        return;
    while (!interruption_signal() && start->serve_one(socket, start->data))
        continue;
    runtime_free(runner->runtime);
}

bool worker_fork(struct helper *worker, struct runner *runner, int seat,
                 bool (*serve_one)(int socket, void *data), void *data)
{
    fflush(NULL);
    return helper_fork(worker, SOCK_STREAM, serve,
                       &(struct start){runner, seat, serve_one, data, getpid()});
}
