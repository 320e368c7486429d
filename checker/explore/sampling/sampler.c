#include "checker/explore/sampling/sampler.h"

#include "checker/explore/sampling/chance.h"
#include "checker/explore/sampling/novelty.h"
#include "checker/explore/sampling/sample_worker.h"

#include <poll.h>

enum {
    WAIT_MS = 100,
    LEAST_LAG = 8, /* in samples; later ones lag by a third of their number */
    KEPT_ANSWERS = 1 << 19,
    AHEAD_PER_WORKER = 8,
};

/* The way to a feature. */
struct prefix {
    uint64_t found_in; /* a sample's number */
    GArray *answers;
};

struct post {
    struct helper worker;
    bool is_busy;
    uint64_t number;
};

struct sampler {
    struct sample_options options;
    struct predictions predictions;
    struct sample_memory made, taken; /* of the samples made here, and of all so far */
    GArray *prefixes;
    guint kept_answers;
    uint64_t next, assigned; /* the first sample that is not returned, and not begun */
    GHashTable *early;       /* the results after `next`, by number */
    int jobs;                /* for which workers are still to be started */
    GArray *posts;
};

struct sampler *sampler_new(struct sample_options options, struct default_run first, int jobs)
{
    struct sampler *sampler = g_new(struct sampler, 1);
    *sampler = (struct sampler){
        .prefixes = g_array_new(false, false, sizeof(struct prefix)),
        .early = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)sample_free),
        .jobs = jobs > 1 ? jobs : 0,
        .posts = g_array_new(false, false, sizeof(struct post)),
    };
    predictions_init(&sampler->predictions, first.event_log, first.alternatives, first.survey);
    options.outliers = outliers_new(&sampler->predictions, first.event_log, first.survey);
    options.coverage = coverage_new(&sampler->predictions, first.event_log, options.shards > 1);
    options.operations = first.run->result.operations;
    options.steps = options.operations + first.event_log->choices->len;
    options.polls = first.survey->polls;
    options.duration = first.run->result.virtual_time;
    sampler->options = options;
    sample_memory_init(&sampler->made, first.run, first.event_log);
    sample_memory_init(&sampler->taken, first.run, first.event_log);
    return sampler;
}

struct coverage *sampler_coverage(const struct sampler *sampler)
{
    return sampler->options.coverage;
}

static struct post *post_at(const struct sampler *sampler, guint index)
{
    return &g_array_index(sampler->posts, struct post, index);
}

void sampler_dismiss_workers(struct sampler *sampler)
{
    for (guint i = 0; i < sampler->posts->len; i++)
        helper_stop(&post_at(sampler, i)->worker, SIGTERM);
    g_array_set_size(sampler->posts, 0);
    g_hash_table_remove_all(sampler->early);
    sampler->assigned = sampler->next;
    sampler->jobs = 0;
}

void sampler_free(struct sampler *sampler)
{
    if (!sampler)
        return;
    sampler_dismiss_workers(sampler);
    for (guint i = 0; i < sampler->prefixes->len; i++)
        g_array_unref(g_array_index(sampler->prefixes, struct prefix, i).answers);
    sample_memory_clear(&sampler->made);
    sample_memory_clear(&sampler->taken);
    coverage_free(sampler->options.coverage);
    outliers_free(sampler->options.outliers);
    predictions_clear(&sampler->predictions);
    g_hash_table_unref(sampler->early);
    g_array_unref(sampler->prefixes);
    g_array_unref(sampler->posts);
    g_free(sampler);
}

/* How many samples that one may build on. */
static uint64_t basis_of(uint64_t number)
{
    return sample_continues(number) ? number - MIN(number, MAX(LEAST_LAG, number / 3)) : 0;
}

/* The latest features were the hardest to reach, so they are picked most often. */
static const GArray *prefix_for(const struct sampler *sampler, uint64_t number)
{
    guint count = sampler->prefixes->len;
    while (count > 0 &&
           g_array_index(sampler->prefixes, struct prefix, count - 1).found_in >= basis_of(number))
        count--;
    if (count == 0)
        return NULL;
    uint64_t back = (chance_of_any_scale(&number, g_bit_storage(count)) - 1) % count;
    return g_array_index(sampler->prefixes, struct prefix, count - 1 - back).answers;
}

static void keep_prefix(struct sampler *sampler, const struct sample *sample)
{
    const struct feature *first = NULL;
    for (guint i = 0; i < sample->features->len; i++) {
        const struct feature *feature = &g_array_index(sample->features, struct feature, i);
        if (g_hash_table_add(sampler->taken.features, GSIZE_TO_POINTER(feature->digest)) && !first)
            first = feature;
    }
    if (!first || sampler->kept_answers + first->moment > KEPT_ANSWERS)
        return;
    struct prefix prefix = {sampler->next, novelty_prefix(sample->answers, first->moment)};
    sampler->kept_answers += prefix.answers->len;
    g_array_append_val(sampler->prefixes, prefix);
}

static void hire(struct sampler *sampler)
{
    bool seats = (guint)sampler->jobs >= g_get_num_processors();
    for (; sampler->jobs > 0; sampler->jobs--) {
        struct post post = {0};
        if (sample_worker_start(&post.worker, &sampler->options, &sampler->made,
                                seats ? sampler->jobs : WORKER_UNSEATED))
            g_array_append_val(sampler->posts, post);
    }
}

static void assign(struct sampler *sampler, uint64_t wanted)
{
    uint64_t end = sampler->next + MIN(wanted, (uint64_t)AHEAD_PER_WORKER * sampler->posts->len);
    for (guint i = 0; i < sampler->posts->len; i++) {
        struct post *post = post_at(sampler, i);
        if (post->is_busy || sampler->assigned >= end ||
            basis_of(sampler->assigned) > sampler->next)
            continue;
        post->is_busy = true;
        post->number = sampler->assigned++;
        sample_worker_assign(&post->worker, post->number, prefix_for(sampler, post->number));
    }
}

/* If a worker has died, what is left is done here. */
static void collect(struct sampler *sampler)
{
    g_autofree struct pollfd *sockets = g_new(struct pollfd, sampler->posts->len);
    for (guint i = 0; i < sampler->posts->len; i++)
        sockets[i] = (struct pollfd){post_at(sampler, i)->worker.socket, POLLIN, 0};
    if (poll(sockets, sampler->posts->len, WAIT_MS) <= 0)
        return;
    for (guint i = 0; i < sampler->posts->len; i++) {
        struct post *post = post_at(sampler, i);
        struct sample *sample = sockets[i].revents ? sample_worker_collect(&post->worker) : NULL;
        post->is_busy &= !sample;
        if (sample)
            g_hash_table_insert(sampler->early, GSIZE_TO_POINTER(post->number), sample);
        else if (sockets[i].revents)
            sampler_dismiss_workers(sampler);
    }
}

void sampler_settle(struct sampler *sampler, const struct sample *sample)
{
    g_hash_table_add(sampler->taken.faults, GSIZE_TO_POINTER(sample->faults));
}

struct sample *sampler_work(struct sampler *sampler, uint64_t wanted)
{
    void *next = GSIZE_TO_POINTER(sampler->next);
    hire(sampler);
    assign(sampler, wanted);
    if (sampler->posts->len > 0 && !g_hash_table_contains(sampler->early, next))
        collect(sampler);
    struct sample *sample = g_hash_table_lookup(sampler->early, next);
    g_hash_table_steal(sampler->early, next);
    if (sampler->posts->len == 0)
        sample = sample_make(&sampler->options, &sampler->made, sampler->next,
                             prefix_for(sampler, sampler->next));
    if (!sample)
        return NULL;
    coverage_mark(sampler->options.coverage, (uint32_t *)(void *)sample->marks->data,
                  sample->marks->len);
    keep_prefix(sampler, sample);
    if (!sample_memory_add(&sampler->taken, sample))
        g_clear_pointer(&sample->answers, g_array_unref);
    sampler->next++;
    return sample;
}
