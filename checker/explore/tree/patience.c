#include "checker/explore/tree/patience.h"

#include "checker/explore/clocks.h"

static const int STAGES[] = {256, 2048, 10240};

/* A loop may compute between its polls. */
enum { SLOW_TRIAL_US = 500000 };

static bool cuts_off_polls(struct bound bound)
{
    return bound.kind == BOUND_POLLS || bound.kind == BOUND_CHANGING_POLLS ||
           bound.kind == BOUND_BUSY_ROUNDS;
}

static bool is_cut_off(const struct visit *visit, const struct site *site)
{
    for (guint i = 0; visit->bounds && i < visit->bounds->len; i++) {
        struct bound bound = g_array_index(visit->bounds, struct bound, i);
        if (bound.site == site && cuts_off_polls(bound))
            return true;
    }
    return false;
}

static GArray *list_untried(const struct visit *visit, struct loops *loops)
{
    GArray *untried = g_array_new(false, false, sizeof(struct bound));
    for (guint i = 0; visit->bounds && i < visit->bounds->len; i++) {
        struct bound bound = g_array_index(visit->bounds, struct bound, i);
        if (cuts_off_polls(bound) && loops_begin_trial(loops, bound))
            g_array_append_val(untried, bound);
    }
    return untried;
}

bool patience_try(struct walk *walk, patience_listener *listener, void *data)
{
    struct loops *loops = walk->options.loops;
    g_autoptr(GArray) open = list_untried(walk_here(walk), loops);
    bool has_given_up = false, goes_on = true;
    for (size_t stage = 0; stage < COUNT_OF(STAGES) && open->len > 0 && goes_on; stage++) {
        for (guint i = 0; i < open->len; i++)
            loops_set_patience(loops, g_array_index(open, struct bound, i), STAGES[stage]);
        gint64 start_us = g_get_monotonic_time();
        struct visit *trial = walk_repeat(walk);
        goes_on = g_get_monotonic_time() - start_us < SLOW_TRIAL_US;
        bool times_out = trial->run && clocks_explain_failure(walk->runner, trial->run);
        bool is_whole = trial->run && trial->run->result.end != WORLD_GAVE_UP && !times_out;
        for (guint i = open->len; i-- > 0;) {
            struct bound bound = g_array_index(open, struct bound, i);
            bool is_busy = bound.kind == BOUND_BUSY_ROUNDS;
            bool ends = is_whole && !is_busy && !is_cut_off(trial, bound.site);
            has_given_up |= ends;
            if (!ends)
                loops_set_patience(loops, bound, 0);
            if (ends || is_busy)
                g_array_remove_index(open, i);
        }
        /* Its bounds are not the tree's. */
        g_clear_pointer(&trial->bounds, g_array_unref);
        goes_on &= !times_out && listener(data, trial);
        visit_release(trial);
    }
    return has_given_up;
}
