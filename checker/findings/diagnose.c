/* From tallies, which are told apart by address, to diagnostics, which are by source lines. */
#include "checker/findings/callers.h"
#include "checker/findings/consequences.h"
#include "checker/findings/help.h"
#include "checker/findings/lines.h"
#include "checker/findings/returned.h"
#include "checker/findings/subject_notes.h"
#include "checker/findings/tally.h"
#include "checker/findings/wording.h"
#include "core/wire/unset.h"

/* The tallies that share a cause. */
struct cause {
    char *identity;
    const char *library; /* if these are the leaks of a third-party library */
    GPtrArray *tallies;
    bool is_merged; /* into another */
};

static void cause_free(void *data)
{
    struct cause *cause = data;
    g_free(cause->identity);
    g_ptr_array_unref(cause->tallies);
    g_free(cause);
}

/* One line of the user's can reach several calls of a library, each with a fault of its own. */
static const char *site_name(const struct site *site)
{
    const struct backtrace *backtrace = symbols_backtrace(site);
    if (backtrace->nearest == 0 || !*site->call)
        return stack_name(backtrace);
    g_autofree char *name =
        g_strjoin("<", line_name(backtrace->frames), stack_name(backtrace), NULL);
    return g_intern_string(name);
}

static const char *stack_of(const struct tally *tally, guint index)
{
    const struct tallied_site *tallied_site = tally->tallied_sites->pdata[index];
    return site_name(tallied_site->site);
}

static const char *leaking_library(const struct tally *tally)
{
    const struct tallied_site *first =
        tally->tallied_sites->len ? tally->tallied_sites->pdata[0] : NULL;
    return first ? backtrace_leaking_library(symbols_backtrace(first->site), tally->rule) : NULL;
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
    for (guint i = 0; i < tally->tallied_sites->len; i++)
        g_ptr_array_add(lines, (void *)stack_of(tally, i));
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

static bool names_all_lines(const struct tally *wide, const struct tally *narrow)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < wide->tallied_sites->len; i++)
        g_hash_table_add(named, (void *)stack_of(wide, i));
    for (guint i = 0; i < narrow->tallied_sites->len; i++)
        if (!g_hash_table_contains(named, stack_of(narrow, i)))
            return false;
    return true;
}

/* The first other cause of that rule that names all its lines, or NULL. */
static struct cause *find_cover(const struct lines *lines, const struct cause *part)
{
    const struct tally *narrow = part->tallies->pdata[0];
    const GPtrArray *fewest = lines_find(lines, narrow->rule, NULL);
    for (guint i = 0; i < narrow->tallied_sites->len; i++) {
        const GPtrArray *there = lines_find(lines, narrow->rule, stack_of(narrow, i));
        fewest = there->len < fewest->len ? there : fewest;
    }
    for (guint i = 0; i < fewest->len; i++) {
        struct cause *whole = fewest->pdata[i];
        if (whole != part && !whole->is_merged && names_all_lines(whole->tallies->pdata[0], narrow))
            return whole;
    }
    return NULL;
}

/* One fault may show with more lines on one occasion than on another. */
static void merge_covered(const GPtrArray *causes)
{
    struct lines lines = {0};
    for (guint i = 0; i < causes->len; i++) {
        struct cause *cause = causes->pdata[i];
        const struct tally *first = cause->tallies->pdata[0];
        if (cause->library)
            continue;
        lines_add(&lines, first->rule, NULL, cause);
        for (guint k = 0; k < first->tallied_sites->len; k++)
            lines_add(&lines, first->rule, stack_of(first, k), cause);
    }
    for (guint i = causes->len; i-- > 0;) {
        struct cause *part = causes->pdata[i];
        struct cause *whole = part->library ? NULL : find_cover(&lines, part);
        part->is_merged = whole != NULL;
        if (whole)
            g_ptr_array_extend(whole->tallies, part->tallies, NULL, NULL);
    }
    lines_clear(&lines);
}

static bool is_parting(const struct tallied_site *tallied_site)
{
    return tallied_site->label >= LABEL_OUT_OF_STEP;
}

/* A compiler may copy a call, so that one path has two sites. */
static bool is_false_parting(const struct tally *tally, guint index)
{
    for (guint i = 0; i < tally->tallied_sites->len; i++)
        if (is_parting(tally->tallied_sites->pdata[i]) &&
            stack_of(tally, i) != stack_of(tally, index))
            return false;
    return true;
}

/* Gives the diagnostic a span for each label, stack and call. Returns the first tallied site of
 * each.
 */
static GPtrArray *gather_spans(struct diagnostic *diagnostic, const struct cause *cause)
{
    GPtrArray *firsts = g_ptr_array_new();
    g_autoptr(GHashTable) spans = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < cause->tallies->len; i++) {
        const struct tally *tally = cause->tallies->pdata[i];
        diagnostic->count += tally->count;
        for (guint j = 0; j < tally->tallied_sites->len; j++) {
            struct tallied_site *tallied_site = tally->tallied_sites->pdata[j];
            if (is_parting(tallied_site) && is_false_parting(tally, j))
                continue;
            const char *call = tallied_site->site ? tallied_site->site->call : "";
            g_autofree char *key = g_strjoin(" ", DECIMAL(tallied_site->label), call,
                                             site_name(tallied_site->site), NULL);
            struct span *span = g_hash_table_lookup(spans, key);
            if (!span) {
                span = span_new(call, symbols_backtrace(tallied_site->site), NULL);
                span->is_parting = is_parting(tallied_site);
                g_hash_table_insert(spans, g_steal_pointer(&key), span);
                g_ptr_array_add(diagnostic->spans, span);
                g_ptr_array_add(firsts, tallied_site);
            }
            ranks_add_all(span->ranks, tallied_site->ranks);
            if (tallied_site->calls)
                g_array_append_vals(span->calls, tallied_site->calls->data,
                                    tallied_site->calls->len);
            if (!span->is_parting)
                ranks_add_all(diagnostic->ranks, tallied_site->ranks);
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

static const char *label_pattern(enum rule_id rule, int label)
{
    if (label == LABEL_OUT_OF_STEP)
        return "{ranks}: the collectives went out of step here, reached by different paths";
    if (label == LABEL_OTHER_PATH)
        return "{ranks}: the paths to the collectives have differed from here on";
    const char *const *labels = rules[rule].labels;
    return (guint)label < g_strv_length((char **)labels) ? labels[label] : NULL;
}

static void label_spans(struct diagnostic *diagnostic, const GPtrArray *tallied_sites,
                        struct wording wording)
{
    for (guint i = 0; i < tallied_sites->len; i++) {
        const struct tallied_site *first = tallied_sites->pdata[0],
                                  *tallied_site = tallied_sites->pdata[i];
        struct span *span = diagnostic->spans->pdata[i];
        span->primary = tallied_site->label == first->label;
        wording.arguments = tallied_site->arguments;
        wording.own_call = span->call;
        wording.ranks = span->ranks;
        const char *pattern = label_pattern(diagnostic->rule, tallied_site->label);
        if (!pattern)
            continue;
        span->label = tallied_site->varies && span->ranks->len > 1 && strstr(pattern, "{ranks}")
                          ? label_by_example(pattern, tallied_site->first, wording)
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

static void note_unset_value(struct diagnostic *diagnostic, char *const *arguments)
{
    for (gint64 value; *arguments; arguments++) {
        if (g_ascii_string_to_signed(*arguments, 10, INT32_MIN, 0, &value, NULL) &&
            unset_is_near(value)) {
            g_ptr_array_add(diagnostic->notes,
                            g_strdup_printf("this value was never set: %s comes from the pattern "
                                            "that mpisim puts into uninitialised memory",
                                            *arguments));
            return;
        }
    }
}

static struct diagnostic *diagnose(const struct cause *cause)
{
    const struct tally *first = cause->tallies->pdata[0];
    const struct rule *rule = &rules[first->rule];
    struct diagnostic *diagnostic = diagnostic_new(first->rule);
    diagnostic->identity = g_strdup(cause->identity);
    g_autoptr(GPtrArray) tallied_sites = gather_spans(diagnostic, cause);

    const struct span *main_span = tallied_sites->len ? diagnostic->spans->pdata[0] : NULL;
    const char *call = main_span ? main_span->call : "";
    struct wording wording = {first->arguments, call, call, diagnostic->ranks, diagnostic->count};
    const struct subject *subject = main_span
                                        ? &((struct tallied_site *)tallied_sites->pdata[0])->subject
                                        : &(struct subject){0};
    wording.object = subject_noun(subject);
    label_spans(diagnostic, tallied_sites, wording);
    g_autofree char *functions = related_functions(diagnostic);
    wording.functions = functions;
    diagnostic->message = wording_fill(rule->message, &wording);
    diagnostic->help = wording_fill_optional(help_choose(diagnostic, subject), &wording);
    subject_notes_add(diagnostic, tallied_sites);
    for (const char *const *each = rule->notes; *each; each++) {
        char *note = wording_fill_optional(*each, &wording);
        if (note)
            g_ptr_array_add(diagnostic->notes, note);
    }
    note_unset_value(diagnostic, wording.arguments);
    if (cause->library)
        g_ptr_array_add(diagnostic->notes,
                        g_strdup_printf("this stands for all such leaks inside %s; "
                                        "--suppress 'class=leak library=%s' hides them",
                                        cause->library, cause->library));
    return diagnostic;
}

GPtrArray *tallies_diagnose(const GPtrArray *tallies, GHashTable *sites,
                            const struct returned_errors *returned)
{
    g_autoptr(GPtrArray) causes = group_by_cause(tallies);
    merge_covered(causes);
    GPtrArray *diagnostics = diagnostics_new();
    for (guint i = 0; i < causes->len; i++)
        if (!((const struct cause *)causes->pdata[i])->is_merged)
            g_ptr_array_add(diagnostics, diagnose(causes->pdata[i]));
    returned_errors_resolve(returned, diagnostics);
    consequences_drop(diagnostics);
    callers_choose(diagnostics, sites);
    return diagnostics;
}
