#include "tools/compile/charge.h"

gboolean charge_sources;

void charge_add_flags(GPtrArray *flags)
{
    g_ptr_array_add(flags, g_strdup("-fsanitize-coverage=trace-pc"));
}

void charge_translate_option(GPtrArray *command)
{
    for (guint index;
         g_ptr_array_find_with_equal_func(command, "--charge-compute", g_str_equal, &index);) {
        g_ptr_array_remove_index(command, index);
        charge_add_flags(command);
    }
}
