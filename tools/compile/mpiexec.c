#include "tools/compile/mpiexec.h"

#include "core/system/files.h"
#include "tools/compile/language.h"
#include "tools/compile/launcher_options.h"

#include <errno.h>
#include <unistd.h>

enum { PROGRAM_FILE_MEBIBYTES = 1 };

/* What stands between two colons. */
struct program_line {
    char *ranks, *folder, *hosts; /* each as given, or NULL */
    GPtrArray *variables;         /* NAME=VALUE */
    GPtrArray *command;
};

struct launch {
    GPtrArray *options; /* mpisim's */
    GArray *programs;
    char *ranks_per_host, *program_file; /* or NULL */
    bool has_hostfile;
};

static void program_line_clear(void *data)
{
    struct program_line *program = data;
    g_free(program->ranks);
    g_free(program->folder);
    g_free(program->hosts);
    g_ptr_array_unref(program->variables);
    g_ptr_array_unref(program->command);
}

static void replace(char **field, const char *value)
{
    g_free(*field);
    *field = g_strdup(value);
}

static void add_option(struct launch *launch, const char *start, const char *value)
{
    g_ptr_array_add(launch->options, g_strconcat(start, value, NULL));
}

static void add_words(GPtrArray *line, const GPtrArray *words)
{
    for (guint i = 0; i < words->len; i++)
        flags_add(line, ARGUMENTS(words->pdata[i]));
}

static void set_variable(const char *assignment)
{
    g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
    g_setenv(parts[0], parts[1], true);
}

/* A name alone asks for the launcher's own value, which ranks inherit anyway. */
static void take_variable(struct program_line *program, char *const *values, bool is_global)
{
    g_autofree char *assignment = g_strjoinv("=", (char **)values);
    if (*assignment == '=' || !strchr(assignment, '='))
        return;
    if (is_global)
        set_variable(assignment);
    else
        g_ptr_array_add(program->variables, g_steal_pointer(&assignment));
}

static void take_mapping(struct launch *launch, const char *policy)
{
    g_auto(GStrv) parts = g_strsplit(policy, ":", -1);
    if (g_strv_length(parts) >= 3 && g_ascii_strcasecmp(parts[0], "ppr") == 0 &&
        g_ascii_strcasecmp(parts[2], "node") == 0)
        replace(&launch->ranks_per_host, parts[1]);
}

static void take_search_path(const char *folders)
{
    g_autofree char *path = g_strconcat(folders, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, true);
}

/* Open MPI 5's list. To drop a wish for files or another format would mislead the script. */
static bool take_output(struct launch *launch, const char *list, GError **error)
{
    g_auto(GStrv) wishes = g_strsplit_set(list, ",:", -1);
    for (char **wish = wishes; *wish; wish++) {
        if (g_ascii_strcasecmp(*wish, "tag") == 0)
            add_option(launch, LAUNCHER_TAGGED_LINES, NULL);
        else if (g_ascii_strcasecmp(*wish, "raw") != 0)
            return refuse(error, "--output takes 'tag' and 'raw', not '%s'", *wish);
    }
    return true;
}

static bool apply(struct launch *launch, struct program_line *program,
                  const struct launcher_option *option, char *const *values, GError **error)
{
    switch (option->effect) {
    case LAUNCHER_IGNORED:
        break;
    case LAUNCHER_PASSED_ON:
        add_option(launch, option->ours, values[0]);
        break;
    case LAUNCHER_RANKS:
        replace(&program->ranks, values[0]);
        break;
    case LAUNCHER_RANKS_PER_HOST:
        replace(&launch->ranks_per_host, values[0]);
        break;
    case LAUNCHER_MAPPING:
        take_mapping(launch, values[0]);
        break;
    case LAUNCHER_HOSTS:
        replace(&program->hosts, values[0]);
        break;
    case LAUNCHER_HOSTFILE:
        add_option(launch, "--hostfile=", values[0]);
        launch->has_hostfile = true;
        break;
    case LAUNCHER_FOLDER:
        replace(&program->folder, values[0]);
        break;
    case LAUNCHER_SEARCH_PATH:
        take_search_path(values[0]);
        break;
    case LAUNCHER_VARIABLE:
    case LAUNCHER_GLOBAL_VARIABLE:
        take_variable(program, values, option->effect == LAUNCHER_GLOBAL_VARIABLE);
        break;
    case LAUNCHER_PROGRAM_FILE:
        replace(&launch->program_file, values[0]);
        break;
    case LAUNCHER_OUTPUT:
        return take_output(launch, values[0], error);
    }
    return true;
}

/* Returns how many words it has taken, or 0. Any other option is mpisim's own. */
static int read_option(struct launch *launch, struct program_line *program, char *const *words,
                       GError **error)
{
    const char *bare = words[0] + strspn(words[0], "-");
    size_t length = *bare == 'n' && g_ascii_isdigit(bare[1]) ? 1 : strcspn(bare, "=");
    g_autofree char *name = g_strndup(bare, length);
    const struct launcher_option *option = launcher_option_named(name);
    if (!option) {
        add_option(launch, words[0], NULL);
        return 1;
    }

    char *values[3] = {NULL};
    int count = 0, taken = 1;
    if (bare[length] && option->values > 0)
        values[count++] = (char *)bare + length + (bare[length] == '=');
    bool names_variable = option->values == 2 && option->effect != LAUNCHER_IGNORED;
    while (count < option->values && !(count == 1 && names_variable && strchr(values[0], '='))) {
        if (!(values[count++] = words[taken++]))
            return refuse(error, "%s needs a value", words[0]);
    }
    return apply(launch, program, option, values, error) ? taken : 0;
}

/* The first word that is no option ends a program's options. After "--", a colon is an argument. */
static bool read_programs(struct launch *launch, char *const *words, GError **error)
{
    for (bool more = true; more; words += more) {
        g_array_append_val(launch->programs, ((struct program_line){.variables = flags_new(),
                                                                    .command = flags_new()}));
        struct program_line *program =
            &g_array_index(launch->programs, struct program_line, launch->programs->len - 1);
        while (*words && **words == '-' && !g_str_equal(*words, "--")) {
            int taken = read_option(launch, program, words, error);
            if (taken == 0)
                return false;
            words += taken;
        }
        bool is_verbatim = g_strcmp0(*words, "--") == 0;
        for (words += is_verbatim; *words && (is_verbatim || !g_str_equal(*words, ":")); words++)
            flags_add(program->command, ARGUMENTS(*words));
        more = *words != NULL;
    }
    return true;
}

/* Takes the next line off `rest`, with those that a backslash joins to it, and counts them. */
static char *take_line(char **rest, int *lines)
{
    GString *joined = g_string_new(NULL);
    for (bool goes_on = true; goes_on && *rest; ++*lines) {
        const char *part = g_strchomp(strsep(rest, "\n"));
        bool is_comment = joined->len == 0 && part[strspn(part, " \t")] == '#';
        goes_on = !is_comment && g_str_has_suffix(part, "\\");
        g_string_append_len(joined, part, (gssize)strlen(part) - goes_on);
    }
    return g_strstrip(g_string_free(joined, false));
}

/* Each line of it is a program, in place of any on the command line (MPI 5.0, 11.5). */
static bool read_program_file(struct launch *launch, GError **error)
{
    g_autofree char *path = g_steal_pointer(&launch->program_file);
    g_autofree char *text = file_read_text(path, PROGRAM_FILE_MEBIBYTES, error);
    if (!text)
        return false;
    g_array_set_size(launch->programs, 0);
    int lines = 0;
    for (char *rest = text; rest;) {
        int line = lines + 1;
        g_autofree char *words_text = take_line(&rest, &lines);
        if (g_str_has_suffix(words_text, " :") || g_str_has_suffix(words_text, "\t:"))
            words_text[strlen(words_text) - 1] = '\0';
        if (!*words_text || *words_text == '#')
            continue;
        g_auto(GStrv) words = NULL;
        g_autoptr(GError) mistake = NULL;
        if (!g_shell_parse_argv(words_text, NULL, &words, &mistake) ||
            !read_programs(launch, words, &mistake))
            return refuse_at(error, path, line, "%s", mistake->message);
    }
    return launch->programs->len > 0 || refuse_at(error, path, 1, "the file names no program");
}

/* Without a number of ranks there is one for each slot of the hosts, of which the default is one.
 */
static bool add_only_program(struct launch *launch, const struct program_line *program,
                             GError **error)
{
    if (program->folder && chdir(program->folder) != 0)
        return refuse(error, "cannot enter %s: %s", program->folder, g_strerror(errno));
    for (guint i = 0; i < program->variables->len; i++)
        set_variable(program->variables->pdata[i]);
    if (program->hosts)
        add_option(launch, "--hosts=", program->hosts);
    if (program->ranks)
        add_option(launch, "--ranks=", program->ranks);
    else if (!program->hosts && !launch->has_hostfile)
        g_ptr_array_insert(
            launch->options, 1,
            g_strconcat("--ranks=", launch->ranks_per_host ? launch->ranks_per_host : "1", NULL));
    add_option(launch, "--", NULL);
    add_words(launch->options, program->command);
    return true;
}

/* env(1) gives it a folder and variables of its own. */
static void add_command(GPtrArray *commands, const struct program_line *program)
{
    if (program->folder || program->variables->len > 0)
        flags_add(commands, ARGUMENTS("env"));
    if (program->folder)
        flags_add(commands, ARGUMENTS("-C", program->folder));
    add_words(commands, program->variables);
    add_words(commands, program->command);
}

static bool add_several_programs(struct launch *launch, GError **error)
{
    g_autoptr(GString) counts = g_string_new(NULL);
    g_autoptr(GString) hosts = g_string_new(NULL);
    g_autoptr(GPtrArray) commands = flags_new();
    for (guint i = 0; i < launch->programs->len; i++) {
        const struct program_line *program =
            &g_array_index(launch->programs, struct program_line, i);
        if (program->command->len == 0)
            return refuse(error, "name a program on each side of ':'");
        const char *ranks = program->ranks ? program->ranks : "1";
        g_string_append_printf(counts, ",%s", ranks);
        if (program->hosts)
            g_string_append_printf(hosts, ",%s", program->hosts);
        if (program->hosts && !strpbrk(program->hosts, ",:"))
            g_string_append_printf(hosts, ":%s", ranks);
        flags_add(commands, ARGUMENTS(i == 0 ? "--" : ":"));
        add_command(commands, program);
    }
    add_option(launch, "--programs=", counts->str + 1);
    if (hosts->len > 0)
        add_option(launch, "--hosts=", hosts->str + 1);
    g_ptr_array_extend_and_steal(launch->options, g_steal_pointer(&commands));
    return true;
}

static bool translate_launch(struct launch *launch, char *const *words, GError **error)
{
    if (!read_programs(launch, words, error) ||
        (launch->program_file && !read_program_file(launch, error)))
        return false;
    if (launch->ranks_per_host)
        add_option(launch, "--ranks-per-host=", launch->ranks_per_host);
    if (launch->programs->len > 1)
        return add_several_programs(launch, error);
    return add_only_program(launch, (struct program_line *)launch->programs->data, error);
}

static bool add_launch(GPtrArray *line, char *const *words, GError **error)
{
    if (!flags_add_variable(line, "MPISIM_OPTIONS", error))
        return false;
    if (line->len == 0 || *(char *)line->pdata[0] == '-')
        g_ptr_array_insert(line, 0, g_strdup("run"));
    struct launch launch = {line, g_array_new(false, false, sizeof(struct program_line))};
    g_array_set_clear_func(launch.programs, program_line_clear);
    if (g_getenv("MPIEXEC_TIMEOUT"))
        add_option(&launch, "--max-time=", g_getenv("MPIEXEC_TIMEOUT"));
    bool translated = translate_launch(&launch, words, error);
    g_array_unref(launch.programs);
    g_free(launch.ranks_per_host);
    g_free(launch.program_file);
    return translated;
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
