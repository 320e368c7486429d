#include "core/rank/call/check.h"

#include "core/rank/buffers/storage.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/languages/section.h"
#include "core/rank/process/isolation.h"
#include "core/rank/transport/link.h"

#include <string.h>

/* Every MPI accepts tags up to this one (MPI 5.0, 3.2.3). */
enum { PORTABLE_TAG_UB = 32767 };

static int check_sign(struct sign_rules rule, int64_t number, const char *argument)
{
    return number >= 0 ? MPI_SUCCESS
                       : call_fault(rule, .argument = argument, .value = DECIMAL(number));
}

int check_count(int64_t count, const char *argument)
{
    return check_sign(RULE_NEGATIVE_COUNT, count, argument);
}

int check_length(int64_t length, const char *argument)
{
    return check_sign(RULE_NEGATIVE_LENGTH, length, argument);
}

int check_dimensions(int dimensions, const char *argument)
{
    return check_length(dimensions, argument) == MPI_SUCCESS ? MPI_SUCCESS : MPI_ERR_DIMS;
}

static int check_among(struct rank_rules rule, int rank, int size, const char *argument)
{
    if (rank >= 0 && rank < size)
        return MPI_SUCCESS;
    /* The special values differ between ABIs, and nobody wrote them as numbers. */
    const char *special = rank == MPI_ANY_SOURCE  ? "MPI_ANY_SOURCE"
                          : rank == MPI_PROC_NULL ? "MPI_PROC_NULL"
                          : rank == MPI_ROOT      ? "MPI_ROOT"
                          : rank == MPI_UNDEFINED ? "MPI_UNDEFINED"
                                                  : "";
    return call_fault(rule, .argument = argument, .rank = DECIMAL(rank),
                      .highest = DECIMAL(size - 1), .constant = special);
}

int check_rank(int rank, int size, const char *argument)
{
    return check_among(RULE_INVALID_RANK, rank, size, argument);
}

int check_peer(int rank, int size, const char *argument)
{
    return rank == MPI_PROC_NULL ? MPI_SUCCESS : check_rank(rank, size, argument);
}

int check_source(int rank, const struct comm *comm, const char *argument)
{
    return rank == MPI_ANY_SOURCE ? MPI_SUCCESS : check_peer(rank, comm->peer_count, argument);
}

int check_root(int root, const struct comm *comm)
{
    if (comm->remote && (root == MPI_ROOT || root == MPI_PROC_NULL))
        return MPI_SUCCESS;
    return check_among(RULE_INVALID_ROOT, root, comm->peer_count, "root");
}

static bool large_tags_excused;

void check_excuse_large_tags(void)
{
    large_tags_excused = true;
}

int check_tag(int tag, const char *argument)
{
    if (tag >= 0 && tag <= PORTABLE_TAG_UB)
        return MPI_SUCCESS;
    int tag_ub = link_settings()->tag_ub;
    if (tag < 0 || tag > tag_ub)
        return call_fault(RULE_INVALID_TAG, .argument = argument, .tag = DECIMAL(tag),
                          .highest = DECIMAL(tag_ub),
                          .constant = tag == MPI_ANY_TAG ? "MPI_ANY_TAG" : "");
    if (large_tags_excused)
        return MPI_SUCCESS;
    /* One note makes the point, and a program that uses such tags uses them in every message. */
    check_excuse_large_tags();
    return call_fault(RULE_TAG_NOT_PORTABLE, .tag = DECIMAL(tag));
}

int check_any_tag(int tag, const char *argument)
{
    return tag == MPI_ANY_TAG ? MPI_SUCCESS : check_tag(tag, argument);
}

static int check_given(bool given, const char *argument)
{
    return given ? MPI_SUCCESS : call_fault(RULE_NULL_POINTER, .argument = argument);
}

int check_range(int64_t value, int64_t low, int64_t high, const char *argument)
{
    if (value >= low && value <= high)
        return MPI_SUCCESS;
    return call_fault(RULE_VALUE_OUT_OF_RANGE, .argument = argument, .value = DECIMAL(value),
                      .lowest = DECIMAL(low), .highest = DECIMAL(high));
}

int check_unknown_constant(int64_t value, const char *argument)
{
    return call_fault(RULE_UNKNOWN_CONSTANT, .argument = argument, .value = DECIMAL(value));
}

int check_text(const char *text, size_t longest, const char *argument)
{
    size_t length = strlen(text);
    if (length <= longest)
        return MPI_SUCCESS;
    return call_fault(RULE_STRING_TOO_LONG, .argument = argument, .length = DECIMAL(length),
                      .longest = DECIMAL(longest));
}

int check_pointer(const void *pointer, const char *argument)
{
    return check_given(pointer != NULL, argument);
}

int check_function(any_function *function, const char *argument)
{
    return check_given(function != NULL, argument);
}

int check_array(const void *array, int64_t length, const char *argument)
{
    return check_given(array != NULL || length <= 0, argument);
}

int check_room(const void *address, int64_t length, size_t size, const char *argument)
{
    if (address && length > 0 && link_is_open() && !isolation_is_on)
        storage_check_argument(address, smaller(length, INT_MAX) * (int64_t)size, argument);
    return MPI_SUCCESS;
}

int check_whole_array(const void *array, int64_t length, size_t size, const char *argument)
{
    check_room(array, length, size, argument);
    return check_array(array, length, argument);
}

int check_numbers(struct numbers numbers, int64_t length, const char *argument)
{
    return check_whole_array(numbers.base, length, numbers.wide ? sizeof(int64_t) : sizeof(int),
                             argument);
}

static void blame(struct object *object, enum object_kind kind)
{
    if (object)
        call_blame(object);
    else if (kind == OBJECT_FILE)
        check_blame_files();
}

int check_owner(const void *handle, enum object_kind kind, const char *argument, void *result)
{
    struct object *object = object_find(handle, kind);
    blame(object, kind);
    if (!object || object->restricted)
        return object_resolve(handle, kind, argument, result);
    memcpy(result, &object, sizeof(void *));
    return MPI_SUCCESS;
}

int check_owner_address(const void *address, enum object_kind kind, const char *argument)
{
    const void *handle = NULL;
    if (address)
        memcpy(&handle, address, sizeof handle);
    blame(object_find(handle, kind), kind);
    return check_pointer(address, argument);
}

int check_blame_files(void)
{
    call_blame(errhandler_file_default());
    return MPI_SUCCESS;
}

int check_committed(MPI_Datatype handle, const char *argument, struct datatype **type)
{
    int error = object_resolve(handle, OBJECT_DATATYPE, argument, type);
    if (error != MPI_SUCCESS || (*type)->committed)
        return error;
    return call_fault_with(RULE_DATATYPE_NOT_COMMITTED, .made = (*type)->object.made_at,
                           .argument = argument);
}

int check_buffer(struct buffer *buffer, const void *address, int64_t count, MPI_Datatype type,
                 const char *count_argument, const char *type_argument)
{
    buffer->address = (void *)address;
    buffer->count = count;
    int error = check_count(count, count_argument);
    if (error == MPI_SUCCESS)
        error = check_committed(type, type_argument, &buffer->type);
    /* Some libraries do not look at the datatype of an empty buffer, so the call can go on. */
    if (count == 0 && type == MPI_DATATYPE_NULL)
        return check_ignored_buffer(buffer);
    if (error == MPI_SUCCESS && !buffer_is_measurable(*buffer))
        return call_fault(RULE_DATATYPE_TOO_LARGE);
    return error != MPI_SUCCESS ? error : section_lay(buffer);
}

int check_ignored_buffer(struct buffer *buffer)
{
    *buffer = (struct buffer){.type = datatype_predefined(MPI_BYTE)};
    return MPI_SUCCESS;
}

int check_removed(const char *replacement)
{
    return call_fault(RULE_REMOVED_FUNCTION, .replacement = replacement);
}
