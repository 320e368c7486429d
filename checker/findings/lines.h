/* lines.h: finds findings by their rule and source line. Private to this folder. */
#ifndef MPISIM_LINES_H
#define MPISIM_LINES_H

#include "checker/rules/rule.h"
#include "checker/symbols/symbols.h"

#include <glib.h>

/* Interned, and equal for the same source line. */
const char *line_name(const struct frame *frame);

/* Likewise for the same lines through the whole stack. All threads of an OpenMP team have one. */
const char *stack_name(const struct backtrace *backtrace);

/* All zeros is empty. */
struct lines {
    GHashTable *by_rule[RULE_COUNT];
};

/* `name` is a line_name or a stack_name, or NULL. Add all the lines of one item in a row. */
void lines_add(struct lines *lines, enum rule_id rule, const char *name, void *item);

/* The items in the order of their adding, or NULL if there are none. */
const GPtrArray *lines_find(const struct lines *lines, enum rule_id rule, const char *name);

void lines_clear(struct lines *lines);

#endif
