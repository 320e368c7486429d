#include "checker/findings/subject_notes.h"

#include "checker/findings/help.h"
#include "checker/findings/tally.h"
#include "checker/symbols/source.h"

#include <mpi.h>

enum { MOST_NOTES = 4, MOST_CALLERS = 3 };

const char *subject_noun(const struct subject *subject)
{
    return subject->role == ROLE_WINDOW ? "window"
           : subject->role == ROLE_FILE ? "file"
                                        : "communicator";
}

static void append_rank(GString *text, struct rank_id id)
{
    g_autoptr(GArray) ranks = ranks_new();
    ranks_add(ranks, id);
    ranks_describe(ranks, text);
}

static void append_place(GString *text, const char *lead, const struct frame *frame)
{
    g_autofree char *place = frame_describe(frame);
    g_string_append_printf(text, "%s%s", lead, place);
    if (!frame->line && frame->function)
        g_string_append_printf(text, " (%s)", frame->function);
}

/* "on rank 1, MPI_Send at halo.c:14" */
static GString *begin_with_call(const struct tallied_site *at)
{
    GString *text = g_string_new("on ");
    append_rank(text, at->first);
    g_string_append_printf(text, ", %s", at->site->call);
    append_place(text, " at ", symbols_frame(at->site));
    return text;
}

static void append_peer(GString *text, const struct subject *subject)
{
    if (subject->peer == SUBJECT_UNKNOWN)
        return;
    g_string_append(text, subject->direction == DIRECTION_SENDS ? " to " : " from ");
    if (subject->peer == MPI_ANY_SOURCE) {
        g_string_append(text, "any rank");
        return;
    }
    append_rank(text, (struct rank_id){subject->peer_job, subject->peer_rank});
    if (subject->peer != subject->peer_rank)
        g_string_append_printf(text, " (%d in the communicator)", subject->peer);
}

static char *describe_message(const struct tallied_site *at)
{
    static const char *const verbs[] = {[DIRECTION_SENDS] = "sends",
                                        [DIRECTION_RECEIVES] = "receives",
                                        [DIRECTION_PROBES] = "looks for"};
    const struct subject *subject = &at->subject;
    bool sends = subject->direction == DIRECTION_SENDS;
    GString *text = begin_with_call(at);
    g_string_append_printf(text, " %s ", verbs[subject->direction]);
    if (subject->bytes == SUBJECT_UNKNOWN)
        g_string_append(text, "a message");
    else
        g_string_append_printf(text, "%s%s byte%s", sends ? "" : "up to ", DECIMAL(subject->bytes),
                               plural(subject->bytes));
    if (subject->variable)
        g_string_append_printf(text, " %s `%s`", sends ? "of" : "into", subject->variable);
    append_peer(text, subject);
    if (subject->tag == MPI_ANY_TAG)
        g_string_append(text, " with any tag");
    else if (subject->tag != SUBJECT_UNKNOWN)
        g_string_append_printf(text, " with tag %d", subject->tag);
    return g_string_free(text, false);
}

static bool names_tag(const char *text)
{
    return text && g_regex_match_simple("\\btag\\b", text, G_REGEX_RAW, 0);
}

static void note_messages(struct diagnostic *diagnostic, const GPtrArray *tallied_sites)
{
    for (guint i = 0; i < diagnostic->spans->len; i++)
        if (names_tag(((const struct span *)diagnostic->spans->pdata[i])->label))
            return;
    for (guint i = 0; i < MIN(tallied_sites->len, MOST_NOTES); i++) {
        const struct tallied_site *at = tallied_sites->pdata[i];
        if (at->site && at->subject.direction != DIRECTION_NONE && !names_tag(diagnostic->message))
            g_ptr_array_add(diagnostic->notes, describe_message(at));
    }
}

static bool is_predefined(const struct subject *subject)
{
    return subject->role == ROLE_WORLD || subject->role == ROLE_SELF;
}

static const char *predefined_name(const struct subject *subject)
{
    return subject->role == ROLE_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF";
}

/* A constructor often lies in a wrapper, so its first callers are named too. */
static void append_origin(GString *text, const struct site *made_at)
{
    const struct backtrace *backtrace = symbols_backtrace(made_at);
    g_string_append_printf(text, "made by %s", made_at ? made_at->call : "a call");
    append_place(text, " at ", backtrace_frame(backtrace));
    int shown = 0;
    for (int i = backtrace->nearest + 1; i < backtrace->count && shown < MOST_CALLERS; i++)
        if (!backtrace->frames[i].third_party || backtrace_frame(backtrace)->third_party)
            append_place(text, shown++ ? ", from " : ", called from ", &backtrace->frames[i]);
}

static char *describe_object(const struct tallied_site *at, bool is_one_of_several)
{
    const struct subject *subject = &at->subject;
    const char *noun = subject_noun(subject);
    GString *text = is_one_of_several ? begin_with_call(at) : g_string_new(NULL);
    if (!is_one_of_several)
        g_string_printf(text, "the %s %s ", noun,
                        is_predefined(subject) || subject->name ? "is" : "was");
    else if (is_predefined(subject))
        g_string_append(text, " uses ");
    else
        g_string_append_printf(text, " uses the %s ", noun);

    if (is_predefined(subject))
        return g_string_free(g_string_append(text, predefined_name(subject)), false);
    if (subject->name)
        g_string_append_printf(text, "\"%s\", ", subject->name);
    append_origin(text, subject->made_at);
    return g_string_free(text, false);
}

static bool is_obvious(const struct tallied_site *at)
{
    const struct subject *subject = &at->subject;
    if (!is_predefined(subject))
        return subject->made_at == at->site;
    const char *line = source_line(symbols_frame(at->site));
    return subject->is_only_one ||
           (line && strcasestr(line, predefined_name(subject) + strlen("MPI_")));
}

static gboolean have_same_object(const void *left, const void *right)
{
    const struct subject *a = &((const struct tallied_site *)left)->subject;
    const struct subject *b = &((const struct tallied_site *)right)->subject;
    return a->role == b->role &&
           (is_predefined(a) || (a->name == b->name && a->made_at == b->made_at));
}

static void note_objects(struct diagnostic *diagnostic, const GPtrArray *tallied_sites)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    bool are_obvious = true;
    for (guint i = 0; i < tallied_sites->len && distinct->len < MOST_NOTES; i++) {
        struct tallied_site *at = tallied_sites->pdata[i];
        if (!at->site || !at->subject.has_object ||
            g_ptr_array_find_with_equal_func(distinct, at, have_same_object, NULL))
            continue;
        g_ptr_array_add(distinct, at);
        are_obvious &= is_obvious(at);
    }
    for (guint i = 0; i < distinct->len && !are_obvious; i++)
        g_ptr_array_add(diagnostic->notes, describe_object(distinct->pdata[i], distinct->len > 1));
}

/* Ranks name the element of an array argument as C does. */
static void note_fortran_index(struct diagnostic *diagnostic)
{
    if (!strchr(diagnostic->message, '[') || diagnostic_language(diagnostic) != HELP_FORTRAN)
        return;
    g_auto(GStrv) parts =
        g_regex_split_simple("(\\w+)\\[(\\d+)\\]", diagnostic->message, G_REGEX_RAW, 0);
    if (g_strv_length(parts) > 2)
        g_ptr_array_add(diagnostic->notes,
                        g_strdup_printf("%s[%s] counts from 0: in Fortran it is %s(%s)", parts[1],
                                        parts[2], parts[1],
                                        DECIMAL(g_ascii_strtoll(parts[2], NULL, 10) + 1)));
}

void subject_notes_add(struct diagnostic *diagnostic, const GPtrArray *tallied_sites)
{
    note_fortran_index(diagnostic);
    note_messages(diagnostic, tallied_sites);
    note_objects(diagnostic, tallied_sites);
}
