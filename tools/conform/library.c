#include "tools/conform/library.h"

#include "checker/report/text.h"
#include "core/system/files.h"
#include "core/system/launch_line.h"

#include <math.h>

enum { COMPILE_SECONDS = 300, FIRST_LAUNCH_SECONDS = 60, LEAST_SECONDS = 10, SLOWDOWN = 10 };
enum { LAUNCH_TRIES = 3, QUOTED_CHARACTERS = 200 };

static bool split(const char *option, const char *text, GStrv *words, GError **error)
{
    if (!text[strspn(text, " \t\n")])
        *words = g_new0(char *, 1);
    else if (!g_shell_parse_argv(text, NULL, words, error))
        g_prefix_error(error, "%s: ", option);
    return *words != NULL;
}

/* The first group of the first match, or NULL. */
static char *find_text(const char *pattern, const char *output)
{
    g_autofree char *text = g_utf8_make_valid(output, -1);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    g_autofree char *found = g_strstrip(g_match_info_fetch(match, 1));
    return g_utf8_substring(found, 0, MIN(g_utf8_strlen(found, -1), QUOTED_CHARACTERS));
}

char *library_executable(const struct library *library, const struct litmus *litmus)
{
    g_autofree char *name = g_strdelimit(g_strdup(litmus->name), "/", '-');
    return g_build_filename(library->scratch.path, name, NULL);
}

/* A linker wants libraries after the source that uses them. */
static bool names_library(const char *word)
{
    return g_str_has_prefix(word, "-l") || g_str_has_suffix(word, ".a") ||
           g_str_has_suffix(word, ".so");
}

static bool run_compiler(const struct library *library, const struct litmus *litmus,
                         struct subprocess *run, GError **error)
{
    g_autofree char *executable = library_executable(library, litmus);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    char **word = library->compiler;
    for (; *word && !names_library(*word); word++)
        g_strv_builder_add(words, *word);
    g_strv_builder_add_many(words, litmus->path, "-o", executable, NULL);
    g_strv_builder_addv(words, (const char **)word);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(GStrv) in_english = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    *run = (struct subprocess){.argv = (const char *const *)argv,
                               .environment = in_english,
                               .limit_seconds = COMPILE_SECONDS,
                               .captures = true};
    return subprocess_run(run, error);
}

bool library_compile(const struct library *library, const struct litmus *litmus, GError **error)
{
    if (litmus->ranks > library->most_ranks)
        return refuse(error, "needs %d ranks", litmus->ranks);
    g_auto(Subprocess) run = {0};
    if (!run_compiler(library, litmus, &run, error))
        return false;
    if (subprocess_succeeded(&run))
        return true;
    g_autofree char *missing = find_text("(?:#error needs|undefined reference to|undefined symbol:|"
                                         "unknown type name) [`'\"]?([\\w .]+)",
                                         run.err->str);
    if (missing)
        return refuse(error, "needs %s", missing);
    g_autofree char *message = find_text("error: (.*)", run.err->str);
    g_autofree char *ending = subprocess_describe_end(&run);
    return message ? refuse(error, "does not compile: %s", message)
                   : refuse(error, "the compiler %s", ending);
}

static GStrv launch_words(const struct library *library, int ranks, const char *executable,
                          int seed)
{
    return launch_line(library->launcher, ranks, ARGUMENTS(executable, DECIMAL(seed)));
}

char *library_launch_line(const struct library *library, int ranks, const char *executable,
                          int seed)
{
    g_auto(GStrv) words = launch_words(library, ranks, executable, seed);
    return text_shell_line(words);
}

void launched_clear(struct launched *launched)
{
    outcome_free(launched->outcome);
    g_free(launched->ending);
    g_free(launched->complaint);
    *launched = (struct launched){0};
}

static bool launch_once(const struct library *library, const struct litmus *litmus, int seed,
                        struct launched *launched, GError **error)
{
    g_autofree char *executable = library_executable(library, litmus);
    g_auto(GStrv) argv = launch_words(library, litmus->ranks, executable, seed);
    g_auto(Subprocess) run = {.argv = (const char *const *)argv,
                              .limit_seconds = library->limit_seconds + litmus->sleep_seconds,
                              .captures = true};
    if (!subprocess_run(&run, error))
        return false;
    if (run.end == SUBPROCESS_INTERRUPTED)
        return refuse(error, "interrupted");
    *launched = (struct launched){
        .outcome = outcome_parse(run.out->str),
        .timed_out = run.end == SUBPROCESS_TIMED_OUT,
        .ending = subprocess_succeeded(&run) ? NULL : subprocess_describe_end(&run),
        .complaint = find_text("(.*[[:alpha:]].*)", run.err->str),
    };
    return true;
}

static void explain_unreadiness(const struct launched *launched, GError **error)
{
    if (launched->outcome->need)
        refuse(error, "needs %s", launched->outcome->need);
    else
        refuse(error, "does not start: the launcher %s%s%s",
               launched->ending ? launched->ending : "passed on none of its output",
               launched->complaint ? ": " : "", launched->complaint ? launched->complaint : "");
}

bool library_launch(const struct library *library, const struct litmus *litmus, int seed,
                    struct launched *launched, GError **error)
{
    for (int tries = 1; launch_once(library, litmus, seed, launched, error); tries++) {
        if (launched->outcome->is_ready)
            return true;
        bool gives_up = tries == LAUNCH_TRIES || launched->timed_out;
        if (gives_up)
            explain_unreadiness(launched, error);
        launched_clear(launched);
        if (gives_up)
            break;
    }
    return false;
}

static bool try_ranks(const struct library *library, const struct litmus *probe, GError **error)
{
    struct launched launched;
    if (!library_launch(library, probe, 0, &launched, error))
        return false;
    g_autofree char *expected = g_strdup_printf("rank 0: size %d", probe->ranks);
    bool works = g_str_equal(launched.outcome->text, expected) ||
                 refuse(error, "sees another MPI_COMM_WORLD (%s)", launched.outcome->text);
    launched_clear(&launched);
    return works;
}

static bool probe_launcher(struct library *library, struct litmus *probe, int wanted_ranks,
                           GError **error)
{
    double given = library->options->limit_seconds;
    library->limit_seconds = MAX(given, FIRST_LAUNCH_SECONDS);
    g_autoptr(GTimer) timer = g_timer_new();
    if (!try_ranks(library, probe, error)) {
        g_prefix_error(error, "with this --mpiexec, the simplest MPI program ");
        return false;
    }
    double derived = MAX(LEAST_SECONDS, ceil(SLOWDOWN * g_timer_elapsed(timer, NULL)));
    library->limit_seconds = MAX(given, derived);
    while (++probe->ranks <= wanted_ranks && *library->launcher && !library->refusal) {
        g_autoptr(GError) refusal = NULL;
        if (try_ranks(library, probe, &refusal))
            library->most_ranks = probe->ranks;
        else
            library->refusal =
                g_strdup_printf("a program of %d ranks %s", probe->ranks, refusal->message);
    }
    library->limit_seconds = given > 0 ? given : derived;
    return true;
}

static bool probe_compiler(const struct library *library, const struct litmus *probe,
                           GError **error)
{
    g_auto(Subprocess) run = {0};
    if (!run_compiler(library, probe, &run, error)) {
        g_prefix_error(error, "--mpicc: ");
        return false;
    }
    return subprocess_succeeded(&run) ||
           refuse(error, "with this --mpicc, the simplest MPI program does not compile\n%s",
                  g_strchomp(run.err->str));
}

bool library_open(struct library *library, const struct library_options *options, int wanted_ranks,
                  GError **error)
{
    *library = (struct library){.options = options, .most_ranks = 1};
    if (!split("--mpicc", options->compiler, &library->compiler, error) ||
        !split("--mpiexec", options->launcher, &library->launcher, error))
        return false;
    if (!*library->compiler)
        return refuse(error, "--mpicc needs a command");
    struct litmus *probe = litmus_read("launch", error);
    bool works = probe && scratch_open(&library->scratch, options->folder, error) &&
                 probe_compiler(library, probe, error) &&
                 probe_launcher(library, probe, wanted_ranks, error);
    litmus_free(probe);
    return works;
}

void library_close(struct library *library)
{
    scratch_close(&library->scratch);
    g_strfreev(library->compiler);
    g_strfreev(library->launcher);
    g_free(library->refusal);
}
