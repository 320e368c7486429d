#include "tools/cli/command.h"

#include "checker/report/text.h"
#include "core/system/interruption.h"

enum { ENDLESS_SECONDS = 1000000000 };

GOptionGroup *command_options(const char *title, const GOptionEntry *entries)
{
    g_autofree char *heading = g_strconcat(title, g_str_has_suffix(title, ":") ? "" : ":", NULL);
    GOptionGroup *group = g_option_group_new(title, heading, "", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

int command_fail(GError *error)
{
    struct page page = page_new(stderr);
    text_failure(&page, error->message);
    page_flush(&page, stderr);
    g_error_free(error);
    return EXIT_UNABLE;
}

void command_misused(const struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *mistake = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    struct page page = page_new(stderr);
    text_failure(&page, mistake);
    page_line(&page, STYLE_PLAIN, "  usage: mpisim %s [OPTIONS] %s", command->name,
              command->operands);
    page_line(&page, STYLE_PLAIN, "  more:  mpisim %s --help", command->name);
    page_flush(&page, stderr);
    /* The callers never get to free what they hold, which exit would report to LeakSanitizer. */
    fflush(NULL);
    _Exit(EXIT_UNABLE);
}

static GOptionGroup *limit_option_group(double *seconds)
{
    const GOptionEntry entries[] = {
        {"max-time", 0, 0, G_OPTION_ARG_DOUBLE, seconds,
         "Stop after so many seconds (default: never)", "S"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Time limit", entries);
}

static void heed_interruptions(const struct command *command, double seconds)
{
    if (!(seconds > 0))
        command_misused(command, "--max-time takes a positive number of seconds");
    interruption_catch();
    if (seconds < ENDLESS_SECONDS)
        interruption_set_limit(seconds);
}

static void show_help(const struct command *command, GOptionContext *context)
{
    g_autofree char *help = g_option_context_get_help(context, false, NULL);
    const char *after_usage = strstr(help, "\n\n");
    printf("Usage: mpisim %s [OPTIONS] %s\n\n%s.%s", command->name, command->operands,
           command->summary, after_usage);
    if (command->examples)
        printf("Examples:\n%s%s", command->examples,
               g_str_has_suffix(command->examples, "\n") ? "" : "\n");
}

static bool is_among(const char *option, char *const *words, char *const *end)
{
    for (; words < end; words++)
        if (g_str_has_prefix(*words, option))
            return true;
    return false;
}

/* Unless a "--" comes before the program, or the option was given to mpisim too. */
static void hint_at_late_option(GOptionContext *context, char **argv, char **program)
{
    if (!*program || g_str_equal(*program, "--") || g_str_equal(program[-1], "--"))
        return;
    for (char **word = program + 1; *word && !g_str_equal(*word, "--"); word++) {
        bool is_ranks = g_regex_match_simple("^-n(p|\\d*)$", *word, G_REGEX_RAW, 0);
        if (!is_ranks && (!g_str_has_prefix(*word, "--") || g_str_equal(*word, "--help")))
            continue;
        g_autofree char *option = g_strndup(*word, is_ranks ? 2 : strcspn(*word, "="));
        g_autofree char *escaped = g_regex_escape_string(option, -1);
        g_autofree char *listed = g_strdup_printf("^  (-., )?%s[ =,]", escaped);
        g_autofree char *help = g_option_context_get_help(context, false, NULL);
        if (!g_regex_match_simple(listed, help, G_REGEX_MULTILINE | G_REGEX_RAW, 0) ||
            is_among(option, argv, program) || (is_ranks && is_among("--ranks", argv, program)))
            continue;
        say(VOICE_MPISIM, "%s goes to the program; if it is meant for mpisim, put it before %s",
            *word, *program);
        return;
    }
}

char **command_parse(const struct command *command, char **argv, GOptionGroup **groups)
{
    gboolean help = false;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_set_strict_posix(context, command->runs_program);
    for (; *groups; groups++)
        g_option_context_add_group(context, *groups);
    double seconds = ENDLESS_SECONDS;
    bool takes_time = command->simulates || command->launches;
    if (takes_time)
        g_option_context_add_group(context, limit_option_group(&seconds));
    g_option_context_add_group(
        context, command_options("Help", (GOptionEntry[]){{"help", 'h', 0, G_OPTION_ARG_NONE, &help,
                                                           "Show this help"},
                                                          G_OPTION_ENTRY_NULL}));

    /* GOption works on a copy, in which mpiexec's -np is -n; the program's own -np must stay. */
    int total = (int)g_strv_length(argv), left = total;
    g_autofree char **words = g_memdup2(argv, (total + 1) * sizeof *argv);
    for (int i = 1; command->runs_program && i < total; i++) {
        if (g_str_equal(words[i], "-np"))
            words[i] = "-n";
        /* GOption knows no -n4 or -j8. */
        if (*words[i] == '-' && words[i][1] && strchr("nj", words[i][1]) &&
            g_ascii_isdigit(words[i][2])) {
            g_autofree char *word =
                g_strconcat(words[i][1] == 'n' ? "--ranks=" : "--jobs=", words[i] + 2, NULL);
            words[i] = (char *)g_intern_string(word);
        }
    }
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &left, &words, &error))
        command_misused(command, "%c%s", g_ascii_tolower(error->message[0]), error->message + 1);
    if (help) {
        show_help(command, context);
        exit(EXIT_CLEAN);
    }
    if (takes_time)
        heed_interruptions(command, seconds);

    char **operands = argv + total - (left - 1);
    if (command->runs_program)
        hint_at_late_option(context, argv, operands);
    else
        memcpy(operands, words + 1, (left - 1) * sizeof *argv);
    return operands + (g_strcmp0(operands[0], "--") == 0);
}
