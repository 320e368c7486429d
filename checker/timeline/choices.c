/* The moments of choices, of any kind, in the words of a schedule. */
#include "checker/schedule/words.h"
#include "checker/timeline/bars.h"
#include "checker/timeline/excerpt.h"

static void append_answer(GString *text, const struct choice_words *words, int answer)
{
    if (words->yes_or_no)
        g_string_append(text, answer ? "yes" : "no");
    else
        g_string_append(text,
                        words->may_be_none && answer == CHOICE_NONE ? "none" : DECIMAL(answer));
}

/* The search for other senders allows for these, or they only make a call wait. */
static bool is_allowed_for(const struct choice *choice)
{
    return (choice->kind == CHOICE_MATCH && !(choice->operation && choice->operation->poll)) ||
           choice->kind == CHOICE_BUFFER || choice->kind == CHOICE_SYNC;
}

static char *describe_choice(const struct choice *choice, int by_default)
{
    if (choice->kind == CHOICE_CLOCK)
        return g_strdup_printf("its clock gains %d ms at each reading here", choice->answer);
    const struct choice_words *words = &choice_words[choice->kind];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "the choice \"%s\" is ", words->name);
    append_answer(text, words, choice->answer);
    append_answer(g_string_append(text, ", and by default "), words, by_default);
    return g_string_free(text, false);
}

static void chose(struct observer *observer, const struct choice *choice, int by_default)
{
    struct timeline *timeline = timeline_of(observer);
    timeline->has_other_choices |= !is_allowed_for(choice) && choice->kind != CHOICE_WITHHOLD;
    if (choice->answer == by_default || !choice->thread)
        return;

    int64_t call = MOMENT_NONE;
    if (choice->operation)
        call = (int64_t)GPOINTER_TO_SIZE(OBSERVER_SLOT(observer, choice->operation)) - 1;
    if (call == MOMENT_NONE)
        call = bars_require(timeline, choice->thread, choice->site);
    struct moment *bar = excerpt_at(timeline->excerpt, call);
    if (bar)
        bar->flags |= MOMENT_DEVIATES;
    if (choice->kind == CHOICE_MATCH && choice->answer != CHOICE_NONE)
        return; /* the match has a moment of its own */

    struct moment moment = timeline_draft(timeline, MOMENT_CHOICE, choice->thread, choice->site);
    moment.call = call;
    moment.text = describe_choice(choice, by_default);
    timeline_append(timeline, &moment);
}

void timeline_watch_choices(struct observer *observer)
{
    observer->chose = chose;
}
