#include "checker/runner/question.h"

#include "checker/symbols/symbols.h"
#include "core/world/interface/chooser.h"

static const struct {
    const char *asks;
    const char *no, *yes; /* for a question that has these two answers */
} wordings[CHOICE_KINDS] = {
    [CHOICE_MATCH] = {"whose message does it get?"},
    [CHOICE_BUFFER] = {"is the message buffered?", "the send waits for its receive",
                       "the send completes at once"},
    [CHOICE_SYNC] = {"does it synchronise?", "the rank leaves once its own part is done",
                     "the rank waits for all the others"},
    [CHOICE_ANY] = {"which request does it complete?"},
    [CHOICE_READY] = {"is it complete?", "not yet", "it is"},
    [CHOICE_CANCEL] = {"does the cancel win?", "the operation goes on", "it is cancelled"},
    [CHOICE_START] = {"which request starts next?"},
    [CHOICE_TASK] = {"when are the tasks from here run?", "when a thread is free",
                     "at once, by their creator"},
    [CHOICE_EARLY] = {"when does it take its locks?", "each when it is first needed",
                      "all before it returns"},
    [CHOICE_TURN] = {"how many others get the lock or the location before it?"},
};

static char *place_of(const struct site *site)
{
    g_autofree char *line = frame_describe(symbols_frame(site));
    return g_strdup_printf("%s at %s", site ? site->call : "a call", line);
}

static char *describe_option(const struct choice *choice, int option)
{
    if (wordings[choice->kind].yes)
        return g_strdup(option ? wordings[choice->kind].yes : wordings[choice->kind].no);
    if (option == CHOICE_NONE)
        return g_strdup("nothing yet");
    if (choice->kind == CHOICE_ANY)
        return place_of(choice->thread->wait.operations[option]->site);
    return g_strdup_printf(choice->kind == CHOICE_MATCH ? "rank %d's"
                           : choice->kind == CHOICE_START
                               ? "the one at index %d"
                               : "%d, as it comes; or type a higher number",
                           option);
}

static const char *key_of(const struct choice *choice, int option, char digits[DECIMAL_BYTES])
{
    if (wordings[choice->kind].yes)
        return option ? "y" : "n";
    return option == CHOICE_NONE ? "n" : decimal_write(digits, option);
}

void question_print(struct page *page, const struct choice *choice, guint number)
{
    const struct thread *thread = choice->thread;
    g_autofree char *place = place_of(choice->site);
    page_print(page, STYLE_BOLD, "choice %u: ", number);
    if (choice->operation && choice->operation->races_threads)
        page_line(page, STYLE_PLAIN,
                  "rank %d, thread %d, %s: how many turns of its threads come "
                  "before this one?",
                  thread->process->rank, thread->index, place);
    else
        page_line(page, STYLE_PLAIN, "rank %d, %s: %s", thread->process->rank, place,
                  wordings[choice->kind].asks);
    if (choice->kind == CHOICE_READY && thread->wait.mode == WAIT_SOME) {
        g_autofree char *request = place_of(thread->wait.operations[choice->part]->site);
        page_line(page, STYLE_PLAIN, "  (the request of %s)", request);
    }
    for (int i = 0; i < choice->option_count; i++) {
        g_autofree char *meaning = describe_option(choice, choice->options[i]);
        char digits[DECIMAL_BYTES];
        page_print(page, STYLE_BLUE, "  %s", key_of(choice, choice->options[i], digits));
        page_line(page, STYLE_PLAIN, "  %s%s", meaning,
                  choice->options[i] == choice->answer ? " (default)" : "");
    }
}

bool question_read_answer(const struct choice *choice, const char *text, int *answer)
{
    for (int i = 0; i < choice->option_count; i++) {
        char digits[DECIMAL_BYTES];
        *answer = choice->options[i];
        if (g_ascii_strcasecmp(text, key_of(choice, *answer, digits)) == 0)
            return true;
    }
    guint64 number = 0;
    bool may_wait = choice->kind == CHOICE_MATCH || choice->kind == CHOICE_TURN;
    bool is_number = g_ascii_string_to_unsigned(text, 10, 0, INT_MAX, &number, NULL);
    *answer = (int)number;
    return may_wait && is_number;
}
