/* representation.h: how data looks in a file: "native", "internal" (which is the same),
 * "external32", or as the program has registered it (MPI 5.0, 14.5). */
#ifndef MPISIM_REPRESENTATION_H
#define MPISIM_REPRESENTATION_H

#include "core/rank/datatype/datatype.h"

struct representation;

/* NULL if there is none of that name. It lasts as long as the process. */
const struct representation *representation_find(const char *name);
const char *representation_name(const struct representation *representation);

/* Whether a file holds just the packed stream. */
bool representation_is_native(const struct representation *representation);

/* The datatype as it would be on a machine whose basic types are the file's. Release `*stored`. */
int representation_type(const struct representation *representation, struct datatype *type,
                        struct datatype **stored);

/* Convert the first `bytes` of the buffer's own packed stream, which cut no basic type. */
int representation_pack(const struct representation *representation, struct buffer buffer,
                        int64_t bytes, void *stream);
int representation_unpack(const struct representation *representation, struct buffer buffer,
                          int64_t bytes, void *stream);

#endif
