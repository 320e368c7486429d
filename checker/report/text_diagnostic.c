#include "checker/findings/callers.h"
#include "checker/findings/lines.h"
#include "checker/report/text.h"
#include "checker/symbols/names.h"
#include "checker/symbols/source.h"

#include <inttypes.h>

enum { SPANS_SHOWN = 8, FRAMES_SHOWN = 16, INNER_FRAMES_SHOWN = 4, LONGEST_LINE = 240 };

struct diagnostic_printer {
    struct page *page;
    const struct diagnostic *diagnostic;
    int margin; /* the width of the line numbers */
};

static void print_margin(const struct diagnostic_printer *printer, const char *number,
                         const char *bar)
{
    page_print(printer->page, STYLE_BLUE, "%*s %s", printer->margin, number, bar);
}

static void print_empty_row(const struct diagnostic_printer *printer)
{
    print_margin(printer, "", "|");
    page_end_line(printer->page);
}

static void begin_note(const struct diagnostic_printer *printer, const char *kind)
{
    print_margin(printer, "", "= ");
    page_print(printer->page, STYLE_BOLD, "%s", kind);
    page_print(printer->page, STYLE_PLAIN, ": ");
}

static void print_note(const struct diagnostic_printer *printer, const char *kind, const char *text)
{
    begin_note(printer, kind);
    page_paragraph(printer->page, printer->margin + (int)strlen(" = note: "), text);
}

static void print_place(struct page *page, const struct frame *frame)
{
    g_autofree char *place = frame_describe(frame);
    page_print(page, STYLE_PLAIN, "%s", place);
    if (frame->function)
        page_print(page, STYLE_PLAIN, ", in %s%s", name_shorten(frame->function),
                   g_str_has_suffix(frame->function, "()") ? "" : "()");
    else if (frame->mention)
        page_print(page, STYLE_PLAIN, ", in code that mentions \"%s\"", frame->mention);
}

static char *shown_line(const struct frame *frame)
{
    if (!source_line(frame))
        return NULL;
    char *line = g_strchomp(text_printable(source_line(frame)));
    if (g_utf8_strlen(line, -1) > LONGEST_LINE)
        *g_utf8_offset_to_pointer(line, LONGEST_LINE) = '\0';
    return line;
}

/* The call's name, also in the spelling of Fortran, Python or Lua; or else the whole statement. */
static const char *find_underlined(const char *line, const char *call, size_t *bytes)
{
    const char *names[] = {call, g_str_has_prefix(call, "MPI_") ? call + strlen("MPI_") : ""};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *found = *names[i] ? strcasestr(line, names[i]) : NULL;
        if (found && (found == line || !(g_ascii_isalnum(found[-1]) || found[-1] == '_'))) {
            *bytes = strspn(found, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
            return found;
        }
    }
    const char *statement = line + strspn(line, " ");
    *bytes = strlen(statement);
    return statement;
}

static bool mentions(const char *text, const char *words)
{
    const char *found = text ? strstr(text, words) : NULL;
    return found && !g_ascii_isdigit(found[strlen(words)]);
}

static void print_label(const struct diagnostic_printer *printer, const struct span *span,
                        const char *line)
{
    struct page *page = printer->page;
    enum style style =
        span->primary ? severity_style(rules[printer->diagnostic->rule].severity) : STYLE_BLUE;
    print_margin(printer, "", "| ");
    if (line) {
        size_t bytes;
        const char *start = find_underlined(line, span->call, &bytes);
        g_autofree char *marks =
            g_strnfill(MAX(text_width(start, bytes), 1), span->primary ? '^' : '-');
        page_print(page, style, "%*s%s ", text_width(line, start - line), "", marks);
    } else if (*span->call) {
        page_print(page, style, "%s%s", span->call, span->label ? ": " : " ");
    }
    if (span->label)
        page_print(page, style, "%s ", span->label);

    g_autoptr(GString) ranks = g_string_new(NULL);
    ranks_describe(span->ranks, ranks);
    if (!mentions(span->label, ranks->str) && !mentions(span->label, LABEL_LIKEWISE))
        page_print(page, STYLE_PLAIN, "[%s]", ranks->str);
    page_end_line(page);
}

static int compare_lines(const void *a, const void *b)
{
    return span_frame(*(struct span *const *)a)->line - span_frame(*(struct span *const *)b)->line;
}

static bool tells_where_ranks_are(const struct diagnostic *diagnostic)
{
    enum rule_id rule = diagnostic->rule;
    return g_str_equal(rules[rule].class, "crash") || rule == RULE_ID_RANK_OUTSIDE_MPI;
}

static void print_caller(const struct diagnostic_printer *printer, const char *lead,
                         const struct frame *frame)
{
    print_margin(printer, "", "= ");
    page_print(printer->page, STYLE_PLAIN, "%s ", lead);
    print_place(printer->page, frame);
    page_end_line(printer->page);
    g_autofree char *line = shown_line(frame);
    if (line) {
        print_margin(printer, DECIMAL(frame->line), "| ");
        page_line(printer->page, STYLE_PLAIN, "%s", line);
    }
}

static void print_callers(const struct diagnostic_printer *printer,
                          const struct backtrace *backtrace, const char *lead)
{
    for (int i = backtrace->nearest + 1; i < backtrace->count; i++) {
        if (!backtrace->frames[i].is_shown)
            continue;
        print_caller(printer, lead, &backtrace->frames[i]);
        lead = i + 1 < backtrace->count && backtrace->frames[i + 1].is_shown ? "called from"
                                                                             : "further out, from";
    }
}

/* Once if the spans have the same callers, and otherwise for each, saying whose they are. */
static void print_all_callers(const struct diagnostic_printer *printer, const GPtrArray *spans)
{
    const struct span *first = spans->pdata[0];
    bool are_same = true, share_line = true;
    for (guint i = 1; i < spans->len; i++) {
        const struct span *span = spans->pdata[i];
        are_same &= callers_are_same(first->backtrace, span->backtrace);
        share_line &= span_frame(span)->line == span_frame(first)->line;
    }
    for (guint i = 0; i < (are_same ? 1 : spans->len); i++) {
        const struct span *span = spans->pdata[i];
        g_autoptr(GString) lead = g_string_new(NULL);
        if (!are_same) {
            if (!share_line)
                g_string_append_printf(lead, "line %d ", span_frame(span)->line);
            g_string_append(lead, "on ");
            ranks_describe(span->ranks, lead);
            g_string_append(lead, ", ");
        }
        print_callers(printer, span->backtrace, g_string_append(lead, "called from")->str);
    }
}

/* Spans of one function, under the heading of the first. */
static void print_excerpt(const struct diagnostic_printer *printer, GPtrArray *spans,
                          const char *arrow)
{
    page_print(printer->page, STYLE_BLUE, "%*s%s ", printer->margin, "", arrow);
    print_place(printer->page, span_frame(spans->pdata[0]));
    page_end_line(printer->page);
    print_empty_row(printer);

    g_ptr_array_sort(spans, compare_lines);
    int previous = 0;
    for (guint i = 0; i < spans->len; i++) {
        const struct frame *frame = span_frame(spans->pdata[i]);
        g_autofree char *line = shown_line(frame);
        if (line && frame->line != previous) {
            if (previous && frame->line > previous + 1)
                page_line(printer->page, STYLE_BLUE, "...");
            print_margin(printer, DECIMAL(frame->line), "| ");
            page_line(printer->page, STYLE_PLAIN, "%s", line);
        }
        print_label(printer, spans->pdata[i], line);
        previous = frame->line;
    }
    if (!tells_where_ranks_are(printer->diagnostic))
        print_all_callers(printer, spans);
    print_empty_row(printer);
}

static bool share_excerpt(const struct span *one, const struct span *other)
{
    const struct frame *a = span_frame(one), *b = span_frame(other);
    if (one->is_parting != other->is_parting || a->path != b->path || a->function != b->function ||
        (!a->line && a->module != b->module))
        return false;
    if (a->line != b->line)
        return source_line(a) != NULL;
    /* Callers are listed by line and by rank, so one of those must tell them apart. */
    return (a->line || a->function || a->offset == b->offset) &&
           (callers_are_same(one->backtrace, other->backtrace) ||
            !ranks_meet(one->ranks, other->ranks));
}

static void print_excerpts(const struct diagnostic_printer *printer)
{
    const GPtrArray *spans = printer->diagnostic->spans;
    guint shown = MIN(spans->len, SPANS_SHOWN);
    bool printed[SPANS_SHOWN] = {false};
    for (guint first = 0; first < shown; first++) {
        g_autoptr(GPtrArray) excerpt = g_ptr_array_new();
        for (guint i = first; i < shown && !(printed[first] && i == first); i++) {
            if (!printed[i] && share_excerpt(spans->pdata[first], spans->pdata[i])) {
                g_ptr_array_add(excerpt, spans->pdata[i]);
                printed[i] = true;
            }
        }
        if (excerpt->len)
            print_excerpt(printer, excerpt, first == 0 ? "-->" : ":::");
    }
    if (spans->len > shown) {
        begin_note(printer, "note");
        page_line(printer->page, STYLE_PLAIN, "and at %u more place%s, which --json lists",
                  spans->len - shown, plural(spans->len - shown));
    }
}

static void print_backtrace(const struct diagnostic_printer *printer,
                            const struct backtrace *backtrace)
{
    print_note(printer, "note", "the calls that led here, innermost first:");
    for (int i = 0; i < MIN(backtrace->count, FRAMES_SHOWN); i++) {
        page_print(printer->page, STYLE_PLAIN, "%*s", printer->margin + 11, "");
        print_place(printer->page, &backtrace->frames[i]);
        page_end_line(printer->page);
    }
    if (backtrace->count > FRAMES_SHOWN)
        page_line(printer->page, STYLE_PLAIN, "%*sand %d more", printer->margin + 11, "",
                  backtrace->count - FRAMES_SHOWN);
}

/* Its runtime only stands in for the C library, as for free. */
static bool ends_in_sanitizer(const struct backtrace *backtrace)
{
    const char *module = backtrace->frames[0].module;
    return module && g_regex_match_simple("^lib[atl]san\\.so", module, G_REGEX_RAW, 0);
}

/* Libraries have wrappers too, so the innermost frame alone says little. These are the first few
 * inside the span's own that can be looked up in a source, up to where they join those in `seen`.
 * None if all have been seen. */
static GPtrArray *choose_inner_frames(const struct backtrace *backtrace, GHashTable *seen)
{
    GPtrArray *frames = g_ptr_array_new();
    guint new_count = 0;
    bool has_name = false;
    for (int i = 0; i < backtrace->nearest && frames->len < INNER_FRAMES_SHOWN; i++) {
        const struct frame *frame = &backtrace->frames[i];
        if (i > 0 && !frame->function && !frame->mention && !frame->line)
            continue;
        const char *name = frame->function && !frame->line ? frame->function : line_name(frame);
        bool is_new = g_hash_table_add(seen, (void *)name);
        if (!is_new && new_count > 0 && has_name)
            break;
        has_name |= frame->function || frame->line;
        new_count += is_new;
        g_ptr_array_add(frames, (void *)frame);
    }
    if (new_count == 0)
        g_ptr_array_set_size(frames, 0);
    return frames;
}

static void print_inner_frames(const struct diagnostic_printer *printer)
{
    const GPtrArray *spans = printer->diagnostic->spans;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < MIN(spans->len, SPANS_SHOWN); i++) {
        const struct span *span = spans->pdata[i];
        if (span->backtrace->nearest == 0 || ends_in_sanitizer(span->backtrace) ||
            (i > 0 && !*span->call))
            continue;
        g_autoptr(GPtrArray) frames = choose_inner_frames(span->backtrace, seen);
        if (frames->len == 0)
            continue;
        g_autoptr(GString) subject = g_string_new(*span->call ? span->call : "the access");
        if (i > 0)
            ranks_describe(span->ranks, g_string_append(subject, " on "));
        begin_note(printer, "note");
        page_print(printer->page, STYLE_PLAIN, "%s is inside ", subject->str);
        for (guint k = 0; k < frames->len; k++) {
            const struct frame *frame = frames->pdata[k];
            if (k > 0)
                page_print(printer->page, STYLE_PLAIN, "%*s%s ",
                           printer->margin + (int)strlen(" = note: "), "",
                           frames->pdata[k - 1] == frame - 1 ? "called from" : "further out, from");
            print_place(printer->page, frame);
            page_end_line(printer->page);
        }
    }
}

/* Which part of Python or numpy frees an object says nothing. */
static bool is_interpreters_doing(const struct span *span)
{
    return !*span->call && span_frame(span)->line && !span_frame(span)->module &&
           span->backtrace->frames[0].third_party;
}

/* How the spans' lines relate to the calls themselves. */
static void print_origin(const struct diagnostic_printer *printer, const struct span *span)
{
    if (tells_where_ranks_are(printer->diagnostic) && span->backtrace->count > 1)
        print_backtrace(printer, span->backtrace);
    else if (!is_interpreters_doing(span))
        print_inner_frames(printer);
    const struct frame *frame = span_frame(span);
    if (frame->module && !frame->line && !frame->third_party)
        print_note(printer, "note", "compile with -g to see source lines");
}

static void print_steps(const struct diagnostic_printer *printer)
{
    const GPtrArray *steps = printer->diagnostic->steps;
    if (steps->len)
        print_note(printer, "note", "it happens when:");
    for (guint i = 0; i < steps->len; i++) {
        const struct span *step = steps->pdata[i];
        g_autofree char *place = frame_describe(span_frame(step));
        page_print(printer->page, STYLE_PLAIN, "%*u. %s", printer->margin + 12, i + 1,
                   step->label ? step->label : step->call);
        if (step->backtrace->count)
            page_print(printer->page, STYLE_PLAIN, " (%s)", place);
        page_end_line(printer->page);
    }
}

static int margin_for(const GPtrArray *spans)
{
    int last_line = 0;
    for (guint i = 0; i < MIN(spans->len, SPANS_SHOWN); i++) {
        const struct backtrace *backtrace = ((struct span *)spans->pdata[i])->backtrace;
        for (int k = backtrace->nearest; k < backtrace->count; k++)
            if (k == backtrace->nearest || backtrace->frames[k].is_shown)
                last_line = MAX(last_line, backtrace->frames[k].line);
    }
    return MAX((int)strlen(DECIMAL(last_line)), 2);
}

static void print_rule(struct page *page, const struct rule *rule)
{
    page_print(page, severity_style(rule->severity), "%s[%s]", severity_name(rule->severity),
               rule->name);
}

void text_other_callers(struct page *page, const struct diagnostic *first, const GPtrArray *callers)
{
    const struct span *span = first->spans->pdata[0];
    struct diagnostic_printer printer = {page, first, margin_for(first->spans)};
    guint shown = MIN(callers->len, FRAMES_SHOWN);
    for (guint i = 0; i < shown; i++) {
        const struct frame *caller = callers->pdata[i];
        printer.margin = MAX(printer.margin, (int)strlen(DECIMAL(caller->line)));
    }
    print_rule(page, &rules[first->rule]);
    page_line(page, STYLE_BOLD, ": %u more like the above, with other callers", callers->len);
    page_print(page, STYLE_BLUE, "%*s--> ", printer.margin, "");
    print_place(page, span->backtrace->frames);
    page_end_line(page);
    for (guint i = 0; i < shown; i++)
        print_caller(&printer, "by way of", callers->pdata[i]);
    print_note(&printer, "note", "--json has each of them in full");
}

void text_diagnostic(struct page *page, const struct diagnostic *diagnostic)
{
    const struct rule *rule = &rules[diagnostic->rule];
    struct diagnostic_printer printer = {page, diagnostic, margin_for(diagnostic->spans)};
    print_rule(page, rule);
    page_line(page, STYLE_BOLD, ": %s", diagnostic->message);

    print_excerpts(&printer);
    if (diagnostic->spans->len)
        print_origin(&printer, diagnostic->spans->pdata[0]);
    if (diagnostic->count > 1 && !strstr(rule->message, "{count}")) {
        begin_note(&printer, "note");
        page_line(page, STYLE_PLAIN, "seen %" PRIu64 " times in all", diagnostic->count);
    }
    for (guint i = 0; i < diagnostic->notes->len; i++)
        print_note(&printer, "note", diagnostic->notes->pdata[i]);
    print_steps(&printer);
    if (diagnostic->help)
        print_note(&printer, "help", diagnostic->help);
}

char *text_plain_diagnostic(const struct diagnostic *diagnostic)
{
    struct page page = page_new(NULL);
    text_diagnostic(&page, diagnostic);
    return g_string_free(page.text, false);
}
