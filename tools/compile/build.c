#include "tools/compile/build.h"

#include "core/system/files.h"
#include "core/system/subprocess.h"
#include "tools/compile/charge.h"
#include "tools/compile/compiler.h"
#include "tools/compile/fill.h"
#include "tools/compile/interfaces.h"
#include "tools/compile/make_rule.h"
#include "tools/compile/watch.h"

#include <sys/stat.h>

static bool any_source_matches(const struct build *build, const char *pattern)
{
    for (char *const *source = build->sources; *source; source++)
        if (source_matches(*source, build->directory, pattern))
            return true;
    return false;
}

/* -fopenmp is not for every program: it moves Fortran's local arrays to the stack. */
static bool uses_openmp(const struct build *build)
{
    return any_source_matches(build, "pragma\\s+omp\\b|\\bomp\\.h|\\$omp\\b|\\bomp_lib");
}

static bool uses_gfortran(const struct build *build)
{
    return build->language->fortran && compiler_of(build->language).family == COMPILER_GCC;
}

static char *source_word(const char *source)
{
    return g_strconcat(*source == '-' ? "./" : "", source, NULL);
}

static void add_sources(const struct build *build)
{
    for (char *const *source = build->sources; *source; source++)
        g_ptr_array_add(build->command, source_word(*source));
}

/* With -Werror, the user's flags alone say what is an error. */
static void add_warning_flags(const struct build *build)
{
    const char *own = g_getenv(build->language->flags_variable);
    if (own && strstr(own, "-Werror"))
        return;
    if (uses_gfortran(build))
        flags_add(build->command, ARGUMENTS("-Wall", "-Wno-tabs", "-Wno-unused-dummy-argument"));
    else if (!build->language->fortran && compiler_of(build->language).family != COMPILER_OTHER)
        flags_add(build->command, ARGUMENTS("-Wall"));
}

bool build_plan(struct build *build, GError **error)
{
    GPtrArray *command = build->command = flags_new();
    if (!language_add_compiler(build->language, command, error) ||
        !language_add_compile_flags(build->language, command, error))
        return false;
    /* Higher levels can optimise a fault away, such as a store through a null pointer. Only GCC
     * has a level between none and those. */
    enum compiler_family family = compiler_of(build->language).family;
    flags_add(command, ARGUMENTS(family == COMPILER_GCC ? "-Og" : "-O0", "-pthread",
                                 uses_openmp(build) ? "-fopenmp" : NULL));
    if (uses_gfortran(build))
        flags_add(command, ARGUMENTS("-ffree-line-length-none"));
    fill_add_flags(build->language, command);
    add_warning_flags(build);
    add_sources(build);
    if (!flags_add_variable(command, build->language->flags_variable, error))
        return false;
    /* A .dwo file is known by its folder, which the cache renames. */
    flags_take(command, "-gsplit-dwarf");
    if (charge_sources)
        charge_add_flags(command);
    if (watch_sources && watch_is_possible(build->language, command, NULL)) {
        if (any_source_matches(build, "pthread_create|thrd_create|<(thread|future)>"))
            flags_add(command, ARGUMENTS(WATCH_THREADS_FLAG));
        watch_add_compile_flags(build->language, command);
        watch_add_link_flags(command, true);
    }
    if (!language_add_link_flags(build->language, command, error))
        return false;
    /* Not for what the driver adds: behind a sanitizer, OpenMP's runtime must be linked in. */
    flags_add(command, ARGUMENTS("-Wl,--push-state,--as-needed", "-lm", "-Wl,--pop-state"));
    return true;
}

/* Its temporary files go into `folder`, so that none is left elsewhere if it is killed.
 * If `outputs` begin with -o, its warnings are kept beside that file. */
static bool run_compiler(const struct build *build, const char *folder, const char *const *outputs,
                         GError **error)
{
    g_autoptr(GPtrArray) line = flags_new();
    flags_add(line, (const char *const *)build->command->pdata);
    flags_add(line, outputs);

    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", folder, true);
    g_auto(Subprocess) compiler = {.argv = (const char *const *)line->pdata,
                                   .directory = build->directory,
                                   .environment = environment,
                                   .captures = true};
    if (!subprocess_run(&compiler, error)) {
        g_prefix_error(error, "cannot compile %s: ", build->source);
        return false;
    }
    if (subprocess_succeeded(&compiler) && g_str_equal(outputs[0], "-o") && compiler.err->len > 0) {
        g_autofree char *path = g_strconcat(outputs[1], BUILD_WARNINGS_SUFFIX, NULL);
        g_file_set_contents_full(path, compiler.err->str, -1, G_FILE_SET_CONTENTS_NONE,
                                 S_IRUSR | S_IWUSR, NULL);
    }
    return subprocess_succeeded(&compiler) ||
           refuse(error, "%s does not compile:\n%s", build->source, g_strchomp(compiler.err->str));
}

bool build_for_other_mpi(struct build *build, char *const *compiler, const char *executable,
                         GError **error)
{
    g_autoptr(GPtrArray) command = build->command = flags_new();
    g_autofree char *folder = g_path_get_dirname(executable);
    flags_add(command, (const char *const *)compiler);
    flags_add(command, ARGUMENTS("-g", "-Og", "-pthread", uses_openmp(build) ? "-fopenmp" : NULL));
    if (uses_gfortran(build))
        flags_add(command,
                  ARGUMENTS("-ffree-line-length-none", "-fallow-argument-mismatch", "-J", folder));
    add_sources(build);
    return flags_add_variable(command, build->language->flags_variable, error) &&
           run_compiler(build, folder, ARGUMENTS("-lm", "-o", executable), error);
}

static void read_inputs(const struct build *build, const char *rule_file, const char *own_folder,
                        GStrvBuilder *inputs)
{
    g_autofree char *rule = NULL;
    g_auto(GStrv) names =
        make_rule_prerequisites(g_file_get_contents(rule_file, &rule, NULL, NULL) ? rule : "");
    for (char **name = names; *name; name++) {
        g_autofree char *path = source_path(*name, build->directory);
        if (!g_str_has_prefix(path, own_folder))
            g_strv_builder_add(inputs, path);
    }
}

/* The compiler lists the inputs of only one source at a time. gfortran does so only when it
 * preprocesses, which may change what a source means. So these are passes of their own. */
static bool list_inputs(const struct build *build, const char *origin, const char *rule_file,
                        const char *folder, GStrvBuilder *inputs)
{
    for (char *const *source = build->sources; *source; source++) {
        g_autoptr(GPtrArray) command = fill_strip_flags(build->command);
        struct build one = *build;
        one.command = command;
        for (char *const *other = build->sources; *other; other++) {
            g_autofree char *word = source_word(*other);
            g_autofree char *path = source_path(*other, origin);
            if (other != source && !flags_take(command, word))
                flags_take(command, path);
        }
        if (!run_compiler(
                &one, folder,
                ARGUMENTS("-M", "-MF", rule_file, build->language->fortran ? "-cpp" : NULL), NULL))
            return false;
        read_inputs(build, rule_file, folder, inputs);
    }
    return true;
}

/* gfortran prefers a module file in its working folder to the one that it has just made, and that
 * may be left from a build for another MPI. So it works in ours, unless the user's flags might name
 * relative paths; the debug information still reads as if it had not. */
static struct build away_from_stale_modules(struct build build, const char *folder)
{
    if (g_getenv(build.language->flags_variable) ||
        !any_source_matches(&build, FORTRAN_MODULE_PATTERN))
        return build;
    for (char *const *source = build.sources; *source; source++) {
        g_autofree char *word = source_word(*source);
        guint place = 0;
        if (!g_ptr_array_find_with_equal_func(build.command, word, g_str_equal, &place))
            continue;
        g_free(build.command->pdata[place]);
        build.command->pdata[place] = source_path(*source, build.directory);
    }
    g_ptr_array_add(build.command, g_strconcat("-I", build.directory, NULL));
    if (!g_path_is_absolute(build.source))
        g_ptr_array_add(build.command, g_strdup_printf("-fdebug-prefix-map=%s/=", build.directory));
    g_ptr_array_add(build.command,
                    g_strdup_printf("-fdebug-prefix-map=%s=%s", folder, build.directory));
    build.directory = folder;
    return build;
}

static bool run_fortran(const struct build *build, const char *executable, const char *folder,
                        GError **error)
{
    flags_add(build->command, ARGUMENTS("-J", folder));
    if (!uses_gfortran(build))
        return run_compiler(build, folder, ARGUMENTS("-o", executable), error);
    interfaces_add_if_possible(build->command, build->directory, true);
    g_autoptr(GPtrArray) stripped = fill_strip_flags(build->command);
    struct build unfilled = *build;
    unfilled.command = stripped;
    bool can_fill = !any_source_matches(build, FILL_LARGE_NUMBER_PATTERN) ||
                    run_compiler(&unfilled, folder,
                                 ARGUMENTS(FILL_SIZE_LIMIT, "-O0", build->sources[1] ? "-w" : "-S",
                                           "-o", executable),
                                 NULL);
    return run_compiler(can_fill ? build : &unfilled, folder, ARGUMENTS("-o", executable), error);
}

GStrv build_run(const struct build *build, const char *executable, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(executable);
    g_autofree char *rule_file = g_strconcat(executable, ".d", NULL);
    struct build placed = uses_gfortran(build) ? away_from_stale_modules(*build, folder) : *build;
    bool built = build->language->fortran
                     ? run_fortran(&placed, executable, folder, error)
                     : run_compiler(&placed, folder,
                                    ARGUMENTS("-o", executable, "-MD", "-MF", rule_file), error);
    if (!built)
        return NULL;
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    if (!build->language->fortran && !build->sources[1])
        read_inputs(&placed, rule_file, folder, inputs);
    else if ((build->language->fortran && !uses_gfortran(build)) ||
             !list_inputs(&placed, build->directory, rule_file, folder, inputs))
        return g_new0(char *, 1);
    return g_strv_builder_end(inputs);
}
