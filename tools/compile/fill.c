#include "tools/compile/fill.h"

#include "core/wire/unset.h"
#include "tools/compile/compiler.h"

enum { FIRST_GCC_THAT_FILLS = 12 };

bool fill_with_zeros;

static const char *fill_option(void)
{
    return fill_with_zeros ? "-ftrivial-auto-var-init=zero" : "-ftrivial-auto-var-init=pattern";
}

void fill_add_flags(const struct language *language, GPtrArray *command)
{
    struct compiler compiler = compiler_of(language);
    /* Before version 16, clang's driver refuses zeros. The symbol tells core/rank/buffers/unset.c
     * whose patterns to look for. */
    if (compiler.family == COMPILER_CLANG)
        flags_add(command,
                  ARGUMENTS("-Xclang", fill_option(), "-Wl,--defsym=mpisim_filled_by_clang=1"));
    if (compiler.family != COMPILER_GCC)
        return;
    if (language->fortran) {
        flags_add(command,
                  ARGUMENTS("-finit-derived",
                            fill_with_zeros ? "-finit-real=zero" : "-finit-real=snan",
                            fill_with_zeros ? "-finit-logical=false" : "-finit-logical=true"));
        g_ptr_array_add(command,
                        g_strdup_printf("-finit-integer=%d", fill_with_zeros ? 0 : UNSET_INT));
    } else if (compiler.major_version >= FIRST_GCC_THAT_FILLS) {
        /* That pass takes an unset variable to have the value of another path. */
        flags_add(command, ARGUMENTS("-fno-tree-fre", fill_option()));
    }
}

GPtrArray *fill_strip_flags(const GPtrArray *command)
{
    GPtrArray *stripped = flags_new();
    for (guint i = 0; i < command->len; i++)
        if (!g_str_has_prefix(command->pdata[i], "-finit-"))
            g_ptr_array_add(stripped, g_strdup(command->pdata[i]));
    return stripped;
}
