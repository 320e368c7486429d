#include "tools/compile/watch.h"

#include "core/system/files.h"
#include "core/system/shipped.h"

/* The functions that core/watch wraps. */
static const char *const STRING_FUNCTIONS[] = {"memcpy", "memmove", "memset", "memcmp",
                                               "strlen", "strcpy",  "strncpy"};
static const char *const FORTRAN_ITEMS[] = {"integer", "real", "array"};

gboolean watch_sources = TRUE;

bool watch_take_option(GPtrArray *command)
{
    bool found = false;
    for (guint index;
         g_ptr_array_find_with_equal_func(command, "--watch-memory", g_str_equal, &index);
         found = true)
        g_ptr_array_remove_index(command, index);
    return found;
}

char *watch_library_path(void)
{
    return shipped_mpi_path("watch/libmpisim_watch.a");
}

bool watch_is_possible(const GPtrArray *command, GError **error)
{
    for (guint index = 0; index < command->len; index++) {
        const char *word = command->pdata[index];
        if (g_regex_match_simple("^-fsanitize=.*(address|thread|leak)|^-masm=intel", word, 0, 0))
            return refuse(error, "--watch-memory cannot be combined with %s", word);
        if (index == 0 && g_regex_match_simple("[cf]lang[^/]*$", word, G_REGEX_RAW, 0))
            return refuse(error, "--watch-memory needs GCC, and the compiler is %s", word);
    }
    return true;
}

void watch_add_compile_flags(const struct language *language, GPtrArray *flags)
{
    g_autofree char *specs = shipped_mpi_path("watch/watch.specs");
    g_ptr_array_add(flags, g_strconcat("-specs=", specs, NULL));
    flags_add(flags, ARGUMENTS("-Xassembler"));
    g_ptr_array_add(flags, shipped_mpi_path("watch/probes.s"));
    /* The last two would add loads and stores that the source does not make. */
    flags_add(flags,
              ARGUMENTS("-U__SANITIZE_THREAD__", "-fno-hoist-adjacent-loads", "-fno-tree-cselim"));
    for (size_t index = 0; !language->fortran && index < COUNT_OF(STRING_FUNCTIONS); index++)
        g_ptr_array_add(flags, g_strconcat("-fno-builtin-", STRING_FUNCTIONS[index], NULL));
}

void watch_add_link_flags(GPtrArray *flags)
{
    GString *wraps = g_string_new("-Wl,--wrap=GOMP_single_start");
    for (size_t index = 0; index < COUNT_OF(STRING_FUNCTIONS); index++)
        g_string_append_printf(wraps, ",--wrap=%s", STRING_FUNCTIONS[index]);
    for (size_t index = 0; index < COUNT_OF(FORTRAN_ITEMS); index++)
        g_string_append_printf(wraps, ",--wrap=_gfortran_transfer_%s_write", FORTRAN_ITEMS[index]);
    g_ptr_array_add(flags, g_string_free(wraps, false));
    g_autofree char *folder = shipped_mpi_path("watch");
    g_ptr_array_add(flags, g_strconcat("-L", folder, NULL));
    flags_add(flags, ARGUMENTS("-lmpisim_watch"));
}
