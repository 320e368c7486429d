/* words.h: the vocabulary that the reader and the writer of schedules share. */
#ifndef MPISIM_SCHEDULE_WORDS_H
#define MPISIM_SCHEDULE_WORDS_H

#include "core/world/interface/chooser.h"

struct choice_words {
    const char *name;
    bool yes_or_no; /* else a number */
    bool may_be_none;
    bool has_parts;
};

extern const struct choice_words choice_words[CHOICE_KINDS];

#endif
