/* timeline.h: a run as people are shown it, in bounded memory.
 * It watches one run, and is open for reading after timeline_close. */
#ifndef MPISIM_TIMELINE_H
#define MPISIM_TIMELINE_H

#include "checker/findings/ranks.h"
#include "checker/order/event_log.h"
#include "checker/rules/rule.h"
#include "checker/timeline/moment.h"
#include "core/runtime/runtime.h"

/* A thread of a rank. */
struct track {
    struct rank_id id;
    int process, thread;
    int position;  /* from the top, in order of process and thread */
    char *name;    /* "rank 3" */
    bool is_cause; /* of a deadlock: it is on a wait cycle, or one waits for it */

    int64_t column;            /* of its next call */
    int64_t latest, open_call; /* its latest call, and the one that it is in */
    bool in_call; /* the MPI call that made `latest` has not been followed by another */
    int64_t last_moment;
    GArray *stack;        /* see bars.h */
    GQueue kept;          /* the bars of calls whose operations are still to be logged */
    int64_t released;     /* the one of those whose operation comes next, or MOMENT_NONE */
    struct holding *made; /* an object that appears when its call is over, or NULL */
    GString *printed[2];  /* by stream: output that is not shown yet */
};

/* What one lane sent to another in the whole run. */
struct traffic {
    int from, to;
    int64_t messages, bytes;
};

/* In a deadlock, one lane waits for another. */
struct awaiting {
    int from, to;
};

struct timeline_communicator {
    int index;
    char *name; /* NULL for MPI_COMM_WORLD of the first job, which goes without saying */
    const struct site *made_at;
    int64_t latest_collective; /* the highest column at which a member has entered one */
    int64_t connection;        /* the moment that began it */
};

struct timeline {
    GArray *moments;
    int64_t total; /* of moments, with those that were not kept */
    bool has_gaps, has_deadlock;
    GPtrArray *lanes, *communicators, *traffic;
    GArray *awaiting;
    struct account *account;
    struct event_log *event_log; /* of the run's beginning, for the explorer's analyses */
    enum world_end end;
    enum severity worst; /* of its findings; SEVERITIES if it has none */
    bool has_threads;    /* some rank has several that may call MPI */
    bool has_read_clock;
    bool has_other_choices;          /* other than of a sender, that could change what is sent */
    const struct timeline *contrast; /* the run to be shown beside it, or NULL */

    struct finding_sink sink, *findings;
    struct window_step step; /* of the entry that is being committed, if `is_at_step` */
    bool is_at_step;
    struct observer observer;
    struct output_sink output_sink, *output;
    struct excerpt *excerpt;
    GHashTable *lane_of_thread, *communicator_of_context, *traffic_of_pair;
    GHashTable *seen_sites, *seen_faults;
    int64_t latest_gathering; /* the highest column of MPI_Finalize or of a compound call */
};

/* Puts itself among the run's observers, and before its sinks of output and findings. */
struct timeline *timeline_new(struct run_setup *setup);
void timeline_close(struct timeline *timeline);
void timeline_free(struct timeline *timeline);

static inline struct moment *timeline_moment(const struct timeline *timeline, int64_t index)
{
    return &g_array_index(timeline->moments, struct moment, index);
}

static inline struct track *timeline_lane(const struct timeline *timeline, int index)
{
    return timeline->lanes->pdata[index];
}

/* Appends words such as "MPI_Send to rank 1, tag 7, 2048 bytes". */
void timeline_describe(const struct timeline *timeline, const struct moment *moment, GString *text);

/* "halo.c:41", without folders. The caller frees it. */
char *site_describe(const struct site *site);

/* "1.25 ms". The caller frees it. */
char *time_describe(vtime time);

/* For the parts of the recorder. */

int timeline_lane_of(struct timeline *timeline, const struct process *process, int thread);

static inline struct track *timeline_track(struct timeline *timeline, const struct thread *thread)
{
    return timeline_lane(timeline, timeline_lane_of(timeline, thread->process, thread->index));
}

struct timeline_communicator *timeline_communicator(struct timeline *timeline, uint64_t context);

/* A moment of the thread, now, that refers to nothing. */
struct moment timeline_draft(struct timeline *timeline, enum moment_kind kind,
                             const struct thread *thread, const struct site *site);

/* Returns the moment's number. A call goes through bars_add. */
int64_t timeline_append(struct timeline *timeline, struct moment *moment);

/* Shows the object that the thread's latest call has made, if it has not been shown yet. */
void timeline_show_made(struct timeline *timeline, const struct thread *thread);

/* Each sets its share of the observer's callbacks. */
void timeline_watch_calls(struct observer *observer);
void timeline_watch_objects(struct observer *observer);
void timeline_watch_choices(struct observer *observer);

void timeline_watch_findings(struct timeline *timeline, struct world_setup *setup);

static inline struct timeline *timeline_of(struct observer *observer)
{
    return CONTAINER_OF(observer, struct timeline, observer);
}

#endif
