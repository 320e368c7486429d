/* logs.h: the logs of all the ranks of a run, as one input for the fuzzer.
 * It is a header, and then a row for each entry, followed by the data of its payload. */
#ifndef MPISIM_FUZZ_LOGS_H
#define MPISIM_FUZZ_LOGS_H

#include "core/world/world.h"

enum { LOGS_PROCESS_LIMIT = 16, LOGS_HEAP_BYTES = 1 << 22 };

struct logs_header {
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
GPtrArray *logs_read(const GByteArray *input, struct logs_header *header);

void logs_mutate(GByteArray *input, GRand *dice);

/* Runs a real program, and returns its logs; NULL if it cannot be run. */
GByteArray *logs_record(char *const *argv, int ranks, GError **error);

/* Commits the entries to a world, with the observers and reports of a real run. */
void logs_play(const GByteArray *input);

struct network *logs_network(void);

#endif
