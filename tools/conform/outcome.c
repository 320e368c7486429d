#include "tools/conform/outcome.h"

enum { DECIMAL_BASE = 10 };

static const char *const roles[] = {"rank", "child"};

static void observation_clear(void *observation)
{
    g_free(((struct observation *)observation)->text);
}

const struct observation *outcome_at(const struct outcome *outcome, guint index)
{
    return &g_array_index(outcome->observations, struct observation, index);
}

static int number_in(const char *text)
{
    return (int)MIN(strtol(text, NULL, DECIMAL_BASE), G_MAXINT);
}

/* Launchers may put a label before a line, and a terminal a carriage return after it. */
static void read_lines(struct outcome *outcome, const char *output)
{
    g_autoptr(GRegex) form = g_regex_new(
        "litmus (?:(ready)|needs: ([^\r\n]*)|line (\\d+): (rank|child) (\\d+): ([^\r\n]*))", 0, 0,
        NULL);
    enum { READY = 1, NEED, LINE, ROLE, RANK, TEXT };
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(form, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (*parts[READY]) {
            outcome->is_ready = true;
        } else if (g_strv_length(parts) == NEED + 1) {
            g_free(outcome->need);
            outcome->need = g_strdup(parts[NEED]);
        } else {
            struct observation seen = {number_in(parts[LINE]), g_str_equal(parts[ROLE], roles[1]),
                                       number_in(parts[RANK]), g_strdup(parts[TEXT])};
            g_array_append_val(outcome->observations, seen);
        }
    }
}

static int compare_processes(const void *a, const void *b)
{
    const struct observation *first = a, *second = b;
    return first->job != second->job ? first->job - second->job : first->rank - second->rank;
}

static char *join(const struct outcome *outcome)
{
    GString *text = g_string_new(outcome->observations->len ? "" : "nothing");
    for (guint i = 0; i < outcome->observations->len; i++) {
        const struct observation *each = outcome_at(outcome, i);
        if (i > 0 && compare_processes(each - 1, each) == 0)
            g_string_append_printf(text, "; %s", each->text);
        else
            g_string_append_printf(text, "%s%s %d: %s", i ? " | " : "", roles[each->job],
                                   each->rank, each->text);
    }
    return g_string_free(text, false);
}

struct outcome *outcome_parse(const char *output)
{
    struct outcome *outcome = g_new0(struct outcome, 1);
    outcome->observations = g_array_new(false, false, sizeof(struct observation));
    g_array_set_clear_func(outcome->observations, observation_clear);
    g_autofree char *valid = g_utf8_make_valid(output, -1);
    read_lines(outcome, valid);
    g_array_sort(outcome->observations, compare_processes); /* which is stable */
    outcome->text = join(outcome);
    return outcome;
}

void outcome_free(struct outcome *outcome)
{
    if (!outcome)
        return;
    g_array_unref(outcome->observations);
    g_free(outcome->text);
    g_free(outcome->need);
    g_free(outcome);
}

GPtrArray *outcome_set_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
}

static int compare_texts(const void *a, const void *b)
{
    const struct outcome *const *first = a, *const *second = b;
    return strcmp((*first)->text, (*second)->text);
}

static struct outcome *find(const GPtrArray *set, const struct outcome *outcome)
{
    struct outcome **found =
        set->len ? bsearch(&outcome, set->pdata, set->len, sizeof(void *), compare_texts) : NULL;
    return found ? *found : NULL;
}

bool outcome_set_has(const GPtrArray *set, const struct outcome *outcome)
{
    return find(set, outcome) != NULL;
}

struct outcome *outcome_set_count(GPtrArray *set, struct outcome *outcome)
{
    struct outcome *own = find(set, outcome);
    if (own) {
        outcome_free(outcome);
    } else {
        g_ptr_array_add(set, own = outcome);
        g_ptr_array_sort(set, compare_texts);
    }
    own->runs++;
    return own;
}

static guint common_start(const struct outcome *a, const struct outcome *b)
{
    guint count = 0;
    while (count < MIN(a->observations->len, b->observations->len) &&
           compare_processes(outcome_at(a, count), outcome_at(b, count)) == 0 &&
           g_str_equal(outcome_at(a, count)->text, outcome_at(b, count)->text))
        count++;
    return count;
}

const struct observation *outcome_set_parting(const GPtrArray *set, const struct outcome *outcome)
{
    const struct outcome *nearest = set->pdata[0];
    for (guint i = 1; i < set->len; i++)
        if (common_start(set->pdata[i], outcome) > common_start(nearest, outcome))
            nearest = set->pdata[i];
    guint index = common_start(nearest, outcome);
    const struct outcome *teller = index < nearest->observations->len ? nearest : outcome;
    guint count = teller->observations->len;
    return count ? outcome_at(teller, MIN(index, count - 1)) : NULL;
}
