/* info.h: info objects: keys with values, in the order in which the keys were first set.
 * A NULL info reads as an empty one. Release one with object_release. */
#ifndef MPISIM_INFO_H
#define MPISIM_INFO_H

#include "core/rank/call/call.h"

struct info {
    struct object object;
    struct info_entry *entries;
    struct info_entry *cursor; /* the last one asked for by number, or NULL */
    int cursor_index;
};

/* A new info with one reference and no handle; object_publish gives it to the program. */
struct info *info_new(void);
struct info *info_copy(const struct info *info);

/* The value, which lasts until the key changes, or NULL. */
const char *info_value(const struct info *info, const char *key);
bool info_is_true(const struct info *info, const char *key);

void info_put(struct info *info, const char *key, const char *value);

/* Takes the values that `given` has for the keys that `hints` already has. Start `hints` with
 * the defaults, and it is always what MPI_Xxx_get_info has to return a copy of. */
void info_update(struct info *hints, const struct info *given);

/* Adds "mpi_memory_alloc_kinds", which the infos of all objects have. */
void info_put_memory_kinds(struct info *info);

/* Predefines MPI_INFO_ENV, and fills it when MPI starts. */
void info_setup(void);
void info_describe_environment(void);

#endif
