/* From tallies, which are told apart by address, to diagnostics, which are by source line. */
#include "checker/findings/tally.h"
#include "checker/findings/wording.h"

/* The tallies that share a cause. */
struct cause {
    char *identity;
    const char *library; /* if these are the leaks of a third-party library */
    GPtrArray *tallies;
};

static void cause_free(void *data)
{
    struct cause *cause = data;
    g_free(cause->identity);
    g_ptr_array_unref(cause->tallies);
    g_free(cause);
}

/* Interned, and equal for the same source line. */
static const char *line_name(const struct frame *frame)
{
    g_autofree char *name =
        frame->line || !frame->module
            ? frame_describe(frame)
            : g_strdup_printf("%s+%" G_GINT64_MODIFIER "x", frame->module, frame->offset);
    return g_intern_string(name);
}

static const char *leaking_library(const struct tally *tally)
{
    if (!g_str_equal(rules[tally->rule].class, "leak") || tally->sightings->len == 0)
        return NULL;
    const struct sighting *first = tally->sightings->pdata[0];
    return backtrace_library(symbols_backtrace(first->site));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *identity_of(const struct tally *tally)
{
    if (leaking_library(tally))
        return g_strjoin(" ", rules[tally->rule].name, leaking_library(tally), NULL);

    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (guint i = 0; i < tally->sightings->len; i++) {
        const struct sighting *sighting = tally->sightings->pdata[i];
        g_ptr_array_add(lines, (void *)line_name(symbols_frame(sighting->site)));
    }
    g_ptr_array_sort(lines, compare_names);

    GString *identity = g_string_new(rules[tally->rule].name);
    for (guint i = 0; i < lines->len; i++)
        if (i == 0 || lines->pdata[i] != lines->pdata[i - 1])
            g_string_append_printf(identity, " %s", (const char *)lines->pdata[i]);
    return g_string_free(identity, false);
}

static GPtrArray *group_by_cause(const GPtrArray *tallies)
{
    GPtrArray *causes = g_ptr_array_new_with_free_func(cause_free);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tallies->len; i++) {
        struct tally *tally = tallies->pdata[i];
        g_autofree char *identity = identity_of(tally);
        struct cause *cause = g_hash_table_lookup(known, identity);
        if (!cause) {
            cause = g_new(struct cause, 1);
            *cause = (struct cause){g_steal_pointer(&identity), leaking_library(tally),
                                    g_ptr_array_new()};
            g_ptr_array_add(causes, cause);
            g_hash_table_insert(known, cause->identity, cause);
        }
        g_ptr_array_add(cause->tallies, tally);
    }
    return causes;
}

static bool names_line(const struct tally *tally, const struct site *site)
{
    for (guint i = 0; i < tally->sightings->len; i++) {
        const struct sighting *sighting = tally->sightings->pdata[i];
        if (line_name(symbols_frame(sighting->site)) == line_name(symbols_frame(site)))
            return true;
    }
    return false;
}

static bool covers(const struct cause *whole, const struct cause *part)
{
    const struct tally *wide = whole->tallies->pdata[0], *narrow = part->tallies->pdata[0];
    if (whole == part || wide->rule != narrow->rule || whole->library || part->library)
        return false;
    for (guint i = 0; i < narrow->sightings->len; i++)
        if (!names_line(wide, ((struct sighting *)narrow->sightings->pdata[i])->site))
            return false;
    return true;
}

/* One fault may show with more lines on one occasion than on another. */
static void merge_covered(GPtrArray *causes)
{
    for (guint i = causes->len; i-- > 0;) {
        const struct cause *part = causes->pdata[i];
        for (guint j = 0; j < causes->len; j++) {
            const struct cause *whole = causes->pdata[j];
            if (covers(whole, part)) {
                g_ptr_array_extend(whole->tallies, part->tallies, NULL, NULL);
                g_ptr_array_remove_index(causes, i);
                break;
            }
        }
    }
}

/* Gives the diagnostic a span for each label, line and call. Returns the first sighting of each. */
static GPtrArray *gather_spans(struct diagnostic *diagnostic, const struct cause *cause)
{
    GPtrArray *firsts = g_ptr_array_new();
    g_autoptr(GHashTable) spans = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < cause->tallies->len; i++) {
        const struct tally *tally = cause->tallies->pdata[i];
        diagnostic->count += tally->count;
        for (guint j = 0; j < tally->sightings->len; j++) {
            struct sighting *sighting = tally->sightings->pdata[j];
            const char *call = sighting->site ? sighting->site->call : "";
            g_autofree char *key = g_strjoin(" ", DECIMAL(sighting->label), call,
                                             line_name(symbols_frame(sighting->site)), NULL);
            struct span *span = g_hash_table_lookup(spans, key);
            if (!span) {
                span = span_new(call, symbols_backtrace(sighting->site), NULL);
                g_hash_table_insert(spans, g_steal_pointer(&key), span);
                g_ptr_array_add(diagnostic->spans, span);
                g_ptr_array_add(firsts, sighting);
            }
            ranks_add_all(span->ranks, sighting->ranks);
            ranks_add_all(diagnostic->ranks, sighting->ranks);
        }
    }
    return firsts;
}

/* The arguments hold for one rank, so the label tells of that one and then names the others. */
static char *label_by_example(const char *pattern, struct rank_id example, struct wording wording)
{
    g_autoptr(GArray) one = ranks_new();
    g_autoptr(GArray) others = ranks_new();
    for (guint i = 0; i < wording.ranks->len; i++) {
        struct rank_id id = ranks_at(wording.ranks, i);
        ranks_add(id.job == example.job && id.rank == example.rank ? one : others, id);
    }
    wording.ranks = one;
    g_autofree char *filled = wording_fill(pattern, &wording);
    GString *label = g_string_append(g_string_new(filled), LABEL_LIKEWISE);
    ranks_describe(others, label);
    return g_string_free(label, false);
}

static void label_spans(struct diagnostic *diagnostic, const GPtrArray *sightings,
                        struct wording wording)
{
    const char *const *labels = rules[diagnostic->rule].labels;
    for (guint i = 0; i < sightings->len; i++) {
        const struct sighting *first = sightings->pdata[0], *sighting = sightings->pdata[i];
        struct span *span = diagnostic->spans->pdata[i];
        span->primary = sighting->label == first->label;
        wording.arguments = sighting->arguments;
        wording.own_call = span->call;
        wording.ranks = span->ranks;
        if ((guint)sighting->label >= g_strv_length((char **)labels))
            continue;
        const char *pattern = labels[sighting->label];
        span->label = sighting->varies && span->ranks->len > 1 && strstr(pattern, "{ranks}")
                          ? label_by_example(pattern, sighting->first, wording)
                          : wording_fill_optional(pattern, &wording);
    }
}

static char *related_functions(const struct diagnostic *diagnostic)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        const struct span *span = diagnostic->spans->pdata[i];
        if (!span->primary && !*span->call && span_frame(span)->function)
            g_string_append_printf(names, "%s%s()", names->len ? ", " : "",
                                   span_frame(span)->function);
    }
    return g_string_free(names, false);
}

static struct diagnostic *diagnose(const struct cause *cause)
{
    const struct tally *first = cause->tallies->pdata[0];
    const struct rule *rule = &rules[first->rule];
    struct diagnostic *diagnostic = diagnostic_new(first->rule);
    diagnostic->identity = g_strdup(cause->identity);
    g_autoptr(GPtrArray) sightings = gather_spans(diagnostic, cause);

    const struct span *main_span = sightings->len ? diagnostic->spans->pdata[0] : NULL;
    const char *call = main_span ? main_span->call : "";
    struct wording wording = {first->arguments, call, call, diagnostic->ranks, diagnostic->count};
    label_spans(diagnostic, sightings, wording);
    g_autofree char *functions = related_functions(diagnostic);
    wording.functions = functions;
    diagnostic->message = wording_fill(rule->message, &wording);
    diagnostic->help = wording_fill_optional(rule->help, &wording);
    for (const char *const *each = rule->notes; *each; each++) {
        char *note = wording_fill_optional(*each, &wording);
        if (note)
            g_ptr_array_add(diagnostic->notes, note);
    }
    if (cause->library)
        g_ptr_array_add(diagnostic->notes,
                        g_strdup_printf("this stands for all such leaks inside %s; "
                                        "--suppress 'class=leak library=%s' hides them",
                                        cause->library, cause->library));
    return diagnostic;
}

static bool lists(const enum rule_id *list, enum rule_id rule)
{
    while (*list != RULE_COUNT && *list != rule)
        list++;
    return *list == rule;
}

static bool share_a_line(const struct diagnostic *a, const struct diagnostic *b)
{
    for (guint i = 0; i < a->spans->len; i++) {
        for (guint j = 0; j < b->spans->len; j++) {
            const struct span *one = a->spans->pdata[i], *other = b->spans->pdata[j];
            if ((one->primary || other->primary) &&
                line_name(span_frame(one)) == line_name(span_frame(other)))
                return true;
        }
    }
    return false;
}

/* Interpreters turn the error that a call returns into an exception. */
static bool raises(const struct diagnostic *cause, const struct diagnostic *consequence)
{
    return consequence->rule == RULE_SCRIPT_FAILED && rule_error_class(cause->rule) != 0;
}

/* Nothing hides what is graver than itself. */
static bool supersedes(const struct diagnostic *cause, const struct diagnostic *consequence)
{
    const struct rule *rule = &rules[cause->rule];
    return rule->severity <= rules[consequence->rule].severity &&
           (lists(rule->supersedes, consequence->rule) ||
            ((lists(rule->supersedes_here, consequence->rule) || raises(cause, consequence)) &&
             share_a_line(cause, consequence)));
}

/* From the last to the first, so that of two that supersede each other the earlier one stays. */
static void drop_consequences(GPtrArray *diagnostics)
{
    for (guint i = diagnostics->len; i-- > 0;) {
        for (guint j = 0; j < diagnostics->len; j++) {
            if (supersedes(diagnostics->pdata[j], diagnostics->pdata[i])) {
                g_ptr_array_remove_index(diagnostics, i);
                break;
            }
        }
    }
}

GPtrArray *tallies_diagnose(const GPtrArray *tallies)
{
    g_autoptr(GPtrArray) causes = group_by_cause(tallies);
    merge_covered(causes);
    GPtrArray *diagnostics = diagnostics_new();
    for (guint i = 0; i < causes->len; i++)
        g_ptr_array_add(diagnostics, diagnose(causes->pdata[i]));
    drop_consequences(diagnostics);
    return diagnostics;
}
