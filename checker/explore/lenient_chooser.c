#include "checker/explore/lenient_chooser.h"

static bool is_option(const struct choice *choice, int value)
{
    for (int i = 0; i < choice->option_count; i++)
        if (choice->options[i] == value)
            return true;
    return false;
}

static bool is_possible(const struct choice *choice, int value)
{
    const struct wait *wait = &choice->thread->wait;
    if (choice->kind == CHOICE_ANY && (uint32_t)value < wait->operation_count)
        return wait->operations[value]->done;
    /* Other claims fill the turns before this one, and a later part cannot be put off. */
    if (choice->kind == CHOICE_TURN || (choice->kind == CHOICE_READY && choice->part > 0))
        return true;
    if (choice->kind != CHOICE_READY || value == 0)
        return is_option(choice, value);
    for (uint32_t i = 0; i < (wait->mode == WAIT_SOME ? 1 : wait->operation_count); i++)
        if (!wait->operations[i]->done)
            return false;
    return true;
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    enum { MAY_WAIT = 1 << CHOICE_MATCH | 1 << CHOICE_ANY | 1 << CHOICE_READY };
    struct answer key = answer_of(choice);
    const struct answer *answer =
        answers_find(CONTAINER_OF(chooser, struct lenient_chooser, chooser)->sorted, &key);
    if (answer && is_possible(choice, answer->value))
        return answer->value;
    if (!answer || choice->last_call || !(MAY_WAIT >> choice->kind & 1))
        return choice->answer;
    chooser->later_order = answer->index + 1;
    return CHOICE_LATER;
}

void lenient_chooser_init(struct lenient_chooser *lenient_chooser, const GArray *answers)
{
    *lenient_chooser = (struct lenient_chooser){{.choose = choose}, answers_sorted(answers)};
    for (guint i = 0; i < answers->len; i++)
        lenient_chooser->chooser.kinds |= 1U << answers_at(answers, i)->kind;
}

void lenient_chooser_clear(struct lenient_chooser *lenient_chooser)
{
    g_array_unref(lenient_chooser->sorted);
}
