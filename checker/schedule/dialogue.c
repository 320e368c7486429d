#include "checker/schedule/dialogue.h"

#include "checker/schedule/question.h"
#include "core/files/interruption.h"

#include <stdlib.h>
#include <unistd.h>

#define HOW_TO_ANSWER "type an answer, or nothing for the default, or: back, continue, save, quit"

enum wish { WISH_ANSWER, WISH_BACK, WISH_QUIT };

/* Going back is running again, with one answer fewer. */
struct dialogue {
    struct chooser chooser;
    struct output_sink sink;
    struct logger logger;
    struct stage *stage;
    FILE *commands;
    GArray *given;  /* the answers so far, as ints */
    guint repeated; /* how many of them this run has had */
    guint shown;    /* output is new from so many answers on */
    enum wish wish;
    bool takes_defaults;
};

static void pass_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    const struct dialogue *dialogue = CONTAINER_OF(sink, struct dialogue, sink);
    if (dialogue->repeated < dialogue->shown || dialogue->wish != WISH_ANSWER)
        return;
    fwrite(data, 1, bytes, stream == STDERR_FILENO ? stderr : stdout);
    fflush(stdout);
}

/* NULL at the end of the commands. */
static char *read_command(struct dialogue *dialogue)
{
    fputs("> ", stderr);
    char *line = NULL;
    if (getline(&line, &(size_t){0}, dialogue->commands) < 0)
        g_clear_pointer(&line, free);
    else
        g_strstrip(line);
    if (!line || !isatty(fileno(dialogue->commands)))
        say(VOICE_PLAIN, "%s", line ? line : "");
    return line;
}

static bool is_command(const char *line, const char *name)
{
    return g_ascii_strcasecmp(line, name) == 0 || (g_ascii_tolower(line[0]) == name[0] && !line[1]);
}

static void save(struct dialogue *dialogue)
{
    g_autofree char *path =
        dialogue->stage->save(dialogue->stage, dialogue->logger.answers, NULL, "", NULL);
    if (path)
        say(VOICE_PLAIN, "saved: mpisim replay %s", path);
    else
        say(VOICE_PLAIN, "the schedule could not be saved");
}

/* `choice` is NULL when the run has ended. */
static int ask(struct dialogue *dialogue, const struct choice *choice)
{
    int answer = choice ? choice->answer : 0;
    while (!dialogue->takes_defaults && dialogue->wish == WISH_ANSWER) {
        g_autofree char *line = read_command(dialogue);
        int typed;
        if (!line || is_command(line, "continue"))
            dialogue->takes_defaults = true;
        else if (!*line)
            break;
        else if (is_command(line, "quit"))
            dialogue->wish = WISH_QUIT;
        else if (is_command(line, "save"))
            save(dialogue);
        else if (is_command(line, "back") && dialogue->given->len > 0)
            dialogue->wish = WISH_BACK;
        else if (is_command(line, "back"))
            say(VOICE_PLAIN, "there is no earlier choice");
        else if (choice && question_read_answer(choice, line, &typed))
            return typed;
        else
            say(VOICE_PLAIN, HOW_TO_ANSWER);
    }
    return answer;
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    struct dialogue *dialogue = CONTAINER_OF(chooser, struct dialogue, chooser);
    /* Once nothing else moves, every sender that can be there is. */
    if ((choice->kind == CHOICE_MATCH || choice->kind == CHOICE_ANY) && !choice->last_call)
        return CHOICE_LATER;
    if (dialogue->wish != WISH_ANSWER || (choice->option_count < 2 && choice->kind != CHOICE_TURN))
        return choice->answer;
    if (dialogue->repeated < dialogue->given->len)
        return g_array_index(dialogue->given, int, dialogue->repeated++);
    if (dialogue->takes_defaults)
        return choice->answer;

    struct page page = page_new(stderr);
    question_print(&page, choice, dialogue->given->len + 1);
    page_flush(&page, stderr);
    int answer = ask(dialogue, choice);
    if (dialogue->wish != WISH_ANSWER) {
        world_stop(dialogue->logger.observer.world, WORLD_UNSATISFIED, NULL);
        return answer;
    }
    g_array_append_val(dialogue->given, answer);
    dialogue->shown = ++dialogue->repeated;
    return answer;
}

static void tell_end(const struct trial *trial)
{
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(trial->findings);
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        const struct rule *rule = &rules[diagnostic->rule];
        say(VOICE_PLAIN, "%s[%s]: %s", severity_name(rule->severity), rule->name,
            diagnostic->message);
    }
    say(VOICE_PLAIN, "%s; type back, save, or nothing to see the report",
        trial->end == WORLD_UNSATISFIED ? "an answer never became possible" : "the run has ended");
}

/* Returns its answers if it is the last run and came to its end. */
static GArray *run_once(struct dialogue *dialogue)
{
    logger_init(&dialogue->logger, G_MAXUINT);
    dialogue->repeated = 0;
    dialogue->wish = WISH_ANSWER;
    struct trial *trial =
        trial_run(dialogue->stage, &(struct script){.manner = TRIAL_REAL,
                                                    .chooser = &dialogue->chooser,
                                                    .observers = {&dialogue->logger.observer},
                                                    .output = &dialogue->sink,
                                                    .skips_search = true});
    bool ended = dialogue->wish == WISH_ANSWER && !interruption_signal();
    if (ended) {
        tell_end(trial);
        dialogue->takes_defaults = feof(dialogue->commands);
        ask(dialogue, NULL);
    }
    GArray *answers = ended && dialogue->wish != WISH_BACK && trial->end != WORLD_UNSATISFIED
                          ? g_array_ref(dialogue->logger.answers)
                          : NULL;
    trial_free(trial);
    logger_clear(&dialogue->logger);
    return answers;
}

GArray *dialogue_hold(struct stage *stage, FILE *commands, unsigned kinds)
{
    g_autoptr(GArray) given = g_array_new(false, false, sizeof(int));
    struct dialogue dialogue = {
        .chooser = {.kinds = kinds & ~(1U << CHOICE_WITHHOLD), .choose = choose},
        .sink = {pass_output},
        .stage = stage,
        .commands = commands,
        .given = given};
    say(VOICE_PLAIN, HOW_TO_ANSWER);
    GArray *answers = run_once(&dialogue);
    while (dialogue.wish == WISH_BACK) {
        dialogue.shown = given->len;
        g_array_set_size(given, given->len - 1);
        answers = run_once(&dialogue);
    }
    return answers;
}
