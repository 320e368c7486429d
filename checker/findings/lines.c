#include "checker/findings/lines.h"

const char *line_name(const struct frame *frame)
{
    g_autofree char *name =
        frame->line || !frame->module
            ? frame_describe(frame)
            : g_strdup_printf("%s+%" G_GINT64_MODIFIER "x", frame->module, frame->offset);
    return g_intern_string(name);
}

const char *stack_name(const struct backtrace *backtrace)
{
    g_autoptr(GString) name = g_string_new(line_name(backtrace_frame(backtrace)));
    for (int i = backtrace->nearest + 1;
         i < backtrace->count && !frame_is_in_openmp(&backtrace->frames[i]); i++)
        g_string_append_printf(name, "<%s", line_name(&backtrace->frames[i]));
    return g_intern_string(name->str);
}

void lines_add(struct lines *lines, enum rule_id rule, const char *name, void *item)
{
    if (!lines->by_rule[rule])
        lines->by_rule[rule] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *items = g_hash_table_lookup(lines->by_rule[rule], name);
    if (!items)
        g_hash_table_insert(lines->by_rule[rule], (void *)name, items = g_ptr_array_new());
    if (items->len == 0 || items->pdata[items->len - 1] != item)
        g_ptr_array_add(items, item);
}

const GPtrArray *lines_find(const struct lines *lines, enum rule_id rule, const char *name)
{
    return lines->by_rule[rule] ? g_hash_table_lookup(lines->by_rule[rule], name) : NULL;
}

void lines_clear(struct lines *lines)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        g_clear_pointer(&lines->by_rule[rule], g_hash_table_unref);
}
