#include "tools/compile/build.h"

#include "core/system/files.h"
#include "core/system/subprocess.h"
#include "tools/compile/charge.h"
#include "tools/compile/compiler.h"
#include "tools/compile/fill.h"
#include "tools/compile/interfaces.h"
#include "tools/compile/make_rule.h"
#include "tools/compile/watch.h"

/* -fopenmp is not for every program: it moves Fortran's local arrays to the stack. */
static bool uses_openmp(const struct build *build)
{
    return source_matches(build->source, build->directory,
                          "pragma\\s+omp\\b|\\bomp\\.h|\\$omp\\b|\\bomp_lib");
}

static bool uses_gfortran(const struct build *build)
{
    return build->language->fortran && compiler_of(build->language).family == COMPILER_GCC;
}

static char *source_word(const struct build *build)
{
    return g_strconcat(*build->source == '-' ? "./" : "", build->source, NULL);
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
    g_ptr_array_add(command, source_word(build));
    if (!flags_add_variable(command, build->language->flags_variable, error))
        return false;
    /* A .dwo file is known by its folder, which the cache renames. */
    flags_take(command, "-gsplit-dwarf");
    if (charge_sources)
        charge_add_flags(command);
    if (watch_sources && watch_is_possible(build->language, command, NULL)) {
        if (source_matches(build->source, build->directory,
                           "pthread_create|thrd_create|<(thread|future)>"))
            flags_add(command, ARGUMENTS(WATCH_THREADS_FLAG));
        watch_add_compile_flags(build->language, command);
        watch_add_link_flags(command);
    }
    if (!language_add_link_flags(build->language, command, error))
        return false;
    flags_add(command, ARGUMENTS("-Wl,--as-needed", "-lm"));
    return true;
}

/* Its temporary files go into `folder`, so that none is left elsewhere if it is killed. */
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
    g_ptr_array_add(command, source_word(build));
    return flags_add_variable(command, build->language->flags_variable, error) &&
           run_compiler(build, folder, ARGUMENTS("-lm", "-o", executable), error);
}

static GStrv read_inputs(const struct build *build, const char *rule_file, const char *own_folder)
{
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    g_autofree char *rule = NULL;
    g_auto(GStrv) names =
        make_rule_prerequisites(g_file_get_contents(rule_file, &rule, NULL, NULL) ? rule : "");
    for (char **name = names; *name; name++) {
        g_autofree char *path = source_path(*name, build->directory);
        if (!g_str_has_prefix(path, own_folder))
            g_strv_builder_add(inputs, path);
    }
    return g_strv_builder_end(inputs);
}

/* gfortran prefers a module file in its working folder to the one that it has just made, and that
 * may be left from a build for another MPI. So it works in ours, unless the user's flags might name
 * relative paths; the debug information still reads as if it had not. */
static struct build away_from_stale_modules(struct build build, const char *folder)
{
    if (g_getenv(build.language->flags_variable) ||
        !source_matches(build.source, build.directory, FORTRAN_MODULE_PATTERN))
        return build;
    g_autofree char *word = source_word(&build);
    guint place = 0;
    g_ptr_array_find_with_equal_func(build.command, word, g_str_equal, &place);
    g_free(build.command->pdata[place]);
    build.command->pdata[place] = source_path(build.source, build.directory);
    g_ptr_array_add(build.command, g_strconcat("-I", build.directory, NULL));
    if (!g_path_is_absolute(build.source))
        g_ptr_array_add(build.command, g_strdup_printf("-fdebug-prefix-map=%s/=", build.directory));
    g_ptr_array_add(build.command,
                    g_strdup_printf("-fdebug-prefix-map=%s=%s", folder, build.directory));
    build.directory = folder;
    return build;
}

/* gfortran lists its inputs only when it preprocesses, which may change what a source means. So
 * that is a pass of its own, and one that may fail. */
static bool run_fortran(const struct build *build, const char *executable, const char *folder,
                        const char *rule_file, GError **error)
{
    flags_add(build->command, ARGUMENTS("-J", folder));
    if (!uses_gfortran(build))
        return run_compiler(build, folder, ARGUMENTS("-o", executable), error);
    interfaces_add_if_possible(build->command, build->directory, true);
    g_autoptr(GPtrArray) stripped = fill_strip_flags(build->command);
    struct build unfilled = *build;
    unfilled.command = stripped;
    bool can_fill = !source_matches(build->source, build->directory, FILL_LARGE_NUMBER_PATTERN) ||
                    run_compiler(&unfilled, folder,
                                 ARGUMENTS(FILL_SIZE_LIMIT, "-O0", "-S", "-o", executable), NULL);
    if (!run_compiler(can_fill ? build : &unfilled, folder, ARGUMENTS("-o", executable), error))
        return false;
    run_compiler(&unfilled, folder, ARGUMENTS("-cpp", "-M", "-MF", rule_file), NULL);
    return true;
}

GStrv build_run(const struct build *build, const char *executable, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(executable);
    g_autofree char *rule_file = g_strconcat(executable, ".d", NULL);
    struct build placed = uses_gfortran(build) ? away_from_stale_modules(*build, folder) : *build;
    bool built = build->language->fortran
                     ? run_fortran(&placed, executable, folder, rule_file, error)
                     : run_compiler(&placed, folder,
                                    ARGUMENTS("-o", executable, "-MD", "-MF", rule_file), error);
    return built ? read_inputs(&placed, rule_file, folder) : NULL;
}
