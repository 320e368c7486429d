/* section.h: buffers that come with a Fortran descriptor.
 * A count and a datatype refer to the elements of an array section as if they were adjacent
 * (MPI 5.0, 19.1.2). If they are not, the call gets a copy, or a datatype that finds them. */
#ifndef MPISIM_SECTION_H
#define MPISIM_SECTION_H

#include "core/rank/datatype/datatype.h"
#include "core/rank/languages/binding.h"

/* The ABI value of a datatype that fits the elements of the current call's buffer at `address`, if
 * that has a descriptor and holds numbers or logicals. Otherwise 0. */
uint32_t section_basic(const void *address);

/* If a buffer of the current call stands for scattered elements, changes its count and datatype
 * to ones that reach them. Retain the datatype to use it after the call. */
int section_lay(struct buffer *buffer);

/* Takes over the copies that must last as long as the request that the current call makes.
 * Returns a list, which may be NULL, for the other three. */
struct section_copy *section_copies_adopt(void);
void section_copies_fill(struct section_copy *copies);
void section_copies_write_back(struct section_copy *copies);
void section_copies_free(struct section_copy *copies);

#endif
