/* The words for a moment, which every picture of a run shares. */
#include "checker/rules/rule.h"
#include "checker/symbols/symbols.h"
#include "checker/text/terminal.h"
#include "checker/timeline/timeline.h"

#include <inttypes.h>

char *site_describe(const struct site *site)
{
    g_autofree char *place = frame_describe(symbols_frame(site));
    return g_path_get_basename(place);
}

char *time_describe(vtime time)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double amount = (double)time;
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1000;
    return g_strdup_printf("%.*f %s", unit == 0 ? 0 : 2, amount, units[unit]);
}

static void append_count(GString *text, const char *before, int64_t count, const char *noun)
{
    g_string_append_printf(text, "%s%" PRId64 " %s%s", before, count, noun, plural(count));
}

static void append_envelope(const struct timeline *timeline, const struct moment *moment,
                            GString *text)
{
    g_string_append(text, moment->kind == MOMENT_SEND ? " to " : " from ");
    g_string_append(text, moment->peer == MOMENT_NONE
                              ? "any rank"
                              : timeline_lane(timeline, moment->peer)->name);
    g_string_append(text, moment->flags & MOMENT_ANY_TAG ? ", any tag" : ", tag ");
    if (!(moment->flags & MOMENT_ANY_TAG))
        g_string_append(text, DECIMAL(moment->tag));
    if (moment->kind != MOMENT_RECEIVE)
        append_count(text, ", ", moment->count, "byte");
    else if (moment->flags & MOMENT_HAS_ROOM)
        append_count(text, ", up to ", moment->count, "byte");
}

static void append_target(const struct timeline *timeline, const struct moment *moment,
                          GString *text)
{
    int ways = moment->flags & (MOMENT_STORES | MOMENT_FETCHES);
    g_string_append(text, ways == MOMENT_STORES    ? " to "
                          : ways == MOMENT_FETCHES ? " from "
                                                   : " at ");
    g_string_append(text, timeline_lane(timeline, moment->peer)->name);
    if (moment->kind == MOMENT_TRANSFER)
        append_count(text, ", ", moment->count, "byte");
}

static void append_call(const struct timeline *timeline, const struct moment *moment, GString *text)
{
    if (moment->kind == MOMENT_SEND || moment->kind == MOMENT_RECEIVE)
        append_envelope(timeline, moment, text);
    else if (moment->peer != MOMENT_NONE)
        append_target(timeline, moment, text);
    const struct timeline_communicator *communicator =
        moment->communicator == MOMENT_NONE ? NULL
                                            : timeline->communicators->pdata[moment->communicator];
    if (communicator && communicator->name)
        g_string_append_printf(text, ", on %s", communicator->name);

    if (moment->flags & MOMENT_IN_VAIN)
        append_count(text, ": finds nothing, ", moment->count, "time");
    else if (moment->kind == MOMENT_WAIT)
        append_count(text, " for ", moment->count, "request");
    if (moment->flags & MOMENT_CANCELLED)
        g_string_append(text, " (cancelled later)");
    if (moment->flags & MOMENT_UNRETURNED)
        g_string_append(text, " (never returns)");
}

void timeline_describe(const struct timeline *timeline, const struct moment *moment, GString *text)
{
    const char *call = moment->site && *moment->site->call ? moment->site->call : "a call";
    switch (moment->kind) {
    case MOMENT_MATCH:
        g_string_append_printf(text, "%s matches the message", call);
        append_envelope(timeline, moment, text);
        break;
    case MOMENT_RETURN:
        g_string_append_printf(text, "%s returns", call);
        break;
    case MOMENT_OBJECT:
    case MOMENT_ATTRIBUTE:
    case MOMENT_CONNECTION:
        g_string_append_printf(text, "%s, made by %s", moment->text, call);
        break;
    case MOMENT_CALLBACK:
        g_string_append(text, moment->text);
        g_string_append(text, moment->flags & MOMENT_UNRETURNED ? " (never returns)" : "");
        break;
    case MOMENT_CHANGE:
    case MOMENT_CHOICE:
    case MOMENT_OUTPUT:
        g_string_append(text, moment->text);
        break;
    case MOMENT_FINDING:
        g_string_append_printf(text, "%s[%s]", severity_name(rules[moment->tag].severity),
                               rules[moment->tag].name);
        break;
    case MOMENT_EXIT:
        g_string_append(text, "ends");
        break;
    case MOMENT_GAP:
        append_count(text, "", moment->count, "event");
        g_string_append(text, " left out");
        break;
    default:
        g_string_append(text, call);
        append_call(timeline, moment, text);
    }
}
