#include "core/world/file/history.h"

#include "core/common/stripes.h"

#include <string.h>

/* A byte has at most one record of a write, and the reads since then. */
struct record {
    struct interval interval;
    struct file_access *access; /* held */
};

struct striped_record {
    struct record whole; /* under the bounds */
    struct stripes stripes;
    struct range runs[];
};

struct splitting {
    const struct stripes *stripes;
    GSList *records;
};

struct search {
    struct world *world;
    const struct history *history;
    const struct file_access *access;
    const struct clock *synced;
    struct range range;
    bool met; /* some record shares a byte with the range */
    bool reported;
};

static struct record *record_of(struct interval *interval)
{
    return CONTAINER_OF(interval, struct record, interval);
}

static void clear_access(void *access)
{
    g_rc_box_release(((struct file_access *)access)->period);
}

void file_access_release(void *access)
{
    g_rc_box_release_full(access, clear_access);
}

static guint hash_reading(const void *pointer)
{
    const struct record *record = pointer;
    struct range range = record->interval.range;
    return (guint)((uint64_t)range.start * 31 + (uint64_t)range.end) * 1021 +
           (guint)record->access->process->id;
}

static gboolean same_reading(const void *left, const void *right)
{
    const struct record *a = left, *b = right;
    return a->access->process == b->access->process &&
           a->interval.range.start == b->interval.range.start &&
           a->interval.range.end == b->interval.range.end;
}

static struct intervals *records_like(struct history *history, const struct file_access *access)
{
    return access->writes ? &history->written : &history->read;
}

static void free_record(void *record)
{
    file_access_release(((struct record *)record)->access);
    g_free(record);
}

static void remove_record(struct history *history, struct record *record)
{
    intervals_remove(records_like(history, record->access), &record->interval);
    if (!record->access->writes)
        g_hash_table_remove(history->readings, record);
    free_record(record);
}

static void add_record(struct history *history, struct file_access *access, struct range range)
{
    if (range.start >= range.end)
        return;
    struct record *record = g_new0(struct record, 1);
    record->interval.range = range;
    record->access = g_rc_box_acquire(access);
    if (!access->writes) {
        if (!history->readings)
            history->readings = g_hash_table_new(hash_reading, same_reading);
        struct record *earlier = g_hash_table_lookup(history->readings, record);
        if (earlier)
            remove_record(history, earlier);
        g_hash_table_add(history->readings, record);
    }
    intervals_add(records_like(history, access), &record->interval);
}

/* Takes the range out of every record in the set. */
static void erase(struct history *history, struct intervals *set, struct range range)
{
    for (struct interval *found; (found = intervals_find(set, range));) {
        struct range old = found->range;
        struct file_access *access = g_rc_box_acquire(record_of(found)->access);
        remove_record(history, record_of(found));
        add_record(history, access, (struct range){old.start, range.start});
        add_record(history, access, (struct range){range.end, old.end});
        file_access_release(access);
    }
}

/* Sync, then something that orders the two ranks, then sync again (14.6.1, case 3). */
static bool is_flushed(const struct search *search, const struct file_access *write)
{
    struct moment flush = write->period->ended;
    return flush.tick != 0 && clock_get(search->synced, flush.process) >= flush.tick;
}

/* Sets the rule that the new access breaks against an earlier one, if there is one. */
static bool clashes(const struct search *search, const struct file_access *earlier,
                    enum rule_id *rule)
{
    const struct file_access *access = search->access;
    bool together = earlier->opening == access->opening;
    if (earlier == access || (together && earlier->atomic && access->atomic))
        return false;
    if (!causality_knows(search->world, access->process, earlier->completed)) {
        bool repeats = access->digest != 0 && access->digest == earlier->digest;
        *rule = repeats ? RULE_FILE_WRITE_DUPLICATED : RULE_FILE_ACCESS_CONFLICT;
        return true;
    }
    *rule = RULE_FILE_NOT_SYNCED;
    if (together && (earlier->process == access->process || earlier->atomic || access->atomic))
        return false;
    return earlier->writes && !is_flushed(search, earlier);
}

static bool compare(void *context, struct interval *interval)
{
    struct search *search = context;
    const struct file_access *access = search->access, *earlier = record_of(interval)->access;
    enum rule_id rule;
    search->met = true;
    if (search->reported)
        return false;
    if (!clashes(search, earlier, &rule))
        return true;

    struct location locations[] = {process_location(access->process, access->site, 0),
                                   process_location(earlier->process, earlier->site, 1)};
    const char *slash = strrchr(search->history->path, '/');
    struct range shared = ranges_shared(search->range, interval->range);
    const char *const *arguments =
        ARGUMENTS(slash ? slash + 1 : search->history->path, DECIMAL(shared.start),
                  DECIMAL(shared.end - 1), earlier->site->call);
    world_report(search->world, &(struct finding){rule, arguments, locations, COUNT_OF(locations)});
    search->reported = true;
    return false;
}

static void find_conflict(struct search *search)
{
    if (intervals_visit(&search->history->written, search->range, compare, search) &&
        search->access->writes)
        intervals_visit(&search->history->read, search->range, compare, search);
}

/* An access that goes on where it stopped takes over its own record, so a loop needs only one. */
static struct range absorb_previous(struct history *history, const struct file_access *access,
                                    struct range range)
{
    struct interval *before =
        intervals_find(records_like(history, access), (struct range){range.start - 1, range.start});
    if (!before || record_of(before)->access != access || before->range.end != range.start)
        return range;
    range.start = before->range.start;
    remove_record(history, record_of(before));
    return range;
}

static bool note_to_split(void *context, struct interval *interval)
{
    struct splitting *splitting = context;
    struct striped_record *record = CONTAINER_OF(interval, struct striped_record, whole.interval);
    if (range_bytes(stripes_first_shared(&record->stripes, splitting->stripes)) > 0 ||
        stripes_should_split(&record->stripes))
        splitting->records = g_slist_prepend(splitting->records, record);
    return true;
}

/* Gives the accesses that share a byte with the stripes a record for each run. */
static void split_around(struct history *history, const struct stripes *stripes)
{
    struct splitting splitting = {stripes};
    intervals_visit(&history->striped, stripes_bounds(stripes), note_to_split, &splitting);
    for (const GSList *link = splitting.records; link; link = link->next) {
        struct striped_record *record = link->data;
        intervals_remove(&history->striped, &record->whole.interval);
        for (size_t i = 0; i < record->stripes.count; i++)
            add_record(history, record->whole.access, record->runs[i]);
    }
    g_slist_free_full(splitting.records, free_record);
}

static bool meets_record(const struct history *history, const struct stripes *stripes)
{
    struct range bounds = stripes_bounds(stripes);
    if (!intervals_find(&history->written, bounds) && !intervals_find(&history->read, bounds))
        return false;
    for (const struct range *run = stripes->runs; run < stripes->runs + stripes->count; run++)
        if (intervals_find(&history->written, *run) || intervals_find(&history->read, *run))
            return true;
    return false;
}

static void add_whole(struct history *history, struct file_access *access, struct stripes stripes)
{
    size_t run_bytes = stripes.count * sizeof *stripes.runs;
    struct striped_record *record = g_malloc(sizeof *record + run_bytes);
    *record = (struct striped_record){
        {.interval.range = stripes_bounds(&stripes), .access = g_rc_box_acquire(access)}, stripes};
    record->stripes.runs = memcpy(record->runs, stripes.runs, run_bytes);
    intervals_add(&history->striped, &record->whole.interval);
}

static void add_each_run(struct history *history, struct file_access *access, struct search *search,
                         struct stripes stripes)
{
    for (size_t i = 0; i < stripes.count; i++) {
        search->range = stripes.runs[i];
        search->met = false;
        find_conflict(search);
        if (access->writes && search->met) {
            erase(history, &history->written, search->range);
            erase(history, &history->read, search->range);
        }
        add_record(history, access,
                   i == 0 ? absorb_previous(history, access, search->range) : search->range);
    }
}

void history_add(struct world *world, struct history *history, struct file_access *access,
                 const struct clock *synced, const struct range *runs, size_t run_count)
{
    struct search search = {world, history, access, synced};
    struct stripes stripes;
    for (size_t done = 0; done < run_count; done += stripes.count) {
        stripes = stripes_leading(runs + done, run_count - done);
        split_around(history, &stripes);
        if (stripes_should_split(&stripes) || meets_record(history, &stripes))
            add_each_run(history, access, &search, stripes);
        else
            add_whole(history, access, stripes);
    }
}

static bool list_record(void *records, struct interval *interval)
{
    g_ptr_array_add(records, record_of(interval));
    return true;
}

void history_forget(struct history *history)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(free_record);
    struct intervals *sets[] = {&history->written, &history->read, &history->striped};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        intervals_visit(sets[i], (struct range){0, INTPTR_MAX}, list_record, records);
        *sets[i] = (struct intervals){0};
    }
    g_clear_pointer(&history->readings, g_hash_table_unref);
}
