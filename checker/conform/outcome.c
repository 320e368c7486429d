#include "checker/conform/outcome.h"

enum { DECIMAL_BASE = 10 };

static void observation_clear(void *data)
{
    struct observation *observation = data;
    g_free(observation->process);
    g_free(observation->text);
}

const struct observation *outcome_at(const struct outcome *outcome, guint index)
{
    return &g_array_index(outcome->observations, struct observation, index);
}

static const char *after(const char *line, const char *lead)
{
    const char *found = strstr(line, lead);
    return found ? found + strlen(lead) : NULL;
}

static void read_line(struct outcome *outcome, const char *line)
{
    const char *need = after(line, "litmus needs: "), *seen = after(line, "litmus line ");
    outcome->is_ready |= after(line, "litmus ready") != NULL;
    if (need) {
        g_free(outcome->need);
        outcome->need = g_strdup(need);
    }
    g_auto(GStrv) parts = g_strsplit(seen ? seen : "", ": ", 3);
    if (g_strv_length(parts) == 3) {
        struct observation observation = {(int)strtol(parts[0], NULL, DECIMAL_BASE),
                                          g_strdup(parts[1]), g_strdup(parts[2])};
        g_array_append_val(outcome->observations, observation);
    }
}

static int compare_processes(const void *a, const void *b)
{
    const struct observation *first = a, *second = b;
    return strcmp(first->process, second->process);
}

static char *join(const struct outcome *outcome)
{
    GString *text = g_string_new(outcome->observations->len ? "" : "nothing");
    for (guint i = 0; i < outcome->observations->len; i++) {
        const struct observation *each = outcome_at(outcome, i);
        if (i > 0 && compare_processes(each - 1, each) == 0)
            g_string_append_printf(text, "; %s", each->text);
        else
            g_string_append_printf(text, "%s%s: %s", i ? " | " : "", each->process, each->text);
    }
    return g_string_free(text, false);
}

struct outcome *outcome_parse(const char *output)
{
    struct outcome *outcome = g_new0(struct outcome, 1);
    outcome->observations = g_array_new(false, false, sizeof(struct observation));
    g_array_set_clear_func(outcome->observations, observation_clear);
    g_autofree char *valid = g_utf8_make_valid(output, -1);
    g_auto(GStrv) lines = g_strsplit_set(valid, "\r\n", -1);
    for (char **line = lines; *line; line++)
        read_line(outcome, *line);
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

int outcome_set_parting_line(const GPtrArray *set, const struct outcome *outcome)
{
    const struct outcome *nearest = set->pdata[0];
    for (guint i = 1; i < set->len; i++)
        if (common_start(set->pdata[i], outcome) > common_start(nearest, outcome))
            nearest = set->pdata[i];
    guint index = common_start(nearest, outcome);
    const struct outcome *teller = index < nearest->observations->len ? nearest : outcome;
    guint count = teller->observations->len;
    return count ? MAX(outcome_at(teller, MIN(index, count - 1))->line, 1) : 1;
}
