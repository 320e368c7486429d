#include "tools/compile/mpiexec.h"

#include "core/system/files.h"
#include "tools/compile/language.h"

#include <errno.h>
#include <unistd.h>

enum effect { PASSED_ON, IGNORED, SETS_VARIABLE, CHANGES_FOLDER };

/* The options of MPICH's and Open MPI's launchers that test scripts use. Those about the real
 * machine mean nothing on a simulated one. */
static const struct foreign_option {
    const char *const *names;
    int values;
    enum effect effect;
    const char *ours;
} foreign_options[] = {
    {ARGUMENTS("n", "np", "c"), 1, PASSED_ON, "-n"},
    {ARGUMENTS("ppn", "npernode", "N"), 1, PASSED_ON, "--ranks-per-host"},
    {ARGUMENTS("f", "hostfile", "machinefile"), 1, PASSED_ON, "--hostfile"},
    {ARGUMENTS("wdir", "wd"), 1, CHANGES_FOLDER},
    {ARGUMENTS("x"), 1, SETS_VARIABLE},
    {ARGUMENTS("env", "genv"), 2, SETS_VARIABLE},
    {ARGUMENTS("oversubscribe", "allow-run-as-root", "use-hwthread-cpus", "genvall", "envall", "q",
               "quiet"),
     0, IGNORED},
    {ARGUMENTS("bind-to", "map-by", "rank-by", "host", "hosts", "H", "launcher", "iface"), 1,
     IGNORED},
    {ARGUMENTS("mca"), 2, IGNORED},
};

static const struct foreign_option *foreign_option_named(const char *word)
{
    for (size_t i = 0; *word == '-' && i < COUNT_OF(foreign_options); i++) {
        if (g_strv_contains(foreign_options[i].names, word + strspn(word, "-")))
            return &foreign_options[i];
    }
    return NULL;
}

static void set_variable(char *const *values, int count)
{
    g_auto(GStrv) parts = g_strsplit(values[0], "=", 2);
    const char *value = count == 2 ? values[1] : parts[0] ? parts[1] : NULL;
    if (parts[0] && *parts[0] && value)
        g_setenv(parts[0], value, true);
}

static bool apply(const struct foreign_option *option, char *const *words, GPtrArray *line,
                  GError **error)
{
    for (int i = 1; i <= option->values; i++) {
        if (!words[i])
            return refuse(error, "%s needs a value", words[0]);
    }
    if (option->effect == PASSED_ON)
        flags_add(line, ARGUMENTS(option->ours, words[1]));
    if (option->effect == SETS_VARIABLE)
        set_variable(words + 1, option->values);
    if (option->effect == CHANGES_FOLDER && chdir(words[1]) != 0)
        return refuse(error, "cannot enter %s: %s", words[1], g_strerror(errno));
    return true;
}

/* Any other option is mpisim's own. The first word that is no option ends the translation. */
static bool add_launch(GPtrArray *line, char *const *words, GError **error)
{
    if (!flags_add_variable(line, "MPISIM_OPTIONS", error))
        return false;
    if (line->len == 0 || *(char *)line->pdata[0] == '-')
        g_ptr_array_insert(line, 0, g_strdup("run"));
    g_ptr_array_insert(line, 1, g_strdup("--ranks=1"));

    for (; *words && **words == '-' && !g_str_equal(*words, "--"); words++) {
        const struct foreign_option *option = foreign_option_named(*words);
        if (!option)
            flags_add(line, ARGUMENTS(*words));
        else if (apply(option, words, line, error))
            words += option->values;
        else
            return false;
    }
    if (g_strv_contains((const char *const *)words, ":"))
        return refuse(error, "mpiexec cannot start several programs, separated by ':', as one job");
    flags_add(line, (const char *const *)words);
    return true;
}

GStrv mpiexec_translate(char *const *argv, GError **error)
{
    g_autofree char *name = g_path_get_basename(argv[0]);
    const struct language *language = language_of_wrapper(name);
    if (!language && !g_strv_contains(ARGUMENTS("mpiexec", "mpirun"), name))
        return NULL;

    g_autoptr(GPtrArray) line = flags_new();
    if (language) {
        flags_add(line, ARGUMENTS(language->command));
        flags_add(line, (const char *const *)argv + 1);
    } else if (argv[1] && g_strv_contains(ARGUMENTS("--version", "-version", "-V"), argv[1])) {
        flags_add(line, ARGUMENTS("--version"));
    } else if (!add_launch(line, argv + 1, error)) {
        return NULL;
    }
    return (GStrv)g_ptr_array_free(g_steal_pointer(&line), false);
}
