#include "checker/findings/diagnostic.h"

#include "checker/findings/lines.h"

struct span *span_new(const char *call, const struct backtrace *backtrace, const char *label)
{
    struct span *span = g_new0(struct span, 1);
    span->call = g_intern_string(call);
    span->label = g_strdup(label);
    span->ranks = ranks_new();
    span->calls = g_array_new(false, false, sizeof(struct rank_call));
    span->backtrace =
        g_memdup2(backtrace, sizeof *backtrace + backtrace->count * sizeof(struct frame));
    return span;
}

static void span_free(void *data)
{
    struct span *span = data;
    g_free(span->label);
    g_array_unref(span->ranks);
    g_array_unref(span->calls);
    g_free(span->backtrace);
    g_free(span);
}

const char *span_key(const char *call, const struct backtrace *backtrace)
{
    g_autofree char *key = g_strjoin(" ", call, stack_name(backtrace), NULL);
    return g_intern_string(key);
}

const struct frame *span_frame(const struct span *span)
{
    return backtrace_frame(span->backtrace);
}

const struct frame *span_caller(const struct span *span)
{
    if (!frame_is_in_library(span_frame(span)))
        return NULL;
    for (int i = span->backtrace->nearest + 1; i < span->backtrace->count; i++) {
        const struct frame *frame = &span->backtrace->frames[i];
        if (frame->line && !frame->third_party && !frame_is_in_library(frame))
            return frame;
    }
    return NULL;
}

const char *backtrace_library(const struct backtrace *backtrace)
{
    const struct frame *innermost = backtrace->frames;
    bool inside = backtrace->count && innermost->third_party && frame_is_in_library(innermost);
    return inside ? innermost->module : NULL;
}

const char *backtrace_leaking_library(const struct backtrace *backtrace, enum rule_id rule)
{
    return g_str_equal(rules[rule].class, "leak") ? backtrace_library(backtrace) : NULL;
}

struct diagnostic *diagnostic_new(enum rule_id rule)
{
    struct diagnostic *diagnostic = g_new0(struct diagnostic, 1);
    diagnostic->rule = rule;
    diagnostic->ranks = ranks_new();
    diagnostic->spans = g_ptr_array_new_with_free_func(span_free);
    diagnostic->steps = g_ptr_array_new_with_free_func(span_free);
    diagnostic->notes = g_ptr_array_new_with_free_func(g_free);
    diagnostic->symptoms = diagnostics_new();
    return diagnostic;
}

void diagnostic_free(struct diagnostic *diagnostic)
{
    if (!diagnostic)
        return;
    g_free(diagnostic->identity);
    g_free(diagnostic->message);
    g_array_unref(diagnostic->ranks);
    g_ptr_array_unref(diagnostic->spans);
    g_ptr_array_unref(diagnostic->steps);
    g_ptr_array_unref(diagnostic->notes);
    g_ptr_array_unref(diagnostic->symptoms);
    g_free(diagnostic->help);
    g_free(diagnostic->schedule);
    g_free(diagnostic);
}

GPtrArray *diagnostics_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)diagnostic_free);
}

static int compare_severities(const void *a, const void *b)
{
    const struct diagnostic *const *first = a, *const *second = b;
    return (int)rules[(*first)->rule].severity - (int)rules[(*second)->rule].severity;
}

void diagnostics_sort(GPtrArray *diagnostics)
{
    g_ptr_array_sort(diagnostics, compare_severities);
}

void diagnostic_adopt_events(struct diagnostic *diagnostic, const struct diagnostic *twin)
{
    if (diagnostic->spans->len != twin->spans->len)
        return;
    diagnostic->timeline = twin->timeline;
    for (guint i = 0; i < twin->spans->len; i++) {
        const GArray *calls = ((const struct span *)twin->spans->pdata[i])->calls;
        g_array_append_vals(((struct span *)diagnostic->spans->pdata[i])->calls, calls->data,
                            calls->len);
    }
}

void diagnostic_add_step(struct diagnostic *diagnostic, struct rank_id rank,
                         const struct site *site, const char *text)
{
    struct span *step = span_new(site ? site->call : "", symbols_backtrace(site), text);
    ranks_add(step->ranks, rank);
    g_ptr_array_add(diagnostic->steps, step);
}
