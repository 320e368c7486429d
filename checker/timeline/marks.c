#include "checker/timeline/marks.h"

struct marks {
    const struct timeline *timeline;
    GHashTable *by_key; /* a span_key, to the numbers (guint) of its calls and findings */
};

/* What is known while one diagnostic is looked for. */
struct hunt {
    const struct marks *marks;
    const struct diagnostic *diagnostic;
    int64_t step;       /* at which it was first found */
    GHashTable *marked; /* the moments so far */
};

/* The calls of one rank that may be meant. */
struct suspects {
    bool is_named; /* the finding says which */
    int likelihood;
    GArray *moments;
};

struct marks *marks_new(const struct timeline *timeline)
{
    struct marks *marks = g_new(struct marks, 1);
    *marks = (struct marks){timeline,
                            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    g_autoptr(GHashTable) by_site = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < timeline->moments->len; i++) {
        const struct moment *moment = timeline_moment(timeline, i);
        if (!moment->site || (moment->kind > MOMENT_WAIT && moment->kind != MOMENT_FINDING))
            continue;
        GArray *there = g_hash_table_lookup(by_site, moment->site);
        if (!there) {
            void *key = (void *)span_key(moment->site->call, symbols_backtrace(moment->site));
            if (!g_hash_table_contains(marks->by_key, key))
                g_hash_table_insert(marks->by_key, key, g_array_new(false, false, sizeof(guint)));
            there = g_hash_table_lookup(marks->by_key, key);
            g_hash_table_insert(by_site, (void *)moment->site, there);
        }
        g_array_append_val(there, i);
    }
    return marks;
}

void marks_free(struct marks *marks)
{
    g_hash_table_unref(marks->by_key);
    g_free(marks);
}

static const GArray *moments_of(const struct marks *marks, const struct span *span)
{
    static const GArray none;
    const GArray *there = g_hash_table_lookup(marks->by_key, span_key(span->call, span->backtrace));
    return there ? there : &none;
}

static bool is_own_finding(const struct hunt *hunt, const struct moment *moment)
{
    return moment->kind == MOMENT_FINDING && moment->tag == hunt->diagnostic->rule;
}

static int64_t find_step(const struct hunt *hunt)
{
    const GPtrArray *spans = hunt->diagnostic->spans;
    const GArray *there = spans->len ? moments_of(hunt->marks, spans->pdata[0]) : NULL;
    for (guint i = 0; there && i < there->len; i++)
        if (is_own_finding(hunt,
                           timeline_moment(hunt->marks->timeline, g_array_index(there, guint, i))))
            return g_array_index(there, guint, i);
    return (int64_t)hunt->marks->timeline->moments->len - 1;
}

/* Of the calls that a finding does not name, only the likeliest are marked. -1 rules one out. */
static int likelihood_of(const struct hunt *hunt, guint number, bool is_step)
{
    const struct moment *moment = timeline_moment(hunt->marks->timeline, number);
    if (number > hunt->step && hunt->diagnostic->count == 1)
        return -1;
    if (is_step)
        return (moment->flags & MOMENT_DEVIATES) != 0;
    if (g_str_equal(rules[hunt->diagnostic->rule].class, "deadlock"))
        return moment->flags & MOMENT_UNRETURNED ? 2 : moment->ended == MOMENT_NONE;
    return moment->partner != MOMENT_NONE &&
           g_hash_table_contains(hunt->marked, GSIZE_TO_POINTER(moment->partner));
}

static int compare_ranks(const void *a, const void *b)
{
    const struct rank_id *one = a, *other = b;
    return one->job != other->job ? one->job - other->job : one->rank - other->rank;
}

static int compare_calls(const void *a, const void *b)
{
    const struct rank_call *one = a, *other = b;
    return compare_ranks(&one->rank, &other->rank) ?: (int)(one->call - other->call);
}

static struct suspects *suspects_of(struct suspects *all, const struct span *span,
                                    struct rank_id rank)
{
    guint index;
    return g_array_binary_search(span->ranks, &rank, compare_ranks, &index) ? &all[index] : NULL;
}

/* One for each of the span's ranks. */
static struct suspects *gather(const struct hunt *hunt, const struct span *span, bool is_step)
{
    struct suspects *all = g_new0(struct suspects, span->ranks->len);
    for (guint i = 0; i < span->ranks->len; i++)
        all[i].moments = g_array_new(false, false, sizeof(guint));
    g_array_sort(span->calls, compare_calls);
    for (guint i = 0; i < span->calls->len; i++) {
        struct suspects *named =
            suspects_of(all, span, g_array_index(span->calls, struct rank_call, i).rank);
        if (named)
            named->is_named = true;
    }

    const struct timeline *timeline = hunt->marks->timeline;
    const GArray *there = moments_of(hunt->marks, span);
    for (guint i = 0; i < there->len; i++) {
        guint number = g_array_index(there, guint, i);
        const struct moment *moment = timeline_moment(timeline, number);
        struct rank_call call = {timeline_lane(timeline, moment->lane)->id, moment->id};
        struct suspects *own = suspects_of(all, span, call.rank);
        /* A load or a store has no bar, so its finding stands for it. */
        if (!own || !(*span->call ? moment_is_call(moment) : is_own_finding(hunt, moment)))
            continue;
        int likelihood = !own->is_named ? likelihood_of(hunt, number, is_step)
                         : g_array_binary_search(span->calls, &call, compare_calls, NULL) ? 0
                                                                                          : -1;
        if (likelihood > own->likelihood) {
            own->likelihood = likelihood;
            g_array_set_size(own->moments, 0);
        }
        if (likelihood == own->likelihood)
            g_array_append_val(own->moments, number);
    }
    return all;
}

static bool are_certain(const struct timeline *timeline, const struct suspects *suspects)
{
    const GArray *moments = suspects->moments;
    if (suspects->is_named || moments->len == 0)
        return true;
    const struct moment *first = timeline_moment(timeline, g_array_index(moments, guint, 0));
    const struct moment *last =
        timeline_moment(timeline, g_array_index(moments, guint, moments->len - 1));
    return first->flags & MOMENT_UNRETURNED ||
           (first->id == last->id && (!timeline->has_gaps || suspects->likelihood > 0));
}

static void append_location(json_t *locations, struct hunt *hunt, const struct span *span,
                            bool is_step)
{
    json_t *sure = json_array(), *possible = json_array();
    g_autofree struct suspects *all = gather(hunt, span, is_step);
    for (guint i = 0; i < span->ranks->len; i++) {
        g_autoptr(GArray) moments = all[i].moments;
        bool is_sure = are_certain(hunt->marks->timeline, &all[i]);
        for (guint k = 0; k < moments->len; k++) {
            guint number = g_array_index(moments, guint, k);
            json_array_append_new(is_sure ? sure : possible, json_integer(number));
            if (is_sure)
                g_hash_table_add(hunt->marked, GSIZE_TO_POINTER(number));
        }
    }
    json_t *location = json_pack("{s:o, s:o}", "sure", sure, "possible", possible);
    json_array_append_new(locations, location);
    if (span_caller(span))
        json_array_append(locations, location);
}

json_t *marks_to_json(const struct marks *marks, const struct diagnostic *diagnostic)
{
    g_autoptr(GHashTable) marked = g_hash_table_new(NULL, NULL);
    struct hunt hunt = {marks, diagnostic, .marked = marked};
    hunt.step = find_step(&hunt);
    json_t *locations = json_array();
    for (guint i = 0; i < diagnostic->spans->len; i++)
        append_location(locations, &hunt, diagnostic->spans->pdata[i], false);
    for (guint i = 0; i < diagnostic->steps->len; i++)
        append_location(locations, &hunt, diagnostic->steps->pdata[i], true);
    return json_pack("{s:I, s:o}", "step", (json_int_t)hunt.step, "locations", locations);
}
