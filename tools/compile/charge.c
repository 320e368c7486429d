#include "tools/compile/charge.h"

#include "tools/compile/language.h"

gboolean charge_sources;

void charge_add_flags(GPtrArray *flags)
{
    g_ptr_array_add(flags, g_strdup("-fsanitize-coverage=trace-pc"));
}

void charge_translate_option(GPtrArray *command)
{
    if (flags_take(command, "--charge-compute"))
        charge_add_flags(command);
}
