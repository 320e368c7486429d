/* gaps.h: a list of what was needed and not covered.
 * Gaps at one place whose words differ only in their numbers are one, so the list stays short. */
#ifndef MPISIM_GAPS_H
#define MPISIM_GAPS_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

struct gap {
    char *what;
    const char *file; /* interned; NULL if it has no place in the source */
    int line;
};

/* An array of struct gap. */
GArray *gaps_new(void);

/* Copies the texts. */
void gaps_add(GArray *gaps, const char *what, const char *file, int line);

/* The same for texts that differ only in their numbers. */
guint gap_text_hash(const char *what);

/* With its place, if it has one. The caller frees it. */
char *gap_describe(const struct gap *gap);

json_t *gaps_to_json(const GArray *gaps);

/* False for anything that gaps_to_json could not have made. NULL stands for no gaps. */
bool gaps_add_json(GArray *gaps, json_t *json);

#endif
