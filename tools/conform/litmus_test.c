#include "tools/conform/litmus_test.h"

#include "core/system/interruption.h"
#include "tools/conform/oracle.h"

/* One launch that is out of time may be the machine's fault, so a hang has to show twice. */
enum { TIMEOUTS_OF_A_HANG = 2, REPEATS_OF_A_SLEEPER = 2 };

const char *verdict_name(enum verdict verdict)
{
    return ((const char *[]){"undecided", "conforms", "violates", "unsupported"})[verdict];
}

struct litmus_test *litmus_test_new(const struct litmus *litmus)
{
    struct litmus_test *litmus_test = g_new(struct litmus_test, 1);
    *litmus_test = (struct litmus_test){.litmus = litmus, .seen = outcome_set_new()};
    return litmus_test;
}

void litmus_test_free(struct litmus_test *litmus_test)
{
    g_free(litmus_test->reason);
    g_free(litmus_test->failure);
    g_free(litmus_test->complaint);
    g_clear_pointer(&litmus_test->allowed, g_ptr_array_unref);
    g_ptr_array_unref(litmus_test->seen);
    g_free(litmus_test);
}

/* Whatever an interruption makes of a launch says nothing about the library. */
static void conclude(struct litmus_test *litmus_test, enum verdict verdict, const char *reason)
{
    bool interrupted = interruption_signal();
    litmus_test->verdict = interrupted ? VERDICT_UNDECIDED : verdict;
    litmus_test->reason = g_strdup(interrupted ? "interrupted" : reason);
}

/* What is wrong with a launch, or NULL. */
static char *find_fault(const struct litmus_test *litmus_test, const struct launched *launched)
{
    if (launched->timed_out)
        return litmus_test->timeouts < TIMEOUTS_OF_A_HANG
                   ? NULL
                   : g_strconcat("hangs: it ", launched->ending, NULL);
    /* A launcher may report the error that a program provokes. */
    if (launched->ending && !litmus_test->litmus->provokes)
        return g_strconcat("fails: the launcher ", launched->ending, NULL);
    if (!outcome_set_has(litmus_test->allowed, launched->outcome))
        return g_strdup("shows an outcome that is not allowed");
    return NULL;
}

/* Returns whether it is a violation. */
static bool judge_launch(struct litmus_test *litmus_test, struct launched *launched, int seed)
{
    litmus_test->launches++;
    litmus_test->timeouts += launched->timed_out;
    g_autofree char *fault = find_fault(litmus_test, launched);
    if (launched->timed_out && !fault)
        return false;
    struct outcome *seen =
        outcome_set_count(litmus_test->seen, g_steal_pointer(&launched->outcome));
    if (!fault)
        return false;
    litmus_test->offending = seen;
    litmus_test->seed = seed;
    litmus_test->complaint = launched->ending ? g_steal_pointer(&launched->complaint) : NULL;
    conclude(litmus_test, VERDICT_VIOLATES, fault);
    return true;
}

static void launch_repeatedly(struct litmus_test *litmus_test, const struct library *library,
                              int repeats)
{
    for (int seed = 1; seed <= repeats + litmus_test->timeouts; seed++) {
        g_autoptr(GError) error = NULL;
        struct launched launched;
        if (!library_launch(library, litmus_test->litmus, seed, &launched, &error)) {
            conclude(litmus_test, seed == 1 ? VERDICT_UNSUPPORTED : VERDICT_UNDECIDED,
                     error->message);
            return;
        }
        bool violates = judge_launch(litmus_test, &launched, seed);
        launched_clear(&launched);
        if (violates)
            return;
    }
    if (litmus_test->timeouts)
        conclude(litmus_test, VERDICT_UNDECIDED, "ran out of time once; try a longer --timeout");
    else
        conclude(litmus_test, VERDICT_CONFORMS, NULL);
}

static bool compile(struct litmus_test *litmus_test, const struct library *library)
{
    g_autoptr(GError) error = NULL;
    if (!interruption_signal() && library_compile(library, litmus_test->litmus, &error))
        return true;
    conclude(litmus_test, VERDICT_UNSUPPORTED, error ? error->message : NULL);
    return false;
}

void litmus_test_run(struct litmus_test *litmus_test, const struct library *library, int repeats)
{
    const struct litmus *litmus = litmus_test->litmus;
    if (!compile(litmus_test, library))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *executable = library_executable(library, litmus);
    litmus_test->allowed = oracle_outcomes(litmus, executable, &error);
    if (litmus_test->allowed) {
        launch_repeatedly(litmus_test, library,
                          litmus->sleep_seconds ? MIN(repeats, REPEATS_OF_A_SLEEPER) : repeats);
        return;
    }
    conclude(litmus_test, VERDICT_UNDECIDED, "its allowed outcomes are not known");
    if (!interruption_signal())
        litmus_test->failure = g_strdup(error->message);
}

void litmus_test_measure(struct litmus_test *litmus_test, const struct library *library)
{
    if (!compile(litmus_test, library))
        return;
    g_autoptr(GError) error = NULL;
    struct launched launched;
    if (!library_launch(library, litmus_test->litmus, 0, &launched, &error)) {
        conclude(litmus_test, VERDICT_UNSUPPORTED, error->message);
        return;
    }
    outcome_set_count(litmus_test->seen, g_steal_pointer(&launched.outcome));
    conclude(litmus_test, launched.ending ? VERDICT_UNDECIDED : VERDICT_CONFORMS, launched.ending);
    launched_clear(&launched);
}
