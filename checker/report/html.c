/* The page of checker/report/page, with a report's data in it. checker/report/page/run.js reads
 * that data. */
#include "checker/alternatives/senders.h"
#include "checker/report/formats.h"
#include "checker/report/text.h"
#include "checker/symbols/source.h"
#include "checker/timeline/account.h"
#include "checker/timeline/marks.h"

#include <zlib.h>

/* Made by checker/report/page/bundle.lua: the page before and after its data. */
extern const char html_before_data[], html_after_data[];

enum event_column {
    COLUMN_KIND,
    COLUMN_FLAGS,
    COLUMN_LANE,
    COLUMN_PEER,
    COLUMN_SITE,
    COLUMN_TEXT,
    COLUMN_TIME,
    COLUMN_END_TIME,
    COLUMN_COLUMN,
    COLUMN_END_COLUMN,
    COLUMN_CALL,
    COLUMN_PARTNER,
    COLUMN_ENDED,
    COLUMN_DEPTH,
    COLUMNS,
};

static const char *const column_names[COLUMNS] = {
    "kind",    "flags",  "lane",      "peer", "site",    "text",  "time",
    "endTime", "column", "endColumn", "call", "partner", "ended", "depth",
};

/* What the moments of all runs refer to by index. */
struct tables {
    json_t *texts, *sites, *sources;
    GHashTable *index_of_text, *index_of_site;
};

static void add_source(struct tables *tables, const struct frame *frame)
{
    g_autofree char *name = frame->line ? g_utf8_make_valid(frame->file, -1) : NULL;
    if (!name || frame->third_party || json_object_get(tables->sources, name))
        return;
    const GPtrArray *lines = source_lines(frame->path);
    json_object_set_new(tables->sources, name, json_texts(lines->pdata, lines->len));
}

/* The frames that lead to the one that is shown, innermost first. */
static json_t *callers_to_json(struct tables *tables, const struct backtrace *backtrace)
{
    json_t *callers = json_array();
    for (int i = backtrace->nearest + 1; i < backtrace->count; i++) {
        json_array_append_new(callers, json_frame(&backtrace->frames[i]));
        add_source(tables, &backtrace->frames[i]);
    }
    return callers;
}

static int site_index(struct tables *tables, const struct site *site)
{
    void *known;
    if (g_hash_table_lookup_extended(tables->index_of_site, site, NULL, &known))
        return GPOINTER_TO_INT(known);
    const struct frame *frame = symbols_frame(site);
    int index = (int)json_array_size(tables->sites);
    json_array_append_new(tables->sites,
                          json_pack("{s:o, s:o, s:i, s:o}", "call",
                                    json_text(site ? site->call : ""), "file",
                                    json_text(frame->file ? frame->file : ""), "line", frame->line,
                                    "callers", callers_to_json(tables, symbols_backtrace(site))));
    add_source(tables, frame);
    g_hash_table_insert(tables->index_of_site, (void *)site, GINT_TO_POINTER(index));
    return index;
}

static int text_index(struct tables *tables, const char *text)
{
    void *known;
    if (g_hash_table_lookup_extended(tables->index_of_text, text, NULL, &known))
        return GPOINTER_TO_INT(known);
    int index = (int)json_array_size(tables->texts);
    json_array_append_new(tables->texts, json_text(text));
    g_hash_table_insert(tables->index_of_text, g_strdup(text), GINT_TO_POINTER(index));
    return index;
}

static int position_of(const struct timeline *timeline, int lane)
{
    return lane == MOMENT_NONE ? MOMENT_NONE : timeline_lane(timeline, lane)->position;
}

/* One column after another, each number as its difference from the one before, which compresses
 * far better. */
static double *tabulate(struct tables *tables, const struct timeline *timeline)
{
    size_t count = timeline->moments->len;
    double *table = g_new(double, count *COLUMNS);
    int64_t previous[COLUMNS] = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        const struct moment *moment = timeline_moment(timeline, (int64_t)i);
        timeline_describe(timeline, moment, g_string_truncate(text, 0));
        const int64_t row[COLUMNS] = {
            [COLUMN_KIND] = moment->kind,
            [COLUMN_FLAGS] = moment->flags,
            [COLUMN_LANE] = position_of(timeline, moment->lane),
            [COLUMN_PEER] = position_of(timeline, moment->peer),
            [COLUMN_SITE] = site_index(tables, moment->site),
            [COLUMN_TEXT] = text_index(tables, text->str),
            [COLUMN_TIME] = moment->time,
            [COLUMN_END_TIME] = moment->end_time,
            [COLUMN_COLUMN] = moment->column,
            [COLUMN_END_COLUMN] = moment->end_column,
            [COLUMN_CALL] = moment->call,
            [COLUMN_PARTNER] = moment->partner,
            [COLUMN_ENDED] = moment->ended,
            [COLUMN_DEPTH] = moment->depth,
        };
        for (size_t column = 0; column < COLUMNS; column++)
            table[column * count + i] = (double)(row[column] - previous[column]);
        memcpy(previous, row, sizeof row);
    }
    return table;
}

static json_t *pack_moments(struct tables *tables, const struct timeline *timeline)
{
    g_autofree double *table = tabulate(tables, timeline);
    uLong bytes = sizeof *table * timeline->moments->len * COLUMNS, packed = compressBound(bytes);
    g_autofree Bytef *deflated = g_malloc(packed);
    if (compress2(deflated, &packed, (Bytef *)table, bytes, Z_BEST_SPEED) != Z_OK)
        g_error("out of memory");
    g_autofree char *text = g_base64_encode(deflated, packed);
    return json_string_nocheck(text);
}

static json_t *lanes_to_json(const struct timeline *timeline)
{
    json_t *lanes = json_array();
    for (guint i = 0; i < timeline->lanes->len; i++)
        json_array_append_new(lanes, json_null());
    for (guint i = 0; i < timeline->lanes->len; i++) {
        const struct track *lane = timeline_lane(timeline, (int)i);
        json_array_set_new(lanes, lane->position,
                           json_pack("{s:s, s:i, s:i, s:i, s:b}", "name", lane->name, "job",
                                     lane->id.job, "rank", lane->id.rank, "thread", lane->thread,
                                     "isCause", lane->is_cause));
    }
    return lanes;
}

/* Why a wildcard for which this run shows no other sender may have one all the same; or NULL. */
static const char *doubt_about_senders(const struct timeline *timeline, bool is_whole, bool races)
{
    if (!is_whole || timeline->has_gaps)
        return "the run is too long";
    if (timeline->has_threads)
        return "threads could run in another order";
    if (timeline->end != WORLD_FINISHED)
        return "the run did not reach its end";
    if (timeline->has_read_clock)
        return "what a clock shows could lead to other messages";
    return races || timeline->has_other_choices ? "other choices could lead to other messages"
                                                : NULL;
}

static const char *fate_of(const struct report *report, const struct timeline *timeline)
{
    if (report_fails_on(report, timeline->worst))
        return "fails";
    return timeline->end == WORLD_FINISHED ? "passes" : "was cut short";
}

/* Its position among the report's, or -1. */
static int run_index(const struct report *report, const struct timeline *timeline)
{
    guint index;
    return g_ptr_array_find(report->timelines, timeline, &index) ? (int)index : -1;
}

/* By the moment of a wildcard receive, those of the sends that it could have taken instead. */
static json_t *senders_to_json(const struct timeline *timeline, const char **doubt)
{
    g_autofree guint *moments = g_new0(guint, timeline->event_log->operations->len + 1);
    for (guint i = 0; i < timeline->moments->len; i++)
        moments[timeline_moment(timeline, i)->operation] = i + 1;
    json_t *by_receive = json_object();
    bool is_whole;
    g_autoptr(GArray) senders = senders_find(timeline->event_log, &is_whole);
    *doubt = doubt_about_senders(timeline, is_whole, senders->len > 0);
    for (guint i = 0; i < senders->len; i++) {
        const struct other_sender *other = &g_array_index(senders, struct other_sender, i);
        guint receive = moments[other->receive + 1], send = moments[other->send + 1];
        if (!receive || !send)
            continue;
        if (!json_object_get(by_receive, DECIMAL(receive - 1)))
            json_object_set_new(by_receive, DECIMAL(receive - 1), json_array());
        json_array_append_new(json_object_get(by_receive, DECIMAL(receive - 1)),
                              json_integer(send - 1));
    }
    return by_receive;
}

static json_t *timeline_to_json(struct tables *tables, const struct report *report,
                                const struct timeline *timeline)
{
    json_t *traffic = json_array(), *awaiting = json_array();
    for (guint i = 0; i < timeline->traffic->len; i++) {
        const struct traffic *pair = timeline->traffic->pdata[i];
        json_array_append_new(traffic,
                              json_pack("[i, i, I, I]", position_of(timeline, pair->from),
                                        position_of(timeline, pair->to), (json_int_t)pair->messages,
                                        (json_int_t)pair->bytes));
    }
    for (guint i = 0; i < timeline->awaiting->len; i++) {
        const struct awaiting *edge = &g_array_index(timeline->awaiting, struct awaiting, i);
        json_array_append_new(awaiting, json_pack("[i, i]", position_of(timeline, edge->from),
                                                  position_of(timeline, edge->to)));
    }
    const char *doubt;
    json_t *senders = senders_to_json(timeline, &doubt);
    return json_pack("{s:o, s:s?, s:s, s:i, s:I, s:o, s:o, s:o, s:o, s:o}", "otherSenders", senders,
                     "doubt", doubt, "fate", fate_of(report, timeline), "contrast",
                     run_index(report, timeline->contrast), "total", (json_int_t)timeline->total,
                     "lanes", lanes_to_json(timeline), "moments", pack_moments(tables, timeline),
                     "traffic", traffic, "awaiting", awaiting, "account",
                     account_to_json(timeline->account));
}

static void add_sources_of(struct tables *tables, const GPtrArray *spans)
{
    for (guint i = 0; i < spans->len; i++) {
        const struct backtrace *backtrace = ((const struct span *)spans->pdata[i])->backtrace;
        for (int frame = backtrace->nearest; frame < backtrace->count; frame++)
            add_source(tables, &backtrace->frames[frame]);
    }
}

/* The run to draw it on, or NULL. A deadlock that buffering hid happens only in the contrast. */
static const struct timeline *timeline_for(const struct report *report,
                                           const struct diagnostic *diagnostic)
{
    if (!diagnostic->timeline)
        return NULL;
    const struct timeline *own = report->timelines->pdata[diagnostic->timeline - 1];
    if (own->has_deadlock || !g_str_equal(rules[diagnostic->rule].class, "deadlock"))
        return own;
    return own->contrast && own->contrast->has_deadlock ? own->contrast : NULL;
}

/* For each finding, its run and its marks_to_json; or null. */
static json_t *events_to_json(const struct report *report)
{
    g_autoptr(GPtrArray) marks = g_ptr_array_new_with_free_func((GDestroyNotify)marks_free);
    for (guint i = 0; i < report->timelines->len; i++)
        g_ptr_array_add(marks, marks_new(report->timelines->pdata[i]));
    json_t *all = json_array();
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        int run = run_index(report, timeline_for(report, diagnostic));
        json_t *events = run < 0 ? json_null() : marks_to_json(marks->pdata[run], diagnostic);
        if (run >= 0)
            json_object_set_new(events, "run", json_integer(run));
        json_array_append_new(all, events);
    }
    return all;
}

static json_t *page_data(const struct report *report)
{
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    struct tables tables = {json_array(), json_array(), json_object(), texts, sites};

    json_t *runs = json_array();
    for (guint i = 0; i < report->timelines->len; i++)
        json_array_append_new(runs, timeline_to_json(&tables, report, report->timelines->pdata[i]));
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        add_sources_of(&tables, diagnostic->spans);
        add_sources_of(&tables, diagnostic->steps);
    }
    g_autofree char *outcome = report->failure && report->diagnostics->len == 0
                                   ? g_strdup("not checked")
                                   : text_outcome(report);
    return json_pack("{s:o, s:o, s:i, s:s, s:o, s:o, s:o, s:o, s:o}", "report",
                     report_to_json(report), "events", events_to_json(report), "shown",
                     run_index(report, report->shown), "outcome", outcome, "columns",
                     json_texts((void *)column_names, COLUMNS), "runs", runs, "texts", tables.texts,
                     "sites", tables.sites, "sources", tables.sources);
}

GString *format_html(const struct report *report)
{
    json_t *data = page_data(report);
    g_autofree char *text = json_dumps(data, JSON_COMPACT);
    json_decref(data);

    /* Without a "<", nothing in the data can end its element. */
    GString *page = g_string_new(html_before_data);
    for (char *rest = text; rest;) {
        g_string_append(page, strsep(&rest, "<"));
        g_string_append(page, rest ? "\\u003c" : html_after_data);
    }
    return page;
}
