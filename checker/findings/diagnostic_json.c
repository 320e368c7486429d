/* A diagnostic as a finding of the JSON report. docs/reference/reports.md describes the members. */
#include "checker/findings/diagnostic.h"

json_t *json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return json_string(valid);
}

json_t *json_texts(void *const *texts, guint count)
{
    json_t *array = json_array();
    for (guint i = 0; i < count; i++)
        json_array_append_new(array, json_text(texts[i]));
    return array;
}

void json_put_ranks(json_t *object, const GArray *ranks)
{
    json_t *numbers = json_array(), *jobs = json_array();
    for (guint i = 0; i < ranks->len; i++) {
        json_array_append_new(numbers, json_integer(ranks_at(ranks, i).rank));
        json_array_append_new(jobs, json_integer(ranks_at(ranks, i).job));
    }
    json_object_set_new(object, "ranks", numbers);
    if (ranks->len && ranks_at(ranks, ranks->len - 1).job != 0)
        json_object_set(object, "jobs", jobs);
    json_decref(jobs);
}

json_t *json_frame(const struct frame *frame)
{
    bool has_offset = frame->module && !frame->line;
    return json_pack("{s:o*, s:o*, s:o*, s:o*, s:i, s:o*, s:o*, s:b, s:b}", "function",
                     json_text(frame->function), "mention", json_text(frame->mention), "file",
                     json_text(frame->file), "path", json_text(frame->path), "line", frame->line,
                     "module", json_text(frame->module), "offset",
                     has_offset ? json_integer((json_int_t)frame->offset) : NULL, "third_party",
                     frame->third_party, "shown", frame->is_shown);
}

static json_t *location_to_json(const struct span *span, const struct frame *frame,
                                const char *role)
{
    struct rank_id first = span->ranks->len ? ranks_at(span->ranks, 0) : (struct rank_id){0};
    return json_pack("{s:i, s:i, s:o, s:o, s:i, s:o*, s:s}", "rank", first.rank, "job", first.job,
                     "call", json_text(span->call), "file",
                     json_text(frame->file ? frame->file : ""), "line", frame->line, "function",
                     json_text(frame->function), "role", role);
}

static void append_span(json_t *locations, const struct span *span, const char *role)
{
    json_t *location = location_to_json(span, span_frame(span), role), *frames = json_array();
    json_object_set_new(location, "label", json_text(span->label));
    json_object_set_new(location, "library", json_text(backtrace_library(span->backtrace)));
    if (span->is_parting)
        json_object_set_new(location, "parting", json_true());
    json_put_ranks(location, span->ranks);
    for (int i = 0; i < span->backtrace->count; i++)
        json_array_append_new(frames, json_frame(&span->backtrace->frames[i]));
    json_object_set_new(location, "backtrace", frames);
    json_object_set_new(location, "frame", json_integer(span->backtrace->nearest));
    json_array_append_new(locations, location);

    if (span_caller(span))
        json_array_append_new(locations, location_to_json(span, span_caller(span), "caller"));
}

json_t *diagnostic_to_json(const struct diagnostic *diagnostic)
{
    json_t *locations = json_array();
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        const struct span *span = diagnostic->spans->pdata[i];
        append_span(locations, span, span->primary ? "primary" : "related");
    }
    for (guint i = 0; i < diagnostic->steps->len; i++)
        append_span(locations, diagnostic->steps->pdata[i], "step");
    json_t *notes = json_texts(diagnostic->notes->pdata, diagnostic->notes->len);

    const struct rule *rule = &rules[diagnostic->rule];
    json_t *json =
        json_pack("{s:s, s:s, s:s, s:o}", "rule", rule->name, "class", rule->class, "severity",
                  severity_name(rule->severity), "message", json_text(diagnostic->message));
    json_put_ranks(json, diagnostic->ranks);
    json_object_update_new(
        json, json_pack("{s:I, s:o*, s:o, s:o, s:o*, s:s*, s:o}", "count",
                        (json_int_t)diagnostic->count, "schedule", json_text(diagnostic->schedule),
                        "locations", locations, "notes", notes, "help", json_text(diagnostic->help),
                        "standard", rule->standard, "identity", json_text(diagnostic->identity)));
    return json;
}

static const char *text_member(json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static void get_ranks(json_t *object, GArray *ranks)
{
    json_t *jobs = json_object_get(object, "jobs"), *rank;
    size_t i;
    json_array_foreach (json_object_get(object, "ranks"), i, rank)
        ranks_add(ranks, (struct rank_id){(int)json_integer_value(json_array_get(jobs, i)),
                                          (int)json_integer_value(rank)});
}

static struct frame frame_from_json(json_t *json)
{
    struct frame frame = {.function = g_intern_string(text_member(json, "function")),
                          .mention = g_intern_string(text_member(json, "mention")),
                          .file = g_intern_string(text_member(json, "file")),
                          .path = g_intern_string(text_member(json, "path")),
                          .module = g_intern_string(text_member(json, "module")),
                          .third_party = json_is_true(json_object_get(json, "third_party")),
                          .offset = json_integer_value(json_object_get(json, "offset")),
                          .is_shown = json_is_true(json_object_get(json, "shown"))};
    if (frame.file && frame.path)
        frame.line = (int)CLAMP(json_integer_value(json_object_get(json, "line")), 0, INT_MAX);
    return frame;
}

static bool add_location(struct diagnostic *diagnostic, json_t *location)
{
    const char *role = text_member(location, "role"), *call;
    if (g_strcmp0(role, "caller") == 0)
        return true;

    json_t *frames;
    int nearest;
    if (!role || json_unpack(location, "{s:s, s:o, s:i}", "call", &call, "backtrace", &frames,
                             "frame", &nearest) != 0)
        return false;
    g_autofree struct backtrace *backtrace = backtrace_new((int)json_array_size(frames));
    if (nearest < 0 || nearest >= MAX(backtrace->count, 1))
        return false;
    backtrace->nearest = nearest;
    for (int i = 0; i < backtrace->count; i++)
        backtrace->frames[i] = frame_from_json(json_array_get(frames, i));

    struct span *span = span_new(call, backtrace, text_member(location, "label"));
    span->primary = g_str_equal(role, "primary");
    span->is_parting = json_is_true(json_object_get(location, "parting"));
    get_ranks(location, span->ranks);
    g_ptr_array_add(g_str_equal(role, "step") ? diagnostic->steps : diagnostic->spans, span);
    return true;
}

struct diagnostic *diagnostic_from_json(json_t *json)
{
    const char *name, *message, *identity;
    json_int_t count;
    if (json_unpack(json, "{s:s, s:s, s:s, s:I}", "rule", &name, "message", &message, "identity",
                    &identity, "count", &count) != 0 ||
        rule_named(name) == RULE_COUNT)
        return NULL;

    struct diagnostic *diagnostic = diagnostic_new(rule_named(name));
    diagnostic->identity = g_strdup(identity);
    diagnostic->message = g_strdup(message);
    diagnostic->count = count;
    diagnostic->help = g_strdup(text_member(json, "help"));
    diagnostic->schedule = g_strdup(text_member(json, "schedule"));
    get_ranks(json, diagnostic->ranks);

    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(json, "notes"), i, item)
        if (json_is_string(item))
            g_ptr_array_add(diagnostic->notes, g_strdup(json_string_value(item)));
    json_array_foreach (json_object_get(json, "locations"), i, item) {
        if (!add_location(diagnostic, item)) {
            diagnostic_free(diagnostic);
            return NULL;
        }
    }
    return diagnostic;
}
