#include "checker/timeline/excerpt.h"

struct moment_range {
    struct moment *moments; /* NULL once it is dropped */
    bool wanted;
    int64_t first_index; /* in the closed excerpt; of its gap, if it is dropped */
};

struct excerpt {
    GArray *stretches;
    int64_t total;
    int held, wanted;
    guint oldest; /* every stretch before it is dropped or wanted */
};

struct excerpt *excerpt_new(void)
{
    struct excerpt *excerpt = g_new0(struct excerpt, 1);
    excerpt->stretches = g_array_new(false, true, sizeof(struct moment_range));
    return excerpt;
}

int64_t excerpt_total(const struct excerpt *excerpt)
{
    return excerpt->total;
}

static struct moment_range *stretch_at(const struct excerpt *excerpt, int64_t index)
{
    if (index >= excerpt->stretches->len)
        g_array_set_size(excerpt->stretches, (guint)index + 1);
    return &g_array_index(excerpt->stretches, struct moment_range, index);
}

static void moment_clear(void *moment)
{
    g_free(((struct moment *)moment)->text);
}

static struct moment *take_room(struct excerpt *excerpt)
{
    if (excerpt->held < EXCERPT_STRETCHES) {
        excerpt->held++;
        return g_new(struct moment, EXCERPT_STRETCH);
    }
    while (stretch_at(excerpt, excerpt->oldest)->wanted)
        excerpt->oldest++;
    struct moment_range *dropped = stretch_at(excerpt, excerpt->oldest++);
    for (int i = 0; i < EXCERPT_STRETCH; i++)
        moment_clear(&dropped->moments[i]);
    return g_steal_pointer(&dropped->moments);
}

int64_t excerpt_append(struct excerpt *excerpt, const struct moment *moment)
{
    struct moment_range *stretch = stretch_at(excerpt, excerpt->total / EXCERPT_STRETCH);
    if (!stretch->moments)
        stretch->moments = take_room(excerpt);
    stretch->moments[excerpt->total % EXCERPT_STRETCH] = *moment;
    return excerpt->total++;
}

struct moment *excerpt_at(const struct excerpt *excerpt, int64_t number)
{
    if (number < 0 || number >= excerpt->total)
        return NULL;
    struct moment *moments = stretch_at(excerpt, number / EXCERPT_STRETCH)->moments;
    return moments ? &moments[number % EXCERPT_STRETCH] : NULL;
}

void excerpt_keep(struct excerpt *excerpt, bool vital)
{
    int64_t latest = (excerpt->total - 1) / EXCERPT_STRETCH;
    for (int64_t index = larger(latest - vital, 0); index <= latest + vital; index++) {
        struct moment_range *stretch = stretch_at(excerpt, index);
        if (!stretch->wanted && excerpt->wanted < EXCERPT_STRETCHES / (vital ? 2 : 4)) {
            stretch->wanted = true;
            excerpt->wanted++;
        }
    }
}

static void append_gap(GArray *kept)
{
    struct moment *last = kept->len ? &g_array_index(kept, struct moment, kept->len - 1) : NULL;
    if (last && last->kind == MOMENT_GAP) {
        last->count += EXCERPT_STRETCH;
        return;
    }
    struct moment gap = {.kind = MOMENT_GAP,
                         .peer = MOMENT_NONE,
                         .communicator = MOMENT_NONE,
                         .count = EXCERPT_STRETCH,
                         .call = MOMENT_NONE,
                         .partner = MOMENT_NONE,
                         .ended = MOMENT_NONE};
    gap.time = gap.end_time = last ? last->time : 0;
    gap.column = gap.end_column = last ? last->column : 0;
    g_array_append_val(kept, gap);
}

/* With `or_gap`, a moment that is gone has the index of its gap. */
static int64_t index_of(const struct excerpt *excerpt, int64_t number, bool or_gap)
{
    if (number == MOMENT_NONE)
        return MOMENT_NONE;
    const struct moment_range *stretch = stretch_at(excerpt, number / EXCERPT_STRETCH);
    if (stretch->moments)
        return stretch->first_index + number % EXCERPT_STRETCH;
    return or_gap ? stretch->first_index : MOMENT_NONE;
}

static void drop_void(GArray *moments)
{
    g_autofree int64_t *indices = g_new(int64_t, moments->len + 1);
    int64_t *index_of_old = indices + 1, kept = 0;
    index_of_old[MOMENT_NONE] = MOMENT_NONE;
    for (guint i = 0; i < moments->len; i++) {
        struct moment *moment = &g_array_index(moments, struct moment, i);
        if (moment->kind == MOMENT_VOID)
            moment_clear(moment);
        else
            g_array_index(moments, struct moment, kept++) = *moment;
        index_of_old[i] = kept - 1;
    }
    g_array_set_size(moments, (guint)kept);
    for (guint i = 0; i < moments->len; i++) {
        struct moment *moment = &g_array_index(moments, struct moment, i);
        moment->call = index_of_old[moment->call];
        moment->partner = index_of_old[moment->partner];
        moment->ended = index_of_old[moment->ended];
    }
}

GArray *excerpt_close(struct excerpt *excerpt)
{
    GArray *kept = g_array_new(false, false, sizeof(struct moment));
    for (int64_t first = 0; first < excerpt->total; first += EXCERPT_STRETCH) {
        struct moment_range *stretch = stretch_at(excerpt, first / EXCERPT_STRETCH);
        if (!stretch->moments)
            append_gap(kept);
        stretch->first_index = kept->len - !stretch->moments;
        if (stretch->moments)
            g_array_append_vals(kept, stretch->moments,
                                (guint)smaller(excerpt->total - first, EXCERPT_STRETCH));
    }
    for (guint i = 0; i < kept->len; i++) {
        struct moment *moment = &g_array_index(kept, struct moment, i);
        moment->call = index_of(excerpt, moment->call, false);
        moment->partner = index_of(excerpt, moment->partner, false);
        moment->ended = index_of(excerpt, smaller(moment->ended, excerpt->total - 1), true);
    }
    drop_void(kept);
    g_array_set_clear_func(kept, moment_clear);

    for (guint i = 0; i < excerpt->stretches->len; i++)
        g_free(stretch_at(excerpt, i)->moments);
    g_array_unref(excerpt->stretches);
    g_free(excerpt);
    return kept;
}
