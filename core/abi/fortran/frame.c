#include "core/abi/fortran/frame.h"

#include "core/rank/request/status.h"
#include "core/rank/state/wrappers.h"
#include "rule_ids.h"

#include <assert.h>
#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, DEAD_STACK_BYTES = 16384, NEAR_STACK_BYTES = 1 << 20, KNOWN_PAGES = 16 };

static bool is_f08(enum binding_style style)
{
    return style == STYLE_F08 || style == STYLE_F08_ADDRESSES;
}

static bool has_descriptors(enum binding_style style)
{
    return style == STYLE_DESCRIPTORS || style == STYLE_F08;
}

/* Has the kernel add 0 to the word, which fails in place of a crash. */
static bool is_writable(int *word)
{
    static _Atomic uintptr_t known[KNOWN_PAGES];
    uintptr_t page = (uintptr_t)word / PAGE_BYTES;
    if (known[page % KNOWN_PAGES] == page)
        return true;
    int nobody = 0, saved = errno;
    bool refused = syscall(SYS_futex, &nobody, FUTEX_WAKE_OP_PRIVATE, 0, 0, word,
                           FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_LT, 0)) < 0 &&
                   errno == EFAULT;
    errno = saved;
    if (!refused)
        known[page % KNOWN_PAGES] = page;
    return !refused;
}

/* Without an interface, a missing argument is whatever lay in its place. */
static bool could_be_variable(int *word)
{
    uintptr_t address = (uintptr_t)word, stack = (uintptr_t)__builtin_frame_address(0);
    if (address < PAGE_BYTES || address % sizeof *word != 0 || stack - address < DEAD_STACK_BYTES)
        return false;
    return address - stack < NEAR_STACK_BYTES || is_writable(word);
}

bool frame_open(struct abi_frame *frame, enum binding_style style, const char *name,
                const void *caller, int *ierror)
{
    if (!is_f08(style) && !could_be_variable(ierror)) {
        mpisim_binding_fault(caller, name, RULE_MISSING_IERROR);
        return false;
    }
    if (mpisim_state_is_hashed())
        *frame = (struct abi_frame){0};
    frame->style = style;
    frame->name = name;
    frame->caller = caller;
    frame->ierror = ierror;
    frame->sections.count = frame->temporary_count = 0;
    return true;
}

int frame_close(struct abi_frame *frame, int error)
{
    for (struct temporary *copy = frame->temporaries;
         copy < frame->temporaries + frame->temporary_count; copy++) {
        if (copy->store)
            copy->store(copy);
        if (copy->ours != copy->small)
            free(copy->ours);
    }
    if (frame->sections.count > 0)
        mpisim_sections_close(&frame->sections);
    /* A call that was refused has not used up the form that its attribute was given. */
    if (error != MPI_SUCCESS)
        mpisim_attribute_form(ATTRIBUTE_POINTER);
    if (frame->ierror)
        *frame->ierror = convert(DIALECT_EXPORTER(error), error);
    return error;
}

struct temporary *frame_temporary(struct abi_frame *frame, void *theirs, int64_t length,
                                  size_t size)
{
    assert(frame->temporary_count < FRAME_TEMPORARIES);
    struct temporary *copy = &frame->temporaries[frame->temporary_count++];
    copy->store = NULL;
    copy->theirs = theirs;
    copy->length = larger(length, 0);
    bool small =
        length <= TEMPORARY_SMALL_BYTES && (size_t)copy->length * size <= TEMPORARY_SMALL_BYTES;
    copy->ours = small ? copy->small : mpisim_binding_memory((size_t)length, size);
    return copy;
}

void *frame_location(const struct abi_frame *frame, void *location)
{
    void *address = has_descriptors(frame->style) ? descriptor_base(location) : location;
    if (!address || DIALECT_IS(BOTTOM, address))
        return MPI_BOTTOM;
    if (DIALECT_IS(IN_PLACE, address))
        return MPI_IN_PLACE;
    return DIALECT_IS(BUFFER_AUTOMATIC, address) ? MPI_BUFFER_AUTOMATIC : address;
}

void *frame_buffer(struct abi_frame *frame, void *buffer, unsigned flags)
{
    void *address = frame_location(frame, buffer);
    if (!has_descriptors(frame->style) || !address || address != descriptor_base(buffer))
        return address;
    unsigned copied = frame->style == STYLE_F08 ? BUFFER_WHOLE : BUFFER_WHOLE | BUFFER_LASTING;
    if (flags & copied && !descriptor_is_contiguous(buffer))
        mpisim_binding_fault(frame->caller, frame->name, RULE_SECTION_IS_COPIED);
    return mpisim_section_open(&frame->sections, buffer, flags);
}

/* Only mpi_f08 has a pointer to return the address in. */
void *frame_detached(struct abi_frame *frame, void *address)
{
    return is_f08(frame->style) ? address : frame_temporary(frame, NULL, 1, sizeof address)->ours;
}

static void store_new_handles(const struct temporary *copy)
{
    void *const *ours = copy->ours;
    for (int64_t i = 0; i < copy->length; i++) {
        if ((intptr_t)ours[i] != UNSET_ADDRESS)
            ((int *)copy->theirs)[i] = dialect_handle_out(copy->kind, ours[i]);
    }
}

/* An argument that stays the same may be a constant, which cannot be written. */
static void store_changed_handles(const struct temporary *copy)
{
    void *const *ours = copy->ours;
    int *theirs = copy->theirs;
    for (int64_t i = 0; i < copy->length; i++) {
        if (ours[i] != dialect_handle_in(copy->kind, theirs[i]))
            theirs[i] = dialect_handle_out(copy->kind, ours[i]);
    }
}

void *frame_handles(struct abi_frame *frame, int *handles, int64_t length, enum object_kind kind,
                    enum travel travel)
{
    struct temporary *copy = frame_temporary(frame, handles, length, sizeof(intptr_t));
    intptr_t *ours = copy->ours;
    for (int64_t i = 0; i < length; i++)
        ours[i] =
            travel & TRAVEL_IN ? (intptr_t)dialect_handle_in(kind, handles[i]) : UNSET_ADDRESS;
    copy->kind = kind;
    if (travel & TRAVEL_OUT)
        copy->store = travel & TRAVEL_IN ? store_changed_handles : store_new_handles;
    return ours;
}

static void store_integers(const struct temporary *copy)
{
    const int *ours = copy->ours;
    for (int64_t i = 0; i < copy->length; i++) {
        if (ours[i] != UNSET_INTEGER)
            ((int *)copy->theirs)[i] = copy->exporter(ours[i]);
    }
}

int *frame_integers(struct abi_frame *frame, int *integers, int64_t length, converter *importer,
                    converter *exporter, enum travel travel)
{
    if (!(travel & TRAVEL_OUT ? exporter : importer))
        return integers;
    struct temporary *copy = frame_temporary(frame, integers, length, sizeof *integers);
    int *ours = copy->ours;
    for (int64_t i = 0; i < length; i++)
        ours[i] = travel & TRAVEL_IN ? convert(importer, integers[i]) : UNSET_INTEGER;
    copy->exporter = exporter;
    copy->store = travel & TRAVEL_OUT ? store_integers : NULL;
    return ours;
}

/* An address keeps its low bits, so that the difference of two is still right. */
static void store_narrowed(const struct temporary *copy)
{
    if (*(MPI_Aint *)copy->ours != UNSET_ADDRESS)
        *(int *)copy->theirs = (int)*(MPI_Aint *)copy->ours;
}

MPI_Aint *frame_widened(struct abi_frame *frame, int *integers, int64_t length, enum travel travel)
{
    struct temporary *copy = frame_temporary(frame, integers, length, sizeof(MPI_Aint));
    MPI_Aint *ours = copy->ours;
    for (int64_t i = 0; i < length; i++)
        ours[i] = travel & TRAVEL_IN ? integers[i] : UNSET_ADDRESS;
    copy->store = travel & TRAVEL_OUT ? store_narrowed : NULL;
    return ours;
}

static void store_statuses(const struct temporary *copy)
{
    for (int64_t i = 0; i < copy->length; i++)
        dialect_status_out((MPI_Status *)copy->ours + i,
                           (int *)copy->theirs + i * DIALECT_STATUS_SIZE);
}

MPI_Status *frame_statuses(struct abi_frame *frame, int *statuses, int64_t length,
                           enum travel travel)
{
    if (DIALECT_IS(STATUS_IGNORE, statuses) || DIALECT_IS(STATUSES_IGNORE, statuses))
        return MPI_STATUS_IGNORE;
    if (DIALECT_HAS_MODULES)
        return (MPI_Status *)statuses;
    struct temporary *copy = frame_temporary(frame, statuses, length, sizeof(MPI_Status));
    MPI_Status *ours = copy->ours;
    for (int64_t i = 0; i < length; i++) {
        if (travel & TRAVEL_IN)
            dialect_status_in(statuses + i * DIALECT_STATUS_SIZE, &ours[i]);
        else
            ours[i] = (MPI_Status){
                UNSET_INTEGER, UNSET_INTEGER, UNSET_INTEGER, {[STATUS_BYTES_HIGH] = UNSET_INTEGER}};
    }
    copy->store = travel & TRAVEL_OUT ? store_statuses : NULL;
    return copy->ours;
}

int *frame_weights(int *weights)
{
    if (DIALECT_IS(UNWEIGHTED, weights))
        return MPI_UNWEIGHTED;
    return DIALECT_IS(WEIGHTS_EMPTY, weights) ? MPI_WEIGHTS_EMPTY : weights;
}

int *frame_error_codes(int *codes)
{
    return DIALECT_IS(ERRCODES_IGNORE, codes) ? MPI_ERRCODES_IGNORE : codes;
}

void *frame_wide(const struct abi_frame *frame, void *integer, const char *argument)
{
    if (frame->style == STYLE_ADDRESSES) /* the modules have the compiler check it */
        mpisim_binding_check_room(frame->caller, frame->name, integer, sizeof(int64_t), argument);
    return integer;
}

void *frame_attribute_in(const void *value, enum attribute_form form)
{
    mpisim_attribute_form(form);
    intptr_t number = form == ATTRIBUTE_INTEGER ? *(const int *)value : *(const intptr_t *)value;
    return (void *)number; /* NOLINT(performance-no-int-to-ptr) */
}

static void store_attribute(const struct temporary *copy)
{
    intptr_t value = *(intptr_t *)copy->ours;
    if (value != UNSET_ADDRESS)
        *(intptr_t *)copy->theirs = dialect_attribute_out(copy->keyval, value);
}

static void store_old_attribute(const struct temporary *copy)
{
    intptr_t value = *(intptr_t *)copy->ours;
    if (value != UNSET_ADDRESS)
        *(int *)copy->theirs = (int)dialect_attribute_out(copy->keyval, value);
}

void *frame_attribute_out(struct abi_frame *frame, void *value, enum attribute_form form,
                          int keyval)
{
    mpisim_attribute_form(form);
    struct temporary *copy = frame_temporary(frame, value, 1, sizeof(intptr_t));
    *(intptr_t *)copy->ours = UNSET_ADDRESS;
    copy->keyval = keyval;
    copy->store = form == ATTRIBUTE_INTEGER ? store_old_attribute : store_attribute;
    return copy->ours;
}

int logical_out(int value)
{
    return value != 0;
}

int index_out(int value)
{
    return value == MPI_UNDEFINED ? value : value + 1;
}
