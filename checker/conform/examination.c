#include "checker/conform/examination.h"

#include "checker/conform/oracle.h"
#include "core/files/interruption.h"

/* One launch that is out of time may be the machine's fault, so a hang has to show twice. */
enum { TIMEOUTS_OF_A_HANG = 2, REPEATS_OF_A_SLEEPER = 2 };

const char *verdict_name(enum verdict verdict)
{
    return ((const char *[]){"undecided", "conforms", "violates", "unsupported"})[verdict];
}

struct examination *examination_new(const struct litmus *litmus)
{
    struct examination *examination = g_new(struct examination, 1);
    *examination = (struct examination){.litmus = litmus, .seen = outcome_set_new()};
    return examination;
}

void examination_free(struct examination *examination)
{
    g_free(examination->reason);
    g_free(examination->failure);
    g_free(examination->complaint);
    g_clear_pointer(&examination->allowed, g_ptr_array_unref);
    g_ptr_array_unref(examination->seen);
    g_free(examination);
}

/* Whatever an interruption makes of a launch says nothing about the library. */
static void conclude(struct examination *examination, enum verdict verdict, const char *reason)
{
    bool interrupted = interruption_signal();
    examination->verdict = interrupted ? VERDICT_UNDECIDED : verdict;
    examination->reason = g_strdup(interrupted ? "interrupted" : reason);
}

/* What is wrong with a launch, or NULL. */
static char *find_fault(const struct examination *examination, const struct launched *launched)
{
    if (launched->timed_out)
        return examination->timeouts < TIMEOUTS_OF_A_HANG
                   ? NULL
                   : g_strconcat("hangs: it ", launched->ending, NULL);
    /* A launcher may report the error that a program provokes. */
    if (launched->ending && !examination->litmus->provokes)
        return g_strconcat("fails: the launcher ", launched->ending, NULL);
    if (!outcome_set_has(examination->allowed, launched->outcome))
        return g_strdup("shows an outcome that is not allowed");
    return NULL;
}

/* Returns whether it is a violation. */
static bool judge_launch(struct examination *examination, struct launched *launched, int seed)
{
    examination->launches++;
    examination->timeouts += launched->timed_out;
    g_autofree char *fault = find_fault(examination, launched);
    if (launched->timed_out && !fault)
        return false;
    struct outcome *seen =
        outcome_set_count(examination->seen, g_steal_pointer(&launched->outcome));
    if (!fault)
        return false;
    examination->offending = seen;
    examination->seed = seed;
    examination->complaint = launched->ending ? g_steal_pointer(&launched->complaint) : NULL;
    conclude(examination, VERDICT_VIOLATES, fault);
    return true;
}

static void launch_repeatedly(struct examination *examination, const struct library *library,
                              int repeats)
{
    for (int seed = 1; seed <= repeats + examination->timeouts; seed++) {
        g_autoptr(GError) error = NULL;
        struct launched launched;
        if (!library_launch(library, examination->litmus, seed, &launched, &error)) {
            conclude(examination, seed == 1 ? VERDICT_UNSUPPORTED : VERDICT_UNDECIDED,
                     error->message);
            return;
        }
        bool violates = judge_launch(examination, &launched, seed);
        launched_clear(&launched);
        if (violates)
            return;
    }
    if (examination->timeouts)
        conclude(examination, VERDICT_UNDECIDED, "ran out of time once; try a longer --timeout");
    else
        conclude(examination, VERDICT_CONFORMS, NULL);
}

static bool compile(struct examination *examination, const struct library *library)
{
    g_autoptr(GError) error = NULL;
    if (!interruption_signal() && library_compile(library, examination->litmus, &error))
        return true;
    conclude(examination, VERDICT_UNSUPPORTED, error ? error->message : NULL);
    return false;
}

void examination_run(struct examination *examination, const struct library *library, int repeats)
{
    const struct litmus *litmus = examination->litmus;
    if (!compile(examination, library))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *executable = library_executable(library, litmus);
    examination->allowed = oracle_outcomes(litmus, executable, &error);
    if (examination->allowed) {
        launch_repeatedly(examination, library,
                          litmus->sleep_seconds ? MIN(repeats, REPEATS_OF_A_SLEEPER) : repeats);
        return;
    }
    conclude(examination, VERDICT_UNDECIDED, "its allowed outcomes are not known");
    if (!interruption_signal())
        examination->failure = g_strdup(error->message);
}

void examination_measure(struct examination *examination, const struct library *library)
{
    if (!compile(examination, library))
        return;
    g_autoptr(GError) error = NULL;
    struct launched launched;
    if (!library_launch(library, examination->litmus, 0, &launched, &error)) {
        conclude(examination, VERDICT_UNSUPPORTED, error->message);
        return;
    }
    outcome_set_count(examination->seen, g_steal_pointer(&launched.outcome));
    conclude(examination, launched.ending ? VERDICT_UNDECIDED : VERDICT_CONFORMS, launched.ending);
    launched_clear(&launched);
}
