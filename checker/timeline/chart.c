#include "checker/timeline/chart.h"

#include "checker/rules/rule.h"

/* With more lanes than fit, the chart is a list. */
enum { LANES_DRAWN = 12, LANE_WIDTH = 4, TIME_WIDTH = 9 };

struct chart {
    const struct timeline *timeline;
    struct page *page;
    int drawn;
    char lines[LANES_DRAWN];      /* by position: running, blocked or ended */
    int64_t returns[LANES_DRAWN]; /* the moment at which a blocked lane goes on */
    vtime shown_time;
};

static int position_of(const struct chart *chart, int lane)
{
    return timeline_lane(chart->timeline, lane)->position;
}

static void print_heading(const struct chart *chart)
{
    const char *names[LANES_DRAWN];
    g_autoptr(GStringChunk) texts = g_string_chunk_new(64);
    for (int i = 0; i < chart->drawn; i++) {
        const struct track *lane = timeline_lane(chart->timeline, i);
        g_autofree char *name =
            lane->id.job ? g_strdup_printf("%d:%d", lane->id.job, lane->id.rank)
                         : g_strdup_printf("%d%s", lane->id.rank, lane->thread ? "'" : "");
        names[lane->position] = g_string_chunk_insert(texts, name);
    }
    page_print(chart->page, STYLE_BOLD, "%*s  ", TIME_WIDTH, "time");
    for (int i = 0; i < chart->drawn; i++)
        page_print(chart->page, STYLE_BOLD, "%-*s", LANE_WIDTH, names[i]);
    page_end_line(chart->page);
}

static char mark_of(const struct moment *moment)
{
    if (moment->kind == MOMENT_FINDING)
        return '!';
    if (moment->kind == MOMENT_EXIT)
        return '=';
    return moment_is_call(moment) ? 'o' : '+';
}

static void draw_arrow(char *row, int from, int to)
{
    memset(row + MIN(from, to), '-', (size_t)abs(to - from) + 1);
    row[from] = '+';
    row[to + (to >= from && to > 0 ? -1 : 1)] = to >= from && to > 0 ? '>' : '<';
}

static void print_lines(struct chart *chart, const struct moment *moment, int64_t index)
{
    char row[LANES_DRAWN * LANE_WIDTH];
    memset(row, ' ', sizeof row);
    for (int i = 0; i < chart->drawn; i++) {
        if (chart->lines[i] == ':' && chart->returns[i] <= index)
            chart->lines[i] = '|';
        row[i * LANE_WIDTH] = chart->lines[i];
    }

    int own = position_of(chart, moment->lane);
    if (moment->kind == MOMENT_MATCH)
        draw_arrow(row, position_of(chart, moment->peer) * LANE_WIDTH, own * LANE_WIDTH);
    if (moment->kind != MOMENT_GAP)
        row[own * LANE_WIDTH] = mark_of(moment);
    page_print(chart->page, STYLE_BLUE, "%.*s", chart->drawn * LANE_WIDTH, row);

    bool blocks = moment->call == index || moment->kind == MOMENT_WAIT;
    if (moment->flags & MOMENT_UNRETURNED || blocks) {
        chart->lines[own] = ':';
        chart->returns[own] = moment->flags & MOMENT_UNRETURNED ? INT64_MAX : moment->ended;
    } else if (moment->kind == MOMENT_EXIT) {
        chart->lines[own] = ' ';
    }
}

static void print_row(struct chart *chart, int64_t index)
{
    const struct moment *moment = timeline_moment(chart->timeline, index);
    g_autofree char *time = moment->time > chart->shown_time ? time_describe(moment->time) : NULL;
    chart->shown_time = larger(chart->shown_time, moment->time);
    page_print(chart->page, STYLE_PLAIN, "%*s  ", TIME_WIDTH, time ? time : "");
    if (chart->drawn)
        print_lines(chart, moment, index);

    g_autoptr(GString) text = g_string_new(NULL);
    if (moment->kind != MOMENT_GAP)
        g_string_printf(text, "%s: ", timeline_lane(chart->timeline, moment->lane)->name);
    timeline_describe(chart->timeline, moment, text);
    bool is_finding = moment->kind == MOMENT_FINDING;
    page_print(chart->page, is_finding ? severity_style(rules[moment->tag].severity) : STYLE_PLAIN,
               "%s", text->str);
    if (moment->site && moment->kind != MOMENT_MATCH && moment->kind != MOMENT_RETURN) {
        g_autofree char *place = site_describe(moment->site);
        page_print(chart->page, STYLE_PLAIN, "  (%s)", place);
    }
    page_end_line(chart->page);
}

void chart_print(const struct timeline *timeline, struct page *page)
{
    int lanes = (int)timeline->lanes->len;
    struct chart chart = {timeline, page, lanes <= LANES_DRAWN ? lanes : 0, .shown_time = -1};
    memset(chart.lines, '|', sizeof chart.lines);
    print_heading(&chart);
    for (guint i = 0; i < timeline->moments->len; i++)
        print_row(&chart, i);
    page_end_line(page);
}
