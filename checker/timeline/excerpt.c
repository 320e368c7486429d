#include "checker/timeline/excerpt.h"

struct chunk {
    struct moment *moments; /* NULL once it is dropped */
    bool wanted;
    int64_t first_index; /* in the closed excerpt; of its gap, if it is dropped */
};

struct excerpt {
    GArray *chunks;
    int64_t total;
    int held, wanted;
    guint oldest; /* every chunk before it is dropped or wanted */
};

struct excerpt *excerpt_new(void)
{
    struct excerpt *excerpt = g_new0(struct excerpt, 1);
    excerpt->chunks = g_array_new(false, true, sizeof(struct chunk));
    return excerpt;
}

int64_t excerpt_total(const struct excerpt *excerpt)
{
    return excerpt->total;
}

static struct chunk *chunk_at(const struct excerpt *excerpt, int64_t index)
{
    if (index >= excerpt->chunks->len)
        g_array_set_size(excerpt->chunks, (guint)index + 1);
    return &g_array_index(excerpt->chunks, struct chunk, index);
}

static void moment_clear(void *moment)
{
    g_free(((struct moment *)moment)->text);
}

static struct moment *take_room(struct excerpt *excerpt)
{
    if (excerpt->held < EXCERPT_CHUNKS) {
        excerpt->held++;
        return g_new(struct moment, EXCERPT_CHUNK);
    }
    while (chunk_at(excerpt, excerpt->oldest)->wanted)
        excerpt->oldest++;
    struct chunk *dropped = chunk_at(excerpt, excerpt->oldest++);
    for (int i = 0; i < EXCERPT_CHUNK; i++)
        moment_clear(&dropped->moments[i]);
    return g_steal_pointer(&dropped->moments);
}

int64_t excerpt_append(struct excerpt *excerpt, const struct moment *moment)
{
    struct chunk *chunk = chunk_at(excerpt, excerpt->total / EXCERPT_CHUNK);
    if (!chunk->moments)
        chunk->moments = take_room(excerpt);
    chunk->moments[excerpt->total % EXCERPT_CHUNK] = *moment;
    return excerpt->total++;
}

struct moment *excerpt_at(const struct excerpt *excerpt, int64_t number)
{
    if (number < 0 || number >= excerpt->total)
        return NULL;
    struct moment *moments = chunk_at(excerpt, number / EXCERPT_CHUNK)->moments;
    return moments ? &moments[number % EXCERPT_CHUNK] : NULL;
}

void excerpt_keep(struct excerpt *excerpt, bool vital)
{
    int64_t latest = (excerpt->total - 1) / EXCERPT_CHUNK;
    for (int64_t index = larger(latest - vital, 0); index <= latest + vital; index++) {
        struct chunk *chunk = chunk_at(excerpt, index);
        if (!chunk->wanted && excerpt->wanted < EXCERPT_CHUNKS / (vital ? 2 : 4)) {
            chunk->wanted = true;
            excerpt->wanted++;
        }
    }
}

static void append_gap(GArray *kept)
{
    struct moment *last = kept->len ? &g_array_index(kept, struct moment, kept->len - 1) : NULL;
    if (last && last->kind == MOMENT_GAP) {
        last->count += EXCERPT_CHUNK;
        return;
    }
    struct moment gap = {.kind = MOMENT_GAP,
                         .peer = MOMENT_NONE,
                         .communicator = MOMENT_NONE,
                         .count = EXCERPT_CHUNK,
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
    const struct chunk *chunk = chunk_at(excerpt, number / EXCERPT_CHUNK);
    if (chunk->moments)
        return chunk->first_index + number % EXCERPT_CHUNK;
    return or_gap ? chunk->first_index : MOMENT_NONE;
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
    for (int64_t first = 0; first < excerpt->total; first += EXCERPT_CHUNK) {
        struct chunk *chunk = chunk_at(excerpt, first / EXCERPT_CHUNK);
        if (!chunk->moments)
            append_gap(kept);
        chunk->first_index = kept->len - !chunk->moments;
        if (chunk->moments)
            g_array_append_vals(kept, chunk->moments,
                                (guint)smaller(excerpt->total - first, EXCERPT_CHUNK));
    }
    for (guint i = 0; i < kept->len; i++) {
        struct moment *moment = &g_array_index(kept, struct moment, i);
        moment->call = index_of(excerpt, moment->call, false);
        moment->partner = index_of(excerpt, moment->partner, false);
        moment->ended = index_of(excerpt, smaller(moment->ended, excerpt->total - 1), true);
    }
    drop_void(kept);
    g_array_set_clear_func(kept, moment_clear);

    for (guint i = 0; i < excerpt->chunks->len; i++)
        g_free(chunk_at(excerpt, i)->moments);
    g_array_unref(excerpt->chunks);
    g_free(excerpt);
    return kept;
}
