/* settings.h: the habits of the modelled MPI library, and what else ranks must know of a run. */
#ifndef MPISIM_SETTINGS_H
#define MPISIM_SETTINGS_H

#include "core/common/base.h"

/* Plain data: it is copied into the channel, where every rank reads it. */
struct settings {
    int64_t eager_bytes;      /* the largest standard send that is buffered; -1 for none */
    int64_t self_eager_bytes; /* the same, for a send to oneself */
    int32_t tag_ub;
    bool collectives_synchronise;
    bool grants_only_asked_thread_level;
    bool steered; /* set by the simulator: a chooser may overrule buffering and start order */
};

/* The `standard` model: every send is buffered, and a collective waits only for its data. */
#define SETTINGS_STANDARD                                                                          \
    ((struct settings){                                                                            \
        .eager_bytes = INT64_MAX, .self_eager_bytes = INT64_MAX, .tag_ub = (1 << 28) - 1})

static inline bool settings_buffers(const struct settings *settings, int64_t bytes, bool to_self)
{
    return bytes <= (to_self ? settings->self_eager_bytes : settings->eager_bytes);
}

#endif
