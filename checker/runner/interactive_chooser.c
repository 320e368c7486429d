#include "checker/runner/interactive_chooser.h"

#include "checker/runner/question.h"
#include "core/system/interruption.h"

#include <stdlib.h>
#include <unistd.h>

#define HOW_TO_ANSWER                                                                              \
    "type an answer, or nothing for the default, or: back, continue, save, help, quit"

#define HELP                                                                                       \
    "The run stops wherever MPI may go more than one way. Every answer is legal, so a correct\n"   \
    "program works with each.\n"                                                                   \
    "  a key      gives the answer beside it; a receive may also wait for a rank that has yet to " \
    "send\n"                                                                                       \
    "  nothing    takes the default\n"                                                             \
    "  back       takes the last answer back\n"                                                    \
    "  continue   takes the defaults from here on\n"                                               \
    "  buffering  starts again, and also asks whether sends are buffered and collectives wait\n"   \
    "  save       writes the answers so far as a schedule, for mpisim replay\n"                    \
    "  quit       leaves the run unfinished\n"

enum { BUFFERING_KINDS = 1U << CHOICE_BUFFER | 1U << CHOICE_SYNC };

enum user_action { USER_ACTION_ANSWER, USER_ACTION_BACK, USER_ACTION_RESTART, USER_ACTION_QUIT };

/* Going back is running again, with one answer fewer. */
struct interactive_chooser {
    struct chooser chooser;
    struct output_sink sink;
    struct logger logger;
    struct runner *runner;
    FILE *commands;
    GArray *given;  /* the answers so far, as ints */
    guint repeated; /* how many of them this run has had */
    guint shown;    /* output is new from so many answers on */
    enum user_action user_action;
    bool takes_defaults;
};

static void pass_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    const struct interactive_chooser *interactive_chooser =
        CONTAINER_OF(sink, struct interactive_chooser, sink);
    if (interactive_chooser->repeated < interactive_chooser->shown ||
        interactive_chooser->user_action != USER_ACTION_ANSWER)
        return;
    fwrite(data, 1, bytes, stream == STDERR_FILENO ? stderr : stdout);
    fflush(stdout);
}

/* NULL at the end of the commands. */
static char *read_command(struct interactive_chooser *interactive_chooser)
{
    fputs("> ", stderr);
    char *line = NULL;
    if (getline(&line, &(size_t){0}, interactive_chooser->commands) < 0)
        g_clear_pointer(&line, free);
    else
        g_strstrip(line);
    if (!line || !isatty(fileno(interactive_chooser->commands)))
        say(VOICE_PLAIN, "%s", line ? line : "");
    return line;
}

static bool is_command(const char *line, const char *name)
{
    return g_ascii_strcasecmp(line, name) == 0 || (g_ascii_tolower(line[0]) == name[0] && !line[1]);
}

static void save(struct interactive_chooser *interactive_chooser)
{
    g_autofree char *path = interactive_chooser->runner->save(
        interactive_chooser->runner, interactive_chooser->logger.answers, NULL, "", NULL);
    if (path)
        say(VOICE_PLAIN, "saved: mpisim replay %s", path);
    else
        say(VOICE_PLAIN, "the schedule could not be saved");
}

/* `choice` is NULL when the run has ended. */
static int ask(struct interactive_chooser *interactive_chooser, const struct choice *choice)
{
    int answer = choice ? choice->answer : 0;
    while (!interactive_chooser->takes_defaults &&
           interactive_chooser->user_action == USER_ACTION_ANSWER) {
        g_autofree char *line = read_command(interactive_chooser);
        int typed;
        if (!line || is_command(line, "continue"))
            interactive_chooser->takes_defaults = true;
        else if (!*line)
            break;
        else if (is_command(line, "quit"))
            interactive_chooser->user_action = USER_ACTION_QUIT;
        else if (is_command(line, "save"))
            save(interactive_chooser);
        else if (is_command(line, "back") && interactive_chooser->given->len > 0)
            interactive_chooser->user_action = USER_ACTION_BACK;
        else if (is_command(line, "back"))
            say(VOICE_PLAIN, "there is no earlier choice");
        else if (is_command(line, "buffering"))
            interactive_chooser->user_action = USER_ACTION_RESTART;
        else if (is_command(line, "help") || g_str_equal(line, "?"))
            fputs(HELP, stderr);
        else if (choice && question_read_answer(choice, line, &typed))
            return typed;
        else
            say(VOICE_PLAIN, HOW_TO_ANSWER);
    }
    return answer;
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    struct interactive_chooser *interactive_chooser =
        CONTAINER_OF(chooser, struct interactive_chooser, chooser);
    /* Once nothing else moves, every sender that can be there is. */
    if ((choice->kind == CHOICE_MATCH || choice->kind == CHOICE_ANY) && !choice->last_call)
        return CHOICE_LATER;
    if (interactive_chooser->user_action != USER_ACTION_ANSWER ||
        (choice->option_count < 2 && choice->kind != CHOICE_TURN))
        return choice->answer;
    if (interactive_chooser->repeated < interactive_chooser->given->len)
        return g_array_index(interactive_chooser->given, int, interactive_chooser->repeated++);
    if (interactive_chooser->takes_defaults)
        return choice->answer;

    struct page page = page_new(stderr);
    question_print(&page, choice, interactive_chooser->given->len + 1);
    page_flush(&page, stderr);
    int answer = ask(interactive_chooser, choice);
    if (interactive_chooser->user_action != USER_ACTION_ANSWER) {
        world_stop(chooser->world, WORLD_UNSATISFIED, NULL);
        return answer;
    }
    g_array_append_val(interactive_chooser->given, answer);
    interactive_chooser->shown = ++interactive_chooser->repeated;
    return answer;
}

static void tell_end(const struct run *run)
{
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(run->findings);
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        const struct rule *rule = &rules[diagnostic->rule];
        say(VOICE_PLAIN, "%s[%s]: %s", severity_name(rule->severity), rule->name,
            diagnostic->message);
    }
    say(VOICE_PLAIN, "%s; type back, buffering, save, or nothing to see the report",
        run->result.end == WORLD_UNSATISFIED ? "an answer never became possible"
                                             : "the run has ended");
}

/* Returns its answers if it is the last run and came to its end. */
static GArray *run_once(struct interactive_chooser *interactive_chooser)
{
    logger_init(&interactive_chooser->logger, G_MAXUINT);
    interactive_chooser->repeated = 0;
    interactive_chooser->user_action = USER_ACTION_ANSWER;
    struct run *run =
        runner_run(interactive_chooser->runner,
                   &(struct run_options){.chooser = &interactive_chooser->chooser,
                                         .observers = {&interactive_chooser->logger.observer},
                                         .output = &interactive_chooser->sink,
                                         .skips_search = true});
    bool ended = interactive_chooser->user_action == USER_ACTION_ANSWER && !interruption_signal();
    if (ended) {
        tell_end(run);
        interactive_chooser->takes_defaults = feof(interactive_chooser->commands);
        ask(interactive_chooser, NULL);
    }
    GArray *answers = ended && interactive_chooser->user_action != USER_ACTION_BACK &&
                              interactive_chooser->user_action != USER_ACTION_RESTART &&
                              run->result.end != WORLD_UNSATISFIED
                          ? g_array_ref(interactive_chooser->logger.answers)
                          : NULL;
    run_free(run);
    logger_clear(&interactive_chooser->logger);
    return answers;
}

GArray *interactive_chooser_hold(struct runner *runner, FILE *commands, bool asks_buffering)
{
    g_autoptr(GArray) given = g_array_new(false, false, sizeof(int));
    struct interactive_chooser interactive_chooser = {
        .chooser = {.kinds = ~((asks_buffering ? 0 : BUFFERING_KINDS) | 1U << CHOICE_WITHHOLD |
                               1U << CHOICE_CLOCK | 1U << CHOICE_FURTHER),
                    .choose = choose},
        .sink = {pass_output},
        .runner = runner,
        .commands = commands,
        .given = given};
    say(VOICE_PLAIN, HOW_TO_ANSWER);
    GArray *answers = run_once(&interactive_chooser);
    while (interactive_chooser.user_action == USER_ACTION_BACK ||
           interactive_chooser.user_action == USER_ACTION_RESTART) {
        bool restarts = interactive_chooser.user_action == USER_ACTION_RESTART;
        interactive_chooser.chooser.kinds |= restarts ? BUFFERING_KINDS : 0;
        interactive_chooser.shown = restarts ? 0 : given->len;
        g_array_set_size(given, restarts ? 0 : given->len - 1);
        answers = run_once(&interactive_chooser);
    }
    return answers;
}
