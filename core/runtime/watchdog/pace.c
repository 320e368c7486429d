#include "core/runtime/watchdog/pace.h"

#include "core/runtime/live_run.h"
#include "core/system/interruption.h"

#include <stdio.h>

/* Stages double from the first, which ends between the round times that children sleep for. */
#define FIRST_STAGE (VTIME_SECOND * 7 / 10)
#define LONGEST_STAGE (VTIME_SECOND * 10)
enum { SHORTEST_LOOK_NS = 1000000, SHARE_BETWEEN_LOOKS = 4, LONGEST_NAP_MS = 50 };

enum children { CHILDREN_GONE, CHILDREN_WAIT, CHILDREN_WORK };

struct child {
    int pid;
    bool waits;
};

static char *read_file(const char *pid, const char *name)
{
    g_autofree char *path = g_build_filename("/proc", pid, name, NULL);
    char *text;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* For another process, and not for a time to come. */
static bool only_waits(const char *pid)
{
    g_autofree char *place = read_file(pid, "wchan");
    return g_regex_match_simple("pipe_(read|wait)|do_wait|pause|sigsuspend|unix_stream", place, 0,
                                0);
}

/* An orphan stays in its rank's process group. */
static GArray *list_children(const struct pace *pace)
{
    GArray *children = g_array_new(false, false, sizeof(struct child));
    g_autoptr(GDir) processes = pace->parents ? g_dir_open("/proc", 0, NULL) : NULL;
    for (const char *pid; processes && (pid = g_dir_read_name(processes));) {
        g_autofree char *stat = g_ascii_isdigit(*pid) ? read_file(pid, "stat") : NULL;
        const char *fields = stat ? strrchr(stat, ')') : NULL;
        if (!fields || strlen(fields) < strlen(") S 1") || fields[2] == 'Z')
            continue;
        char *end;
        int parent = (int)strtol(fields + 3, &end, 10), group = (int)strtol(end, NULL, 10);
        struct child child = {(int)strtol(pid, NULL, 10)};
        if (g_hash_table_contains(pace->parents, GINT_TO_POINTER(parent)) ||
            (group != child.pid && g_hash_table_contains(pace->parents, GINT_TO_POINTER(group)))) {
            child.waits = fields[2] == 'T' || only_waits(pid);
            g_array_append_val(children, child);
        }
    }
    return children;
}

static enum children look(const struct pace *pace)
{
    g_autoptr(GArray) children = list_children(pace);
    for (guint i = 0; i < children->len; i++)
        if (!g_array_index(children, struct child, i).waits)
            return CHILDREN_WORK;
    return children->len > 0 ? CHILDREN_WAIT : CHILDREN_GONE;
}

struct activity pace_activity_of_children(const struct pace *pace)
{
    g_autoptr(GArray) children = list_children(pace);
    struct activity all = {ACTIVITY_STUCK};
    for (guint i = 0; i < children->len; i++) {
        struct child child = g_array_index(children, struct child, i);
        struct activity activity = activity_of(child.pid);
        activity.kind = child.waits ? ACTIVITY_STUCK : activity.kind;
        activity_add(&all, activity);
    }
    return all;
}

void pace_clear(struct pace *pace)
{
    g_clear_pointer(&pace->parents, g_hash_table_unref);
}

void pace_note_child(struct live_run *run, const struct process *parent)
{
    struct pace *pace = &run->pace;
    if (!pace->parents)
        pace->parents = g_hash_table_new(NULL, NULL);
    int pid = lanes_claimant(run->runtime->lanes, parent->id);
    if (pid > 0)
        g_hash_table_add(pace->parents, GINT_TO_POINTER(pid));
    pace->since = process_thread(parent, 0)->clock;
    pace->until = pace->since - 1;
}

/* Processes that hand work to each other may all seem to wait in one look, but hardly in two. */
static enum children await_children(struct live_run *run, vtime longest)
{
    int64_t end_us = g_get_monotonic_time() + longest / 1000;
    enum children before = CHILDREN_WORK, now;
    for (int nap_ms = 1; (now = look(&run->pace)) != CHILDREN_GONE; before = now) {
        if ((now == CHILDREN_WAIT && before == CHILDREN_WAIT) || g_get_monotonic_time() >= end_us ||
            interruption_is_due())
            break;
        output_flush(run->output, 0);
        g_usleep((gulong)nap_ms * 1000);
        nap_ms = MIN(2 * nap_ms, LONGEST_NAP_MS);
    }
    return now;
}

void pace_await(struct live_run *run, vtime time)
{
    struct pace *pace = &run->pace;
    while (pace->parents && time > pace->until && !interruption_is_due()) {
        vtime stage = CLAMP(pace->until - pace->since, FIRST_STAGE, LONGEST_STAGE);
        enum children children = await_children(run, stage);
        if (children == CHILDREN_WORK) {
            pace->until += stage;
            finding_gap(run->world->setup.findings, NULL,
                        "a process that a rank started ran on beside it in real time");
        } else {
            pace->until =
                time + larger((time - pace->since) / SHARE_BETWEEN_LOOKS, SHORTEST_LOOK_NS);
        }
        /* A loop that waits for a child is not endless. */
        if (children != CHILDREN_WAIT)
            world_progress(run->world, children == CHILDREN_WORK ? pace->until : time);
        if (children == CHILDREN_GONE)
            pace_clear(pace);
    }
}
