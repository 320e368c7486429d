#include "tools/compile/language.h"

#include "core/system/files.h"
#include "core/system/shipped.h"
#include "tools/compile/compiler.h"
#include "tools/compile/flang.h"

enum { SOURCE_LIMIT_MEBIBYTES = 256 };

static const struct language languages[] = {
    {"C", "cc", "gcc", "MPISIM_CC", "MPISIM_CFLAGS", ARGUMENTS(".c"), ARGUMENTS("mpicc")},
    {"C++", "c++", "g++", "MPISIM_CXX", "MPISIM_CXXFLAGS",
     ARGUMENTS(".cc", ".cpp", ".cxx", ".c++", ".C", ".CPP"), ARGUMENTS("mpicxx", "mpic++")},
    {"Fortran", "fc", "gfortran", "MPISIM_FC", "MPISIM_FFLAGS",
     ARGUMENTS(".f", ".for", ".ftn", ".f90", ".f95", ".f03", ".f08", ".F", ".FOR", ".FTN", ".F90",
               ".F95", ".F03", ".F08"),
     ARGUMENTS("mpifort", "mpif90", "mpif77"), .fortran = true},
};

const struct language *language_of_source(const char *path)
{
    const char *suffix = strrchr(path, '.');
    for (size_t index = 0; suffix && index < COUNT_OF(languages); index++) {
        if (g_strv_contains(languages[index].suffixes, suffix))
            return &languages[index];
    }
    return NULL;
}

const struct language *language_of_command(const char *command)
{
    for (size_t index = 0; index < COUNT_OF(languages); index++) {
        if (g_str_equal(languages[index].command, command))
            return &languages[index];
    }
    return NULL;
}

const struct language *language_of_wrapper(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(languages); index++) {
        if (g_strv_contains(languages[index].wrappers, name))
            return &languages[index];
    }
    return NULL;
}

char *source_path(const char *name, const char *directory)
{
    return !directory || g_path_is_absolute(name) ? g_strdup(name)
                                                  : g_build_filename(directory, name, NULL);
}

bool source_matches(const char *name, const char *directory, const char *pattern)
{
    g_autofree char *path = source_path(name, directory);
    /* What is read from a pipe would be lost to the compiler. */
    g_autoptr(GString) text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                  ? file_read(path, SOURCE_LIMIT_MEBIBYTES, NULL)
                                  : NULL;
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return text && g_regex_match_full(regex, text->str, (gssize)text->len, 0, 0, NULL, NULL);
}

GPtrArray *flags_new(void)
{
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

void flags_add(GPtrArray *flags, const char *const *more)
{
    for (; *more; more++)
        g_ptr_array_add(flags, g_strdup(*more));
}

bool flags_take(GPtrArray *flags, const char *word)
{
    bool found = false;
    for (guint index; g_ptr_array_find_with_equal_func(flags, word, g_str_equal, &index);
         found = true)
        g_ptr_array_remove_index(flags, index);
    return found;
}

bool flags_add_variable(GPtrArray *flags, const char *variable, GError **error)
{
    g_autofree char *value = g_strdup(g_getenv(variable));
    if (!value || !*g_strstrip(value))
        return true;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(value, NULL, &words, error)) {
        g_prefix_error(error, "%s: ", variable);
        return false;
    }
    flags_add(flags, (const char *const *)words);
    return true;
}

bool language_add_compiler(const struct language *language, GPtrArray *flags, GError **error)
{
    if (!compiler_add_command(language, flags, error))
        return false;
    /* Equal calls on different lines would be folded into one, and findings would name the wrong
     * line, or none. */
    enum compiler_family family = compiler_of(language).family;
    if (family == COMPILER_GCC)
        flags_add(flags, ARGUMENTS("-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf"));
    /* Arguments that are left on the stack can cover up that a function has returned. */
    if (family == COMPILER_GCC)
        flags_add(flags, ARGUMENTS("-fno-defer-pop"));
    if (family == COMPILER_CLANG)
        flags_add(flags, ARGUMENTS("-Qunused-arguments", "-fstandalone-debug"));
    /* With a copy of the call for each round, nothing would be seen to pile up at one of them. */
    if (family == COMPILER_CLANG)
        flags_add(flags, ARGUMENTS("-mllvm", "-unroll-full-max-count=4"));
    if (family == COMPILER_CLANG || family == COMPILER_FLANG)
        flags_add(flags, ARGUMENTS("-mllvm", "-enable-tail-merge=0", "-mllvm",
                                   "-hoist-common-insts=0", "-mllvm", "-sink-common-insts=0"));
    return true;
}

static bool add_flang_folder(const struct language *language, const char *option, GPtrArray *flags,
                             GError **error)
{
    g_autofree char *folder = flang_module_folder(language, error);
    if (folder)
        g_ptr_array_add(flags, g_strconcat(option, folder, NULL));
    return folder != NULL;
}

bool language_add_compile_flags(const struct language *language, GPtrArray *flags, GError **error)
{
    struct compiler compiler = compiler_of(language);
    if (compiler.family == COMPILER_FLANG && !add_flang_folder(language, "-I", flags, error))
        return false;
    g_autofree char *include = shipped_mpi_path("include");
    g_ptr_array_add(flags, g_strconcat("-I", include, NULL));
    flags_add(flags, ARGUMENTS("-g"));
    /* A finding's line comes from the call's return address, which a tail call would lose. */
    if (compiler.family != COMPILER_FLANG)
        flags_add(flags, ARGUMENTS("-fno-optimize-sibling-calls"));
    /* Through mpif.h, one routine is given buffers of many types. */
    if (language->fortran && compiler.family == COMPILER_GCC && compiler.major_version >= 10)
        flags_add(flags, ARGUMENTS("-fallow-argument-mismatch"));
    return true;
}

bool language_add_link_flags(const struct language *language, GPtrArray *flags, GError **error)
{
    if (compiler_of(language).family == COMPILER_FLANG) {
        if (!add_flang_folder(language, "-L", flags, error))
            return false;
        flags_add(flags, ARGUMENTS("-lmpisim_flang"));
    }
#ifdef __SANITIZE_ADDRESS__
    /* So was libmpisim built, and the sanitizer's runtime must be the first library. */
    flags_add(flags, ARGUMENTS("-Wl,--no-as-needed", "-lasan"));
#endif
    g_autofree char *lib = shipped_mpi_path("lib");
    g_ptr_array_add(flags, g_strconcat("-L", lib, NULL));
    g_ptr_array_add(flags, g_strconcat("-Wl,-rpath,", lib, NULL));
    /* Names are then looked up once, before the ranks are forked. */
    flags_add(flags, ARGUMENTS("-Wl,-z,now"));
    if (language->fortran)
        flags_add(flags, ARGUMENTS("-lmpifort_abi"));
    /* libmpisim watches malloc, so the program must name it before libc, though it calls none of
     * it. */
    flags_add(flags, ARGUMENTS("-Wl,--no-as-needed", "-lmpi_abi", "-lmpisim"));
    return true;
}
