/* journal.h: writes this rank's log, and names its calls as the simulator would (naming.h).
 * If the disk fills, the log says so and the program goes on. */
#ifndef MPISIM_RECORD_JOURNAL_H
#define MPISIM_RECORD_JOURNAL_H

#include "tools/record/log.h"

/* What is counted apart within one call. */
enum counter { COUNTER_WAITS, COUNTER_SENDS, COUNTER_RECEIVES, COUNTER_COLLECTIVES, COUNTERS };

/* It fits one register. A wider one would be built in memory, and reading it back there waits for
 * the library's stores to other ranks, which doubles the recorder's cost. */
struct name {
    uint32_t nth;
    uint16_t thread, call;
};

/* False, with errno set, if the log cannot be made. The calling thread is thread 0. */
bool journal_open(const char *folder, const char *library, int rank, int ranks);

/* The name of this thread's next operation or wait. */
struct name journal_name(enum recorded_call call, enum counter counter);

/* The same, without using it up. */
struct name journal_next_name(enum recorded_call call, enum counter counter);

/* The note stays where it is, and may be changed later. */
struct note *journal_add(struct name name, enum note_kind kind, int value);
void journal_change(struct note *note, enum note_kind kind, int value);

/* A poll has found nothing, and so has not used up its name. */
void journal_miss(enum recorded_call call, enum counter counter, enum note_kind kind);

/* A note that holds only for a while. Its room is used again after journal_erase. */
struct note *journal_add_tentative(struct name name, enum note_kind kind);
void journal_erase(struct note *note);

void journal_mark_unrecorded(enum recorded_call call);

#endif
