/* alternatives.h: the other ways in which the points of a run could have been decided.
 *
 * Runs form a tree. A child keeps its parent's points up to one of them, decides that one
 * differently, and of the later points keeps only those that the new decision needs: a send that
 * comes late may owe its existence to them. Many runs show the same alternative. It is taken from
 * the one run whose later points, apart from those that it needs, are all defaults, so every
 * behaviour is reached once and nothing has to be remembered. This is the idea of Must (Enea et
 * al., OOPSLA 2024). */
#ifndef MPISIM_ALTERNATIVES_H
#define MPISIM_ALTERNATIVES_H

#include "checker/order/history.h"

enum alternative_kind {
    TRY_MATCH,  /* the subject, a receive, takes send `value` */
    TRY_CANCEL, /* the cancel of the subject wins */
    TRY_ONE,    /* the subject, a wait, returns only the operation at position `value` */
    TRY_SOME,   /* it returns those whose bits are set in `value` */
    TRY_ALL,
    TRY_ORDER, /* the subject, an MPI_Startall, starts in the order with number `value` */
    TRY_TURN,  /* the subject, a claim, goes first */
};

struct alternative {
    enum alternative_kind kind;
    int position; /* of the point that it replaces */
    int subject;
    int rank; /* among the alternatives of that point, from the most unusual one */
    uint64_t value;
    vertex possible;    /* when it can happen */
    vertex rival;       /* a further decision that it rules out, or NEVER */
    bool is_spot_check; /* a run that counts as this one, and has no alternatives of its own */
};

/* What was left out of a list, since it would have had no end. */
enum omission {
    OMITTED_TOO_MANY = 1,
    OMITTED_OVERTAKING = 2,
    OMITTED_POLLS = 4,
};

/* A poll fails without need in so many rounds of a loop that makes other MPI calls too. */
enum { BUSY_ROUNDS = 2 };

/* A loop that gives up within so many polls succeeds at each of them. */
enum { COUNTED_TRIES_LIMIT = 256 };

/* One thread's claims may be put ahead of another's so many times in a row. */
enum { OVERTAKING_LIMIT = 4 };

/* In a loop that only rereads one value, so many of the reads are overtaken by a write. */
enum { REREADING_LIMIT = 16 };

/* Lists the alternatives that belong to this run, whose points have their roles and final order.
 * A few of them may turn out to need the very decision that they replace. */
GArray *alternatives_find(struct history *history, unsigned *omissions);

#endif
