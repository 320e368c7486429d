/* strings.c: the functions of frame.h that convert strings. */
#include "core/abi/fortran/frame.h"

#include <string.h>

/* Copies a string without its blanks (MPI 5.0, 2.6.2), and returns the room after the copy. */
static char *put_trimmed(char *room, const char *string, size_t length, bool verbatim)
{
    while (length > 0 && string[length - 1] == ' ')
        length--;
    for (; !verbatim && length > 0 && *string == ' '; length--)
        string++;
    memcpy(room, string, length);
    room[length] = '\0';
    return room + length + 1;
}

char *frame_string_in(struct abi_frame *frame, const char *string, size_t length, bool verbatim)
{
    char *ours = frame_temporary(frame, NULL, (int64_t)length + 1, 1)->ours;
    put_trimmed(ours, string, length, verbatim);
    return ours;
}

static void store_string(const struct temporary *copy)
{
    if (strcmp(copy->ours, UNSET_TEXT) == 0)
        return;
    memset(copy->theirs, ' ', (size_t)copy->length);
    memcpy(copy->theirs, copy->ours, strnlen(copy->ours, (size_t)copy->length));
}

char *frame_string_out(struct abi_frame *frame, char *string, size_t length, int most_written)
{
    struct temporary *copy =
        frame_temporary(frame, string, larger(most_written, 0) + (int)sizeof UNSET_TEXT, 1);
    copy->length = (int64_t)length;
    copy->store = store_string;
    return memcpy(copy->ours, UNSET_TEXT, sizeof UNSET_TEXT);
}

static void store_room(const struct temporary *copy)
{
    *(int *)copy->theirs = *(int *)copy->ours - (*(int *)copy->ours > 0);
}

int *frame_string_room(struct abi_frame *frame, int *room)
{
    struct temporary *copy = frame_temporary(frame, room, 1, sizeof *room);
    *(int *)copy->ours = *room + (*room > 0);
    copy->store = store_room;
    return copy->ours;
}

/* Strings that lie `stride` bytes apart. */
struct string_array {
    const char *first;
    size_t length, stride;
};

static bool is_blank(const char *string, size_t length)
{
    while (length > 0 && string[length - 1] == ' ')
        length--;
    return length == 0;
}

static size_t count_until_blank(struct string_array row)
{
    size_t count = 0;
    while (!is_blank(row.first + count * row.stride, row.length))
        count++;
    return count;
}

/* In pointers: a list of `count` strings, its final NULL, and then their text. */
static size_t list_size(struct string_array row, size_t count)
{
    return count + 2 + count * (row.length + 1) / sizeof(char *);
}

static char **put_list(char **list, struct string_array row, size_t count)
{
    char *text = (char *)(list + count + 1);
    for (size_t i = 0; i < count; i++) {
        list[i] = text;
        text = put_trimmed(text, row.first + i * row.stride, row.length, false);
    }
    list[count] = NULL;
    return list;
}

char **frame_strings(struct abi_frame *frame, const char *strings, size_t length, int count)
{
    if (DIALECT_IS(ARGV_NULL, strings))
        return MPI_ARGV_NULL;
    struct string_array row = {strings, length, length};
    size_t known = count == UNTIL_BLANK ? count_until_blank(row) : (size_t)larger(count, 0);
    return put_list(
        frame_temporary(frame, NULL, (int64_t)list_size(row, known), sizeof(char *))->ours, row,
        known);
}

static struct string_array row_of(const char *matrix, size_t length, int rows, int index)
{
    return (struct string_array){matrix + (size_t)index * length, length, (size_t)rows * length};
}

char ***frame_string_lists(struct abi_frame *frame, const char *lists, size_t length, int count)
{
    if (DIALECT_IS(ARGVS_NULL, lists) || count <= 0)
        return MPI_ARGVS_NULL;
    size_t size = (size_t)count;
    for (int i = 0; i < count; i++) {
        struct string_array row = row_of(lists, length, count, i);
        size += list_size(row, count_until_blank(row));
    }
    char ***ours = frame_temporary(frame, NULL, (int64_t)size, sizeof(char *))->ours;
    char **room = (char **)(ours + count);
    for (int i = 0; i < count; i++) {
        struct string_array row = row_of(lists, length, count, i);
        size_t words = count_until_blank(row);
        ours[i] = put_list(room, row, words);
        room += list_size(row, words);
    }
    return ours;
}
