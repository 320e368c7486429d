/* schedule.h: a run, written down: the command, its input, and answers to its choices.
 * A choice that a schedule does not name takes its default. docs/reference/schedules.md has the
 * text form. */
#ifndef MPISIM_SCHEDULE_H
#define MPISIM_SCHEDULE_H

#include "core/world/interface/chooser.h"

enum { SCHEDULE_VERSION = 2 };

/* The answer to one choice, or the same answer to several tries of one poll. */
struct answer {
    int job, rank, thread;
    struct ordinal name;   /* name.attempt is the first try that it is for... */
    uint32_t last_attempt; /* ...and this is the last */
    enum choice_kind kind;
    uint32_t part;
    int value;
    bool recorded; /* as its schedule is */

    int line;                /* in the file that it was read from, or 0 */
    guint index;             /* set by answers_sorted: where it was before */
    const struct site *site; /* where it was given, or NULL */
    uint32_t count;          /* as in struct choice; known together with `site` */
};

/* It owns every pointer. All but `version` and `answers` may be NULL or 0. */
struct schedule {
    int version;        /* which says what the defaults are */
    GPtrArray *command; /* the program and its arguments */
    int ranks;
    GPtrArray *options; /* that set up the run, such as "--model=strict" */
    char *directory;    /* where it ran, seen from the schedule's own folder */
    char *origin;       /* the same, as an absolute path */
    GBytes *input;      /* what rank 0 read */
    bool lacks_input;   /* that was too long to save */
    bool seeded;        /* the choices that are not named are random */
    uint64_t seed;
    char *recorded;       /* the real MPI library that made these choices */
    char *finding;        /* a digest of what it shows, if mpisim chose its name */
    char *program_digest; /* of the program's file */
    char *output_digest;  /* of what the ranks printed */
    char *calls_digest;   /* of the operations that they started */
    char *seal;           /* of the schedule itself, as mpisim wrote it */
    GArray *answers;
};

struct schedule *schedule_new(void);
void schedule_free(struct schedule *schedule);

/* Where the defaults of a version differ from today's. */
struct former_defaults schedule_defaults(int version);

/* An error names the file and line. */
struct schedule *schedule_read(const char *path, GError **error);
struct schedule *schedule_parse(const char *text, const char *path, GError **error);

/* The caller frees the text. */
GString *schedule_format(const struct schedule *schedule);

/* The seal tells a program that has changed its ways from a schedule that someone has edited. */
void schedule_seal(struct schedule *schedule);
bool schedule_is_sealed(const struct schedule *schedule);

GArray *answers_new(void);

static inline struct answer *answers_at(const GArray *answers, guint index)
{
    return &g_array_index(answers, struct answer, index);
}

/* The choice's present answer. */
struct answer answer_of(const struct choice *choice);

/* Whether it makes a poll fail. */
bool answer_is_refusal(const struct answer *answer);

/* A copy in that order. */
GArray *answers_sorted(const GArray *answers);

/* Of sorted answers, the one for the choice and first try of `key`, or NULL. */
const struct answer *answers_find(const GArray *sorted, const struct answer *key);

/* Whether both are for the same choice, on whichever tries. */
bool answer_same_choice(const struct answer *a, const struct answer *b);

/* Appends the answer's line of a schedule, such as "rank 0 MPI_Recv 2: match 1". */
void answer_format(const struct answer *answer, GString *text);

/* One line for that call and the next ones of its name, which differ only in their values. */
void answers_format(const struct answer *first, const int *values, size_t count, GString *text);

#endif
