#include "checker/explore/states/seen.h"

#include "checker/explore/states/cuts.h"
#include "core/common/hash.h"

/* Each entry takes 12 to 32 bytes. When there is no more room, states are only looked up. */
enum { TRIAL_RUNS = 128, ENTRY_LIMIT = 1 << 22 };

struct seen {
    GHashTable *states; /* each by itself, and mixed with each output that it had */
    GHashTable *limits; /* by run: the first position whose alternatives it has lost, plus 1 */
    GHashTable *outputs;
    uint64_t runs, runs_before_repeat;
    bool has_given_up, has_repeats, has_merged;
};

enum { LEAF = 0, WHOLE = INT_MAX - 1 };

struct seen *seen_new(void)
{
    struct seen seen = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                        g_hash_table_new(NULL, NULL)};
    return g_memdup2(&seen, sizeof seen);
}

void seen_free(struct seen *seen)
{
    if (!seen)
        return;
    g_hash_table_unref(seen->states);
    g_hash_table_unref(seen->limits);
    g_hash_table_unref(seen->outputs);
    g_free(seen);
}

static bool has_room(const struct seen *seen)
{
    return g_hash_table_size(seen->states) + g_hash_table_size(seen->limits) < ENTRY_LIMIT;
}

static bool is_new(struct seen *seen, uint64_t state)
{
    return has_room(seen) ? g_hash_table_add(seen->states, GSIZE_TO_POINTER(state))
                          : !g_hash_table_contains(seen->states, GSIZE_TO_POINTER(state));
}

/* Only beyond its last deviation does a run have all the alternatives of a state. */
static int first_default(const struct history *history)
{
    int position = (int)history->points->len;
    while (position > 0 && history_point(history, position - 1)->role == ROLE_DEFAULT)
        position--;
    return position;
}

static int find_limit(struct seen *seen, const struct merged_run *run)
{
    int earliest = INT_MAX, last = LOG_NONE;
    for (guint i = 0; i < run->alternatives->len; i++) {
        earliest = MIN(earliest, g_array_index(run->alternatives, struct alternative, i).position);
        last = MAX(last, g_array_index(run->alternatives, struct alternative, i).position);
    }
    if (last == LOG_NONE)
        return LEAF;
    struct cuts *cuts =
        cuts_new(run->history, run->alternatives, first_default(run->history), run->is_careful);
    int limit = WHOLE;
    bool divides = false;
    for (struct cut cut; limit == WHOLE && cuts_next(cuts, last, &cut);) {
        uint64_t state = hash_mix(cut.state, run->variant);
        bool repeats = !is_new(seen, state);
        divides |= cut.position > earliest;
        seen->has_repeats |= repeats;
        if (run->output ? !is_new(seen, hash_mix(state, run->output)) : repeats)
            limit = cut.position > earliest ? cut.position : LEAF;
    }
    cuts_free(cuts);
    seen->has_merged |= limit != WHOLE;
    /* No cut of the first run lies between two choices. */
    seen->has_given_up |= seen->runs == 0 && !divides && !seen->has_repeats;
    return limit;
}

void seen_pass(struct seen *seen)
{
    seen->runs_before_repeat += !seen->has_repeats;
    seen->has_given_up |= ++seen->runs >= TRIAL_RUNS && !seen->has_repeats;
}

void seen_merge(struct seen *seen, const struct merged_run *run)
{
    void *key = GSIZE_TO_POINTER(run->identity);
    int limit = GPOINTER_TO_INT(g_hash_table_lookup(seen->limits, key)) - 1;
    if (limit < 0) {
        bool had_room = has_room(seen);
        limit = find_limit(seen, run);
        seen_pass(seen);
        if (run->output)
            g_hash_table_add(seen->outputs, GSIZE_TO_POINTER(run->output));
        /* A run that has added no state finds the same limit again. */
        if (had_room)
            g_hash_table_insert(seen->limits, key, GINT_TO_POINTER(limit + 1));
    }
    struct alternative *all = (struct alternative *)(void *)run->alternatives->data;
    guint kept = 0;
    for (guint i = 0; i < run->alternatives->len; i++)
        if (all[i].position < limit)
            all[kept++] = all[i];
    g_array_set_size(run->alternatives, kept);
}

bool seen_has_given_up(const struct seen *seen)
{
    return seen->has_given_up;
}

bool seen_repeats_within(const struct seen *seen, uint64_t runs)
{
    return seen->has_repeats && seen->runs_before_repeat < runs;
}

bool seen_has_merged(const struct seen *seen)
{
    return seen->has_merged;
}

bool seen_is_merged(const struct seen *seen, uint64_t identity)
{
    int limit = GPOINTER_TO_INT(g_hash_table_lookup(seen->limits, GSIZE_TO_POINTER(identity))) - 1;
    return limit >= 0 && limit != WHOLE;
}

guint seen_outputs(const struct seen *seen)
{
    return g_hash_table_size(seen->outputs);
}
