#include "core/abi/fortran/frame.h"

#include "core/rank/request/status.h"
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

bool frame_open(struct fortran_frame *frame, enum binding_style style, const char *name,
                const void *caller, int *ierror)
{
    if (!is_f08(style) && !could_be_variable(ierror)) {
        mpisim_binding_fault(caller, name, RULE_MISSING_IERROR);
        return false;
    }
    frame->style = style;
    frame->name = name;
    frame->caller = caller;
    frame->ierror = ierror;
    frame->sections.count = frame->loan_count = 0;
    return true;
}

int frame_close(struct fortran_frame *frame, int error)
{
    for (struct loan *loan = frame->loans; loan < frame->loans + frame->loan_count; loan++) {
        if (loan->settle)
            loan->settle(loan);
        if (loan->ours != loan->small)
            free(loan->ours);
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

struct loan *frame_lend(struct fortran_frame *frame, void *theirs, int64_t length, size_t size)
{
    assert(frame->loan_count < FRAME_LOANS);
    struct loan *loan = &frame->loans[frame->loan_count++];
    loan->settle = NULL;
    loan->theirs = theirs;
    loan->length = larger(length, 0);
    bool small = length <= LOAN_SMALL_BYTES && (size_t)loan->length * size <= LOAN_SMALL_BYTES;
    loan->ours = small ? loan->small : mpisim_binding_memory((size_t)length, size);
    return loan;
}

void *frame_location(const struct fortran_frame *frame, void *location)
{
    void *address = has_descriptors(frame->style) ? descriptor_base(location) : location;
    if (!address || DIALECT_IS(BOTTOM, address))
        return MPI_BOTTOM;
    if (DIALECT_IS(IN_PLACE, address))
        return MPI_IN_PLACE;
    return DIALECT_IS(BUFFER_AUTOMATIC, address) ? MPI_BUFFER_AUTOMATIC : address;
}

void *frame_buffer(struct fortran_frame *frame, void *buffer, unsigned flags)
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
void *frame_detached(struct fortran_frame *frame, void *address)
{
    return is_f08(frame->style) ? address : frame_lend(frame, NULL, 1, sizeof address)->ours;
}

static void settle_new_handles(const struct loan *loan)
{
    void *const *ours = loan->ours;
    for (int64_t i = 0; i < loan->length; i++) {
        if ((intptr_t)ours[i] != UNSET_ADDRESS)
            ((int *)loan->theirs)[i] = dialect_handle_out(loan->kind, ours[i]);
    }
}

/* An argument that stays the same may be a constant, which cannot be written. */
static void settle_changed_handles(const struct loan *loan)
{
    void *const *ours = loan->ours;
    int *theirs = loan->theirs;
    for (int64_t i = 0; i < loan->length; i++) {
        if (ours[i] != dialect_handle_in(loan->kind, theirs[i]))
            theirs[i] = dialect_handle_out(loan->kind, ours[i]);
    }
}

void *frame_handles(struct fortran_frame *frame, int *handles, int64_t length,
                    enum object_kind kind, enum travel travel)
{
    struct loan *loan = frame_lend(frame, handles, length, sizeof(intptr_t));
    intptr_t *ours = loan->ours;
    for (int64_t i = 0; i < length; i++)
        ours[i] =
            travel & TRAVEL_IN ? (intptr_t)dialect_handle_in(kind, handles[i]) : UNSET_ADDRESS;
    loan->kind = kind;
    if (travel & TRAVEL_OUT)
        loan->settle = travel & TRAVEL_IN ? settle_changed_handles : settle_new_handles;
    return ours;
}

static void settle_integers(const struct loan *loan)
{
    const int *ours = loan->ours;
    for (int64_t i = 0; i < loan->length; i++) {
        if (ours[i] != UNSET_INTEGER)
            ((int *)loan->theirs)[i] = loan->exporter(ours[i]);
    }
}

int *frame_integers(struct fortran_frame *frame, int *integers, int64_t length, converter *importer,
                    converter *exporter, enum travel travel)
{
    if (!(travel & TRAVEL_OUT ? exporter : importer))
        return integers;
    struct loan *loan = frame_lend(frame, integers, length, sizeof *integers);
    int *ours = loan->ours;
    for (int64_t i = 0; i < length; i++)
        ours[i] = travel & TRAVEL_IN ? convert(importer, integers[i]) : UNSET_INTEGER;
    loan->exporter = exporter;
    loan->settle = travel & TRAVEL_OUT ? settle_integers : NULL;
    return ours;
}

/* An address keeps its low bits, so that the difference of two is still right. */
static void settle_narrowed(const struct loan *loan)
{
    if (*(MPI_Aint *)loan->ours != UNSET_ADDRESS)
        *(int *)loan->theirs = (int)*(MPI_Aint *)loan->ours;
}

MPI_Aint *frame_widened(struct fortran_frame *frame, int *integers, int64_t length,
                        enum travel travel)
{
    struct loan *loan = frame_lend(frame, integers, length, sizeof(MPI_Aint));
    MPI_Aint *ours = loan->ours;
    for (int64_t i = 0; i < length; i++)
        ours[i] = travel & TRAVEL_IN ? integers[i] : UNSET_ADDRESS;
    loan->settle = travel & TRAVEL_OUT ? settle_narrowed : NULL;
    return ours;
}

static void settle_statuses(const struct loan *loan)
{
    for (int64_t i = 0; i < loan->length; i++)
        dialect_status_out((MPI_Status *)loan->ours + i,
                           (int *)loan->theirs + i * DIALECT_STATUS_SIZE);
}

MPI_Status *frame_statuses(struct fortran_frame *frame, int *statuses, int64_t length,
                           enum travel travel)
{
    if (DIALECT_IS(STATUS_IGNORE, statuses) || DIALECT_IS(STATUSES_IGNORE, statuses))
        return MPI_STATUS_IGNORE;
    if (DIALECT_HAS_MODULES)
        return (MPI_Status *)statuses;
    struct loan *loan = frame_lend(frame, statuses, length, sizeof(MPI_Status));
    MPI_Status *ours = loan->ours;
    for (int64_t i = 0; i < length; i++) {
        if (travel & TRAVEL_IN)
            dialect_status_in(statuses + i * DIALECT_STATUS_SIZE, &ours[i]);
        else
            ours[i] = (MPI_Status){
                UNSET_INTEGER, UNSET_INTEGER, UNSET_INTEGER, {[STATUS_BYTES_HIGH] = UNSET_INTEGER}};
    }
    loan->settle = travel & TRAVEL_OUT ? settle_statuses : NULL;
    return loan->ours;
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

void *frame_wide(const struct fortran_frame *frame, void *integer, const char *argument)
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

static void settle_attribute(const struct loan *loan)
{
    intptr_t value = *(intptr_t *)loan->ours;
    if (value != UNSET_ADDRESS)
        *(intptr_t *)loan->theirs = dialect_attribute_out(loan->keyval, value);
}

static void settle_old_attribute(const struct loan *loan)
{
    intptr_t value = *(intptr_t *)loan->ours;
    if (value != UNSET_ADDRESS)
        *(int *)loan->theirs = (int)dialect_attribute_out(loan->keyval, value);
}

void *frame_attribute_out(struct fortran_frame *frame, void *value, enum attribute_form form,
                          int keyval)
{
    mpisim_attribute_form(form);
    struct loan *loan = frame_lend(frame, value, 1, sizeof(intptr_t));
    *(intptr_t *)loan->ours = UNSET_ADDRESS;
    loan->keyval = keyval;
    loan->settle = form == ATTRIBUTE_INTEGER ? settle_old_attribute : settle_attribute;
    return loan->ours;
}

int logical_out(int value)
{
    return value != 0;
}

int index_out(int value)
{
    return value == MPI_UNDEFINED ? value : value + 1;
}
