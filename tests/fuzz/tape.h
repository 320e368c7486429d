/* tape.h: the logs of all the ranks of a run, as one input for the fuzzer.
 * It is a header, and then a row for each entry, followed by the data of its payload. */
#ifndef MPISIM_FUZZ_TAPE_H
#define MPISIM_FUZZ_TAPE_H

#include "scenarios/director/scenario.h"

enum { TAPE_PROCESS_LIMIT = 16, TAPE_HEAP_BYTES = 1 << 22 };

struct tape_header {
    uint8_t ranks;
    uint8_t seed;  /* for random choices; 0 for the defaults */
    uint8_t shown; /* if it is 1, a timeline is kept */
    uint8_t strict;
    uint8_t outlasts_faults;
};

enum forgery {
    FORGERY_NONE,
    FORGERY_PAYLOAD, /* the entry keeps its own payload, which may name any block */
    FORGERY_HEADER,  /* a stray write hits the header of the payload's block */
};

struct row {
    uint8_t process;
    uint8_t forgery;
    uint16_t stray_offset;
    uint32_t stray_value;
    uint32_t data_bytes;
    struct entry entry;
    unsigned char data[];
};

/* Copies of the rows that are whole. */
GPtrArray *tape_read(const GByteArray *input, struct tape_header *header);

void tape_mutate(GByteArray *input, GRand *random_chooser);

/* Runs a real program, and returns its logs; NULL if it cannot be run. */
GByteArray *tape_record(char *const *argv, int ranks, GError **error);

/* Commits the entries to a world, with the observers and reports of a real run. */
void tape_play(const GByteArray *input);

/* The same under a scenario's director, whose expectations are then judged. */
void tape_play_directed(const GByteArray *input, struct scenario *scenario);

struct network *tape_network(void);

/* The default cluster, which the first call loads. */
struct cluster *tape_cluster(void);

#endif
