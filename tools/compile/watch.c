#include "tools/compile/watch.h"

#include "core/system/files.h"
#include "core/system/shipped.h"
#include "tools/compile/compiler.h"

/* The functions that core/watch wraps. */
static const char *const STRING_FUNCTIONS[] = {"memcpy", "memmove", "memset", "memcmp", "strlen",
                                               "strcpy", "strncpy", "fread",  "fwrite"};
static const char *const FORTRAN_ITEMS[] = {"integer", "real", "array"};
static const char *const ASAN_SIZES[] = {"1", "2", "4", "8", "16", "N"};

gboolean watch_sources = TRUE;

bool watch_take_option(GPtrArray *command)
{
    return flags_take(command, "--watch-memory");
}

char *watch_library_path(void)
{
    return shipped_mpi_path("watch/libmpisim_watch.a");
}

static const char *find_word(const GPtrArray *command, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (guint index = 0; index < command->len; index++)
        if (g_regex_match(regex, command->pdata[index], 0, NULL))
            return command->pdata[index];
    return NULL;
}

static bool has_asan(const GPtrArray *command)
{
    return find_word(command, "^-fsanitize=(.*,)?address") != NULL;
}

bool watch_is_possible(const struct language *language, const GPtrArray *command, GError **error)
{
    enum compiler_family family = compiler_of(language).family;
    if (family != COMPILER_GCC && family != COMPILER_CLANG)
        return refuse(error, "--watch-memory needs GCC or clang, and %s names another compiler",
                      language->compiler_variable);
    const char *rival =
        has_asan(command) ? NULL : find_word(command, "^-fsanitize=.*(address|thread|leak|memory)");
    return !rival || refuse(error, "--watch-memory cannot be combined with %s", rival);
}

/* The marks are those of a sanitizer: ThreadSanitizer's without its library, or, if the user has
 * asked for AddressSanitizer, that one's as calls. */
static void add_gcc_flags(GPtrArray *flags, int major_version)
{
    /* These would add loads and stores that the source does not make. */
    flags_add(flags, ARGUMENTS("-fno-hoist-adjacent-loads", "-fno-tree-cselim"));
    if (has_asan(flags)) {
        flags_add(flags, ARGUMENTS("--param=asan-instrumentation-with-call-threshold=0"));
        return;
    }
    g_autofree char *specs = shipped_mpi_path("watch/watch.specs");
    g_ptr_array_add(flags, g_strconcat("-specs=", specs, NULL));
    flags_add(flags, ARGUMENTS("-U__SANITIZE_THREAD__"));
    if (major_version >= 11)
        flags_add(flags, ARGUMENTS("--param=tsan-instrument-func-entry-exit=0",
                                   "--param=tsan-distinguish-volatile=1", "-Wno-tsan"));
    /* The probes let through only what MPI holds now, and the accesses of threads are all needed.
     */
    if (find_word(flags, "^-masm=intel|^-fopenmp$|^" WATCH_THREADS_FLAG "$"))
        return;
    /* Given a file, the assembler would not read the pipe. */
    flags_take(flags, "-pipe");
    flags_add(flags, ARGUMENTS("-Xassembler"));
    g_ptr_array_add(flags, shipped_mpi_path("watch/probes.s"));
}

static void add_clang_flags(GPtrArray *flags)
{
    /* Accesses of over 16 bytes would get no mark, and some are not the source's. */
    flags_add(flags, ARGUMENTS("-fno-vectorize", "-fno-slp-vectorize"));
    if (has_asan(flags))
        flags_add(flags, ARGUMENTS("-mllvm", "-asan-instrumentation-with-call-threshold=0",
                                   "-mllvm", "-asan-opt=0", "-mllvm", "-asan-use-stack-safety=0"));
    else
        flags_add(flags, ARGUMENTS("-Xclang", "-fsanitize=thread", "-mllvm",
                                   "-tsan-instrument-func-entry-exit=0", "-mllvm",

                                   "-tsan-instrument-read-before-write"));
}

void watch_add_compile_flags(const struct language *language, GPtrArray *flags)
{
    struct compiler compiler = compiler_of(language);
    if (compiler.family == COMPILER_CLANG)
        add_clang_flags(flags);
    else
        add_gcc_flags(flags, compiler.major_version);
    for (size_t index = 0; !language->fortran && index < COUNT_OF(STRING_FUNCTIONS); index++)
        g_ptr_array_add(flags, g_strconcat("-fno-builtin-", STRING_FUNCTIONS[index], NULL));
}

static void add_asan_wraps(GString *wraps)
{
    g_string_append(wraps, ",--wrap=__asan_memcpy,--wrap=__asan_memmove,--wrap=__asan_memset");
    for (size_t index = 0; index < COUNT_OF(ASAN_SIZES); index++)
        for (int kind = 0; kind < 4; kind++)
            g_string_append_printf(wraps, ",--wrap=__asan_%s%s%s", kind & 1 ? "store" : "load",
                                   ASAN_SIZES[index], kind & 2 ? "_noabort" : "");
}

void watch_add_link_flags(GPtrArray *flags, bool is_whole_command)
{
    GString *wraps = g_string_new("-Wl");
    g_string_append(
        wraps, ",--wrap=pthread_mutexattr_setpshared,--wrap=pthread_rwlockattr_setpshared"
               ",--wrap=pthread_barrierattr_setpshared,--wrap=pthread_spin_init,--wrap=sem_init");
    g_string_append(wraps, ",--wrap=printf,--wrap=fprintf");
    g_string_append(wraps, ",--wrap=__cxa_guard_acquire,--wrap=__cxa_guard_release");
    /* Libraries that are linked after the hooks may call these too. */
    g_string_append(wraps, ",--undefined=__wrap_memcpy,--undefined=__wrap_printf");
    if (find_word(flags, "^-static-libstdc"))
        g_string_append(wraps, ",--undefined=__wrap___cxa_guard_acquire");
    if (is_whole_command && !find_word(flags, "^(-r|--?shared|-Wl,.*-shared.*|@.*)$"))
        g_string_append(wraps, ",--undefined=mpisim_watch_early_start");
    if (has_asan(flags))
        add_asan_wraps(wraps);
    for (size_t index = 0; index < COUNT_OF(STRING_FUNCTIONS); index++)
        g_string_append_printf(wraps, ",--wrap=%s", STRING_FUNCTIONS[index]);
    for (size_t index = 0; index < COUNT_OF(FORTRAN_ITEMS); index++)
        g_string_append_printf(wraps, ",--wrap=_gfortran_transfer_%s_write", FORTRAN_ITEMS[index]);
    g_ptr_array_add(flags, g_string_free(wraps, false));
    g_autofree char *folder = shipped_mpi_path("watch");
    g_ptr_array_add(flags, g_strconcat("-L", folder, NULL));
    /* The hooks may be all that needs a C++ library which the user has named before them. */
    const char *cxx_library = find_word(flags, "^(-l|.*/lib)(std)?c\\+\\+($|\\.)");
    flags_add(flags, ARGUMENTS("-lmpisim_watch", cxx_library));
}
