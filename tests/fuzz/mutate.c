#include "tests/fuzz/mutate.h"

#include <string.h>

guint mutate_pick(GRand *random_chooser, size_t count)
{
    return count > 0 ? (guint)g_rand_int_range(random_chooser, 0, (gint32)count) : 0;
}

static uint64_t changed_number(uint64_t old, size_t bits, GRand *random_chooser)
{
    uint64_t power = UINT64_C(1) << mutate_pick(random_chooser, bits);
    uint64_t top = UINT64_C(1) << (bits - 1);
    uint64_t small = mutate_pick(random_chooser, 32);
    uint64_t any = (uint64_t)g_rand_int(random_chooser) << 32 | g_rand_int(random_chooser);
    const uint64_t numbers[] = {0,           1,     UINT64_MAX, old + 1, old - 1, small, small,
                                old ^ power, power, power - 1,  top,     top - 1, any};
    return numbers[mutate_pick(random_chooser, COUNT_OF(numbers))];
}

void mutate_number(void *data, size_t bytes, GRand *random_chooser)
{
    size_t width = (size_t)1 << mutate_pick(random_chooser, 4);
    if (width > bytes)
        return;
    char *place = (char *)data + mutate_pick(random_chooser, bytes / width) * width;
    uint64_t number = 0;
    memcpy(&number, place, width);
    number = changed_number(number, width * 8, random_chooser);
    memcpy(place, &number, width);
}

void mutate_text(GByteArray *text, GRand *random_chooser)
{
    enum { LONGEST_PIECE = 40 };
    static const char *const words[] = {
        "0",  "-1", "2147483647", "4294967296", "99999999999999999999", "1e308", "\n", "\r", " ",
        "\"", "'",  "\\",         "%s%n",       "\xEF\xBB\xBF",         "\xFF",  "{}", "[]", "é"};
    guint at = mutate_pick(random_chooser, text->len + 1);
    guint length = mutate_pick(random_chooser, MIN(text->len - at, LONGEST_PIECE) + 1);
    const char *word = words[mutate_pick(random_chooser, COUNT_OF(words))];
    g_autofree void *piece = g_memdup2(text->data + at, length);
    switch (mutate_pick(random_chooser, 4)) {
    case 0:
        g_array_remove_range((GArray *)text, at, length);
        break;
    case 1:
        g_array_insert_vals((GArray *)text, mutate_pick(random_chooser, text->len + 1), piece,
                            length);
        break;
    case 2:
        g_array_insert_vals((GArray *)text, at, word, (guint)strlen(word));
        break;
    default:
        mutate_number(text->data + at, MIN(length, 1), random_chooser);
    }
}
