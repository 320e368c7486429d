/* binding.h: what the libraries of other languages and ABIs need beside the entry points. */
#ifndef MPISIM_BINDING_H
#define MPISIM_BINDING_H

#include "core/rank/languages/descriptor.h"

#include <mpi.h>

struct binding_rules;

/* The lengths that the API table writes with a #. For a handle that is not valid, they are 0
 * and `rank` is MPI_UNDEFINED. */
struct comm_shape {
    int rank;
    int members, peers;
    int in, out;
    int dimensions;
};
EXPORT struct comm_shape mpisim_comm_shape(MPI_Comm handle);

/* memory_new, for a binding. */
EXPORT void *mpisim_binding_memory(size_t count, size_t size) __attribute__((returns_nonnull));

/* Reports what only the binding can see of a call to `name`, and raises the rule's error. */
EXPORT void mpisim_binding_fault(const void *caller, const char *name, struct binding_rules rule);

/* Stops the run with exit status 2: mpisim cannot do `what`. */
EXPORT _Noreturn void mpisim_binding_refuse(const char *what);

/* For a library of another ABI: its MPI_BSEND_OVERHEAD, MPI_DISTRIBUTE_DFLT_DARG and MPI_ERR_SPAWN
 * (for the array of codes, whose length only the root knows beforehand). */
EXPORT void mpisim_set_bsend_overhead(int bytes);
EXPORT void mpisim_set_default_darg(int value);
EXPORT void mpisim_set_spawn_error(int code);

/* check_room, for an argument that the binding reads or writes itself. */
EXPORT void mpisim_binding_check_room(const void *caller, const char *name, const void *address,
                                      size_t bytes, const char *argument);

enum buffer_flag {
    BUFFER_WRITTEN = 1,
    BUFFER_LASTING = 2,     /* MPI uses it after the call has returned */
    BUFFER_IN_SITU = 4,     /* it is never copied */
    BUFFER_WHOLE = 8,       /* MPI takes it as plain memory */
    BUFFER_PARTITIONED = 16 /* MPI uses it a piece at a time */
};

enum { CALL_SECTIONS = 3 };

/* The described buffers of one call; see section.h. Start with `count` at 0. */
struct sections {
    int count;
    struct section {
        const struct descriptor *descriptor;
        void *address; /* what the call is given */
        unsigned flags;
        struct section_copy *copy;
    } items[CALL_SECTIONS];
    struct sections *outer;
};

/* Before the call: returns the address to pass. */
EXPORT void *mpisim_section_open(struct sections *sections, const struct descriptor *descriptor,
                                 unsigned flags);

/* After the call, if any section was opened: writes the copies back. */
EXPORT void mpisim_sections_close(struct sections *sections);

#endif
