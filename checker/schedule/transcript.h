/* transcript.h: sums up what the ranks of a run do: what they print, on its way to another sink,
 * and which operations they start. */
#ifndef MPISIM_TRANSCRIPT_H
#define MPISIM_TRANSCRIPT_H

#include "checker/schedule/timed_lines.h"
#include "core/runtime/runtime.h"

/* Text is kept up to a limit. */
enum keeping {
    KEEP_NOTHING,
    KEEP_BY_RANK,
    KEEP_ONE_STREAM, /* all ranks' text in its order, if it goes to only one of the two streams */
};

struct transcript {
    struct output_sink sink;
    struct observer observer;
    uint64_t calls;           /* a digest that a recompile leaves alone */
    struct output_sink *next; /* or NULL */
    enum keeping keeps;
    GString *whole; /* for KEEP_ONE_STREAM; NULL if it could not be kept */
    int whole_stream;
    GArray *streams;
    size_t kept_bytes;
    const struct timed_lines *timed; /* or NULL; set it before anything is written */
    uint64_t adopted_digest;         /* or 0 */
    bool has_address;                /* some text looks like one */
    uint64_t tally; /* of each rank's bytes in any order, so joining its streams changes nothing */
};

void transcript_init(struct transcript *transcript, struct output_sink *next, enum keeping keeps);
void transcript_clear(struct transcript *transcript);

/* Equal if each rank printed the same, however the ranks' turns were interleaved, and but for the
 * timed lines. */
uint64_t transcript_digest(const struct transcript *transcript);

/* For two that keep their text by rank, of runs that differed only in their clocks. */
void transcript_find_timed_lines(const struct transcript *transcript,
                                 const struct transcript *other, struct timed_lines *timed);

/* Gives a transcript the digest that it would have with these timed lines, from one of the same run
 * that has kept its text by rank. False if there are none, or that text is not whole. */
bool transcript_adopt_timed_lines(struct transcript *transcript, const struct transcript *kept,
                                  const struct timed_lines *timed);

/* A digest as a schedule has it. The caller frees it. */
char *transcript_digest_text(uint64_t digest);

/* Overwrites each match in the text that was kept by rank. False if that text is not whole. */
bool transcript_mask(struct transcript *transcript, const GRegex *regex);

/* Of two that keep their text by rank: the first line in which they differ, as `transcript` has it,
 * with its rank. NULL if that lies past the text that was kept. The caller frees it.
 * `common_bytes` is how much came before. */
char *transcript_first_difference(const struct transcript *transcript,
                                  const struct transcript *other, size_t *common_bytes);

#endif
