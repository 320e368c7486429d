#include "checker/explore/tree/worker.h"

#include "core/system/interruption.h"

#define TASK_TYPE "(uatttd)"
#define ASSIGNMENT_TYPE "(" TASK_TYPE "batx)"
#define SLICE_TYPE "(taybmata" TASK_TYPE ")"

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
    return g_variant_new("(t@aybm@ata" TASK_TYPE ")", slice->runs, worker_pack_array(slice->marks),
                         slice->is_lost, slice->notable ? pack_path(slice->notable) : NULL, &rest);
}

struct slice *worker_collect(const struct helper *worker)
{
    g_autoptr(GVariant) value = worker_receive(worker->socket, SLICE_TYPE);
    if (!value)
        return NULL;
    struct slice *slice = slice_new();
    g_autoptr(GVariant) notable = NULL;
    g_autoptr(GVariant) rest = NULL;
    g_autoptr(GVariant) marks = NULL;
    gboolean is_lost;
    g_variant_get(value, "(t@aybm@at@a" TASK_TYPE ")", &slice->runs, &marks, &is_lost, &notable,
                  &rest);
    g_array_unref(slice->marks);
    slice->marks = worker_unpack_array(marks, sizeof(uint32_t));
    slice->is_lost = is_lost;
    slice->notable = notable ? unpack_path(notable) : NULL;
    for (size_t i = 0; i < g_variant_n_children(rest); i++) {
        g_autoptr(GVariant) task = g_variant_get_child_value(rest, i);
        g_ptr_array_add(slice->rest, unpack_task(task));
    }
    return slice;
}

void worker_assign(const struct helper *worker, const struct task *task,
                   const struct task_options *task_options, gint64 duration_us)
{
    guint count;
    g_autofree void **known = g_hash_table_get_keys_as_array(task_options->known, &count);
    worker_send(worker->socket, g_variant_new("(@" TASK_TYPE "b@atx)", pack_task(task),
                                              task_options->compares_output,
                                              pack_numbers((void *)known, count), duration_us));
}

struct start {
    struct walk *walk;
    struct task_options task_options;
};

static bool serve_one(int socket, void *data)
{
    struct walk *walk = ((struct start *)data)->walk;
    struct task_options *task_options = &((struct start *)data)->task_options;
    g_autoptr(GVariant) value = worker_receive(socket, ASSIGNMENT_TYPE);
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
    bool goes_on = !interruption_signal() && worker_send(socket, pack_slice(slice));
    slice_free(slice);
    task_free(task);
    return goes_on;
}

bool worker_start(struct helper *worker, struct walk *walk, const struct task_options *task_options,
                  int seat)
{
    return worker_fork(worker, walk->runner, seat, serve_one, &(struct start){walk, *task_options});
}
