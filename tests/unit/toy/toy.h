/* toy.h: small random MPI programs, interpreted straight against the world. */
#ifndef MPISIM_TOY_H
#define MPISIM_TOY_H

#include "checker/schedule/trial.h"
#include "core/sim/reuse/troupe.h"

enum { TOY_RANKS = 4, TOY_LENGTH = 32 };
enum { TOY_LAST_SOURCE = -100 }; /* as a peer: the sender of the latest message seen */

enum toy_code {
    TOY_SEND,
    TOY_RECEIVE,
    TOY_PROBE,
    TOY_COLLECTIVE, /* `peer` is the root, and `tag` the pattern */
    TOY_WAIT,       /* for the pending requests, in the wait_mode `tag` */
    TOY_CANCEL,     /* the latest request; if that wins, it is done again as a blocking call */
    TOY_STARTALL,   /* the next two instructions */
    TOY_CLAIM,      /* reads a counter, and unless it is shared adds to it */
    TOY_SWAP_IF,    /* the next two change places if the last source is `peer` */
};

enum toy_flag {
    TOY_NONBLOCKING = 1,
    TOY_SYNCHRONOUS = 2,
    TOY_POLLS = 4,
    TOY_LOOPS = 8, /* until the poll succeeds */
    TOY_SHARED = 16,
    TOY_CANCELLED_LATER = 32,
};

struct toy_instruction {
    enum toy_code code;
    int peer, tag;
    unsigned flags;
};

struct toy {
    int ranks;
    int lengths[TOY_RANKS];
    struct toy_instruction code[TOY_RANKS][TOY_LENGTH];
    unsigned codes_used, flags_used;
};

struct toy toy_generate(uint32_t seed);
void toy_print(const struct toy *toy);

/* Each rank prints a digest of all that it has seen. */
struct toy_stage {
    struct stage stage;
    const struct toy *toy;
    bool blocks_in_loops;  /* a polling loop is run as the blocking call that it stands for */
    struct troupe *troupe; /* for quick trials, or NULL */
    int turns_stood_in;
};

struct toy_stage toy_stage(const struct toy *toy, bool blocks_in_loops);

/* The instruction that a choice is about. */
const struct toy_instruction *toy_instruction_at(const struct toy *toy,
                                                 const struct choice *choice);

#endif
