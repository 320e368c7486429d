/* The Trace Event format, which Perfetto opens: a process for each job, a thread for each lane. */
#include "checker/report/formats.h"
#include "checker/timeline/timeline.h"

static int append_bytes(const char *bytes, size_t count, void *text)
{
    g_string_append_len(text, bytes, (gssize)count);
    return 0;
}

/* One at a time, since a tree of a million events would take gigabytes. Takes the reference. */
static void append_event(GString *text, const struct track *lane, json_t *event)
{
    json_object_set_new(event, "pid", json_integer(lane->id.job + 1));
    json_object_set_new(event, "tid", json_integer(lane->position + 1));
    g_string_append(text, text->str[text->len - 1] == '[' ? "\n" : ",\n");
    json_dump_callback(event, append_bytes, text, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
}

static void append_names(GString *text, const struct track *lane)
{
    g_autofree char *job = g_strdup_printf("job %d", lane->id.job);
    const char *format = "{s:s, s:s, s:{s:s}}";
    if (lane->id.rank == 0 && lane->thread == 0)
        append_event(text, lane,
                     json_pack(format, "ph", "M", "name", "process_name", "args", "name", job));
    append_event(text, lane,
                 json_pack(format, "ph", "M", "name", "thread_name", "args", "name", lane->name));
}

static json_t *slice(const char *name, vtime from, vtime to)
{
    return json_pack("{s:s, s:s, s:o, s:f, s:f}", "ph", "X", "cat", "mpi", "name", json_text(name),
                     "ts", (double)from / 1000, "dur", (double)(to - from) / 1000);
}

static json_t *with_flow(json_t *event, const char *direction, int64_t send)
{
    g_autofree char *id = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", send + 1);
    json_object_update_new(event, json_pack("{s:s, s:b}", "bind_id", id, direction, true));
    return event;
}

static json_t *moment_to_event(const struct timeline *timeline, int64_t index, vtime end_of_run)
{
    const struct moment *moment = timeline_moment(timeline, index);
    g_autoptr(GString) words = g_string_new(NULL);
    timeline_describe(timeline, moment, words);
    bool named = moment->kind <= MOMENT_WAIT && moment->site;
    json_t *event = slice(named ? moment->site->call : words->str, moment->time,
                          moment->flags & MOMENT_UNRETURNED ? end_of_run : moment->end_time);
    g_autofree char *place = moment->site ? frame_describe(symbols_frame(moment->site)) : NULL;
    json_object_set_new(
        event, "args",
        json_pack("{s:o, s:o*}", "what", json_text(words->str), "source", json_text(place)));

    if (moment->kind == MOMENT_SEND && moment->partner != MOMENT_NONE)
        return with_flow(event, "flow_out", index);
    if (moment->kind == MOMENT_MATCH && moment->partner != MOMENT_NONE)
        return with_flow(event, "flow_in", moment->partner);
    return event;
}

static void append_timeline(GString *text, const struct timeline *timeline)
{
    for (guint i = 0; i < timeline->lanes->len; i++)
        append_names(text, timeline_lane(timeline, (int)i));
    vtime end_of_run = 0;
    for (guint i = 0; i < timeline->moments->len; i++)
        end_of_run = larger(end_of_run, timeline_moment(timeline, i)->end_time);
    for (guint i = 0; i < timeline->moments->len; i++) {
        const struct moment *moment = timeline_moment(timeline, i);
        if (moment->kind != MOMENT_RETURN)
            append_event(text, timeline_lane(timeline, moment->lane),
                         moment_to_event(timeline, i, end_of_run));
    }
}

GString *format_perfetto(const struct report *report)
{
    GString *text = g_string_new("{\"displayTimeUnit\": \"ns\", \"traceEvents\": [");
    if (report->shown)
        append_timeline(text, report->shown);
    return g_string_append(text, "\n]}\n");
}
