#include "checker/explore/sampling/sample_worker.h"

#include "checker/explore/sampling/novelty.h"
#include "core/system/interruption.h"

#define ANSWERS_TYPE "(ayas)"
#define ASSIGNMENT_TYPE "(tm" ANSWERS_TYPE ")"
#define SAMPLE_TYPE "(ttbbayay" ANSWERS_TYPE ")"

struct start {
    const struct sample_options *options;
    struct sample_memory *memory;
};

/* The other process has its own copy of a call's name, so `line` gets the name's index. */
static GVariant *pack_answers(const GArray *answers)
{
    g_autoptr(GArray) copy = g_array_copy((GArray *)answers);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (guint i = 0; i < copy->len; i++) {
        struct answer *answer = answers_at(copy, i);
        guint index = calls->len;
        if (!g_ptr_array_find(calls, answer->name.call, &index))
            g_ptr_array_add(calls, (void *)answer->name.call);
        answer->line = (int)index;
    }
    return g_variant_new("(@ay@as)", worker_pack_array(copy),
                         g_variant_new_strv((const char *const *)calls->pdata, calls->len));
}

static GArray *unpack_answers(GVariant *value)
{
    g_autoptr(GVariant) packed = NULL;
    g_autofree const char **calls = NULL;
    g_variant_get(value, "(@ay^a&s)", &packed, &calls);
    for (const char **call = calls; *call; call++)
        *call = g_intern_string(*call);
    GArray *answers = worker_unpack_array(packed, sizeof(struct answer));
    for (guint i = 0; i < answers->len; i++) {
        struct answer *answer = answers_at(answers, i);
        answer->name.call = calls[answer->line];
        answer->line = 0;
        answer->site = NULL;
    }
    return answers;
}

void sample_worker_assign(const struct helper *worker, uint64_t number, const GArray *prefix)
{
    worker_send(worker->socket, g_variant_new("(tm@" ANSWERS_TYPE ")", number,
                                              prefix ? pack_answers(prefix) : NULL));
}

struct sample *sample_worker_collect(const struct helper *worker)
{
    g_autoptr(GVariant) value = worker_receive(worker->socket, SAMPLE_TYPE);
    if (!value)
        return NULL;
    struct sample *sample = g_new(struct sample, 1);
    g_autoptr(GVariant) marks = NULL;
    g_autoptr(GVariant) features = NULL;
    g_autoptr(GVariant) answers = NULL;
    gboolean fails, reaches_out;
    g_variant_get(value, "(ttbb@ay@ay@" ANSWERS_TYPE ")", &sample->faults, &sample->output, &fails,
                  &reaches_out, &marks, &features, &answers);
    sample->fails = fails;
    sample->reaches_out = reaches_out;
    sample->marks = worker_unpack_array(marks, sizeof(uint32_t));
    sample->features = worker_unpack_array(features, sizeof(struct feature));
    sample->answers = unpack_answers(answers);
    return sample;
}

static bool serve_one(int socket, void *data)
{
    const struct start *start = data;
    g_autoptr(GVariant) value = worker_receive(socket, ASSIGNMENT_TYPE);
    if (!value)
        return false;
    uint64_t number;
    g_autoptr(GVariant) packed = NULL;
    g_variant_get(value, "(tm@" ANSWERS_TYPE ")", &number, &packed);
    g_autoptr(GArray) prefix = packed ? unpack_answers(packed) : NULL;
    struct sample *sample = sample_make(start->options, start->memory, number, prefix);
    coverage_mark(start->options->coverage, (uint32_t *)(void *)sample->marks->data,
                  sample->marks->len);
    bool goes_on =
        !interruption_signal() &&
        worker_send(socket, g_variant_new("(ttbb@ay@ay@" ANSWERS_TYPE ")", sample->faults,
                                          sample->output, sample->fails, sample->reaches_out,
                                          worker_pack_array(sample->marks),
                                          worker_pack_array(sample->features),
                                          pack_answers(sample->answers)));
    sample_free(sample);
    return goes_on;
}

bool sample_worker_start(struct helper *worker, const struct sample_options *options,
                         struct sample_memory *memory, int seat)
{
    return worker_fork(worker, options->runner, seat, serve_one, &(struct start){options, memory});
}
