/* frame.h: one call from Fortran, or from C in a vendor's ABI. Each frame_ function turns an
 * argument into the entry point's, if need be in a temporary, from which frame_close copies the
 * results back. An output that the call did not set stays as it was. */
#ifndef MPISIM_FRAME_H
#define MPISIM_FRAME_H

#include "core/abi/fortran/dialect.h"
#include "core/rank/languages/binding.h"
#include "core/rank/languages/callback.h"
#include "entries.h"

#include <limits.h>

/* A missing IERROR is read from a register. If the last call left it 0, that is easy to see. */
#define ENTRY __attribute__((zero_call_used_regs("all-gpr-arg")))
#define WORKER static __attribute__((noinline)) void

enum binding_style {
    STYLE_ADDRESSES,     /* mpif.h */
    STYLE_DESCRIPTORS,   /* the same, but each buffer is a struct descriptor */
    STYLE_F08,           /* descriptors, array sections everywhere, and an optional IERROR */
    STYLE_F08_ADDRESSES, /* Open MPI's mpi_f08, which has no descriptors */
};

/* What temporary outputs start as, so that it shows whether the call set them. */
#define UNSET_INTEGER INT_MIN
#define UNSET_ADDRESS (INTPTR_MIN + INT_MAX)
#define UNSET_TEXT "\1"

enum travel { TRAVEL_IN = 1, TRAVEL_OUT = 2, TRAVEL_BOTH = 3 };

enum { FRAME_TEMPORARIES = 8, TEMPORARY_SMALL_BYTES = 64, UNTIL_BLANK = -1 };

struct temporary {
    void (*store)(const struct temporary *copy); /* copies back; may be NULL */
    void *theirs, *ours;
    int64_t length;
    union {
        enum object_kind kind;
        converter *exporter;
        int keyval;
    };
    _Alignas(intptr_t) char small[TEMPORARY_SMALL_BYTES];
};

struct abi_frame {
    enum binding_style style;
    const char *name;
    const void *caller;
    int *ierror;
    struct sections sections;
    int temporary_count;
    struct temporary temporaries[FRAME_TEMPORARIES];
};

/* Returns false if the call must not be made, having reported why. */
bool frame_open(struct abi_frame *frame, enum binding_style style, const char *name,
                const void *caller, int *ierror);

/* Sets IERROR, and returns `error`. */
int frame_close(struct abi_frame *frame, int error);

/* Makes room for `length` items. It is not zeroed. */
struct temporary *frame_temporary(struct abi_frame *frame, void *theirs, int64_t length,
                                  size_t size);

/* `flags` are enum buffer_flag. */
void *frame_buffer(struct abi_frame *frame, void *buffer, unsigned flags);
void *frame_location(const struct abi_frame *frame, void *location);
void *frame_detached(struct abi_frame *frame, void *address);

void *frame_handles(struct abi_frame *frame, int *handles, int64_t length, enum object_kind kind,
                    enum travel travel);
int *frame_integers(struct abi_frame *frame, int *integers, int64_t length, converter *importer,
                    converter *exporter, enum travel travel);
MPI_Aint *frame_widened(struct abi_frame *frame, int *integers, int64_t length, enum travel travel);
MPI_Status *frame_statuses(struct abi_frame *frame, int *statuses, int64_t length,
                           enum travel travel);
int *frame_weights(int *weights);
int *frame_error_codes(int *codes);

/* Returns `integer`, having checked that it is no default INTEGER in place of one of 8 bytes. */
void *frame_wide(const struct abi_frame *frame, void *integer, const char *argument);

void *frame_attribute_in(const void *value, enum attribute_form form);
void *frame_attribute_out(struct abi_frame *frame, void *value, enum attribute_form form,
                          int keyval);

converter logical_out, index_out;

/* Fortran's strings are padded with blanks to `length`, and have no NUL. */
char *frame_string_in(struct abi_frame *frame, const char *string, size_t length, bool verbatim);
char *frame_string_out(struct abi_frame *frame, char *string, size_t length, int most_written);
int *frame_string_room(struct abi_frame *frame, int *room);

/* `count` may be UNTIL_BLANK. The lists are the rows of a matrix, and each ends with a blank. */
char **frame_strings(struct abi_frame *frame, const char *strings, size_t length, int count);
char ***frame_string_lists(struct abi_frame *frame, const char *lists, size_t length, int count);

#endif
