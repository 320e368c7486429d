#include "checker/explore/sampling/coverage.h"

#include "core/common/hash.h"

#include <limits.h>

enum { PAIRS_LISTED = 1000, LINES_SHOWN = 5, PAIRS_SHOWN = 3 };

/* A rank's receive in one place, and a sender that it could have had but did not. */
struct pair {
    const struct answer *receive;
    int sender;
    const struct site *sent_at;
};

/* The marks are the predictions, and then the pairs. */
struct coverage {
    const struct predictions *predictions;
    GArray *pairs;
    GHashTable *pair_marks; /* by pair_key, plus one; NULL for those that the default run has */
    bool *marked;
    struct coverage_totals totals;
    bool is_shard;
};

static void *pair_key(const struct answer *answer, int source)
{
    return GSIZE_TO_POINTER(hash_mix(hash_mix((uintptr_t)answer->site, (uint64_t)answer->job),
                                     (uint64_t)answer->rank << 32 | (uint32_t)source));
}

static void list_pairs(struct coverage *coverage, const struct event_log *event_log)
{
    const struct predictions *predictions = coverage->predictions;
    for (guint i = 0; i < predictions->choices->len; i++) {
        const struct answer *answer =
            &g_array_index(predictions->choices, struct predicted_choice, i).answer;
        if (answer->kind == CHOICE_MATCH)
            g_hash_table_insert(coverage->pair_marks, pair_key(answer, answer->value), NULL);
    }
    for (guint i = 0; i < predictions->all->len; i++) {
        const struct prediction *prediction = prediction_at(predictions, i);
        const struct answer *answer = &prediction_choice(predictions, i)->answer;
        void *key = pair_key(answer, prediction->value);
        if (answer->kind != CHOICE_MATCH || prediction->operation == LOG_NONE ||
            g_hash_table_contains(coverage->pair_marks, key))
            continue;
        const struct log_operation *send = LOG_AT(event_log, operation, prediction->operation);
        struct pair pair = {answer, LOG_AT(event_log, thread, send->thread)->rank, send->site};
        g_array_append_val(coverage->pairs, pair);
        g_hash_table_insert(coverage->pair_marks, key,
                            GUINT_TO_POINTER(predictions->all->len + coverage->pairs->len));
    }
}

struct coverage *coverage_new(const struct predictions *predictions,
                              const struct event_log *event_log, bool is_shard)
{
    struct coverage *coverage = g_new(struct coverage, 1);
    *coverage = (struct coverage){predictions, g_array_new(false, false, sizeof(struct pair)),
                                  g_hash_table_new(NULL, NULL), .is_shard = is_shard};
    list_pairs(coverage, event_log);
    coverage->marked = g_new0(bool, predictions->all->len + coverage->pairs->len);
    coverage->totals = (struct coverage_totals){predictions->all->len, 0, coverage->pairs->len};
    return coverage;
}

void coverage_free(struct coverage *coverage)
{
    g_array_unref(coverage->pairs);
    g_hash_table_unref(coverage->pair_marks);
    g_free(coverage->marked);
    g_free(coverage);
}

static void list_mark(const struct coverage *coverage, int mark, GArray *marks)
{
    if (mark >= 0 && !coverage->marked[mark])
        g_array_append_val(marks, mark);
}

void coverage_list_marks(const struct coverage *coverage, const GArray *answers, GArray *marks)
{
    const struct coverage_totals *totals = &coverage->totals;
    for (guint i = 0; i < answers->len; i++) {
        const struct answer *answer = answers_at(answers, i);
        if (totals->tried < totals->alternatives)
            list_mark(coverage, predictions_find(coverage->predictions, answer), marks);
        if (answer->kind == CHOICE_MATCH && totals->unmatched_pairs > 0) {
            void *mark = g_hash_table_lookup(coverage->pair_marks, pair_key(answer, answer->value));
            list_mark(coverage, GPOINTER_TO_INT(mark) - 1, marks);
        }
    }
}

void coverage_mark(struct coverage *coverage, const uint32_t *marks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (coverage->marked[marks[i]])
            continue;
        coverage->marked[marks[i]] = true;
        if (marks[i] < coverage->totals.alternatives)
            coverage->totals.tried++;
        else
            coverage->totals.unmatched_pairs--;
    }
}

struct coverage_totals coverage_totals(const struct coverage *coverage)
{
    return coverage->totals;
}

/* In a library, the program's own line would be the same for all its choices. */
static json_t *place_to_json(const struct site *site)
{
    const struct backtrace *backtrace = symbols_backtrace(site);
    const struct frame *frame = backtrace->count > 0 && backtrace->frames[0].function &&
                                        !backtrace->frames[0].line && !symbols_frame(site)->line
                                    ? backtrace->frames
                                    : symbols_frame(site);
    g_autofree char *place = frame->line || !frame->function
                                 ? frame_describe(frame)
                                 : g_strconcat(frame->function, "()", NULL);
    return json_pack("{s:s, s:o, s:o*, s:o*}", "call", site ? site->call : "", "place",
                     json_text(place), "file", json_text(frame->line ? frame->file : NULL), "line",
                     frame->line ? json_integer(frame->line) : NULL);
}

static const char *text_in(json_t *object, const char *member)
{
    const char *text = json_string_value(json_object_get(object, member));
    return text ? text : "";
}

static json_int_t number_in(json_t *object, const char *member)
{
    return json_integer_value(json_object_get(object, member));
}

static void set_number(json_t *object, const char *member, json_int_t number)
{
    json_object_set_new(object, member, json_integer(number));
}

/* The one in `lines` for the same call and place, or NULL. */
static json_t *find_line(json_t *lines, json_t *like)
{
    size_t index;
    json_t *line;
    json_array_foreach (lines, index, line)
        if (g_str_equal(text_in(line, "call"), text_in(like, "call")) &&
            g_str_equal(text_in(line, "place"), text_in(like, "place")))
            return line;
    return NULL;
}

static void set_marks(json_t *line, const guint8 *bits, gsize bytes)
{
    g_autofree char *text = g_base64_encode(bits, bytes);
    json_object_set_new(line, "marks", json_string(text));
}

static void put_bit(GByteArray *bits, json_int_t index, bool bit)
{
    if (index % CHAR_BIT == 0)
        g_byte_array_append(bits, &(guint8){0}, 1);
    bits->data[index / CHAR_BIT] |= (guint8)(bit << index % CHAR_BIT);
}

static void give_marks(void *line, void *bits, void *unused)
{
    set_marks(line, ((GByteArray *)bits)->data, ((GByteArray *)bits)->len);
}

static json_t *lines_to_json(const struct coverage *coverage)
{
    g_autoptr(GHashTable) marks =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_byte_array_unref);
    const struct predictions *predictions = coverage->predictions;
    json_t *lines = json_array();
    g_autoptr(GHashTable) by_site = g_hash_table_new(NULL, NULL);
    for (guint first = 0, end; first < predictions->all->len; first = end) {
        const struct predicted_choice *choice = prediction_choice(predictions, first);
        json_t *line = g_hash_table_lookup(by_site, choice->answer.site);
        if (!line) {
            json_t *place = place_to_json(choice->answer.site);
            if (!(line = find_line(lines, place)))
                json_array_append(lines, line = place);
            json_decref(place);
            g_hash_table_insert(by_site, (void *)choice->answer.site, line);
        }
        GByteArray *bits = g_hash_table_lookup(marks, line);
        if (!bits)
            g_hash_table_insert(marks, line, bits = g_byte_array_new());
        json_int_t tried = 0, alternatives = number_in(line, "alternatives");
        for (end = first; end < choice->end; end++) {
            tried += coverage->marked[end];
            put_bit(bits, alternatives++, coverage->marked[end]);
        }
        set_number(line, "alternatives", alternatives);
        set_number(line, "tried", number_in(line, "tried") + tried);
    }
    if (coverage->is_shard)
        g_hash_table_foreach(marks, give_marks, NULL);
    return lines;
}

json_t *coverage_to_json(const struct coverage *coverage)
{
    const struct coverage_totals *totals = &coverage->totals;
    json_t *pairs = json_array();
    for (guint i = 0; i < coverage->pairs->len && json_array_size(pairs) < PAIRS_LISTED; i++) {
        const struct pair *pair = &g_array_index(coverage->pairs, struct pair, i);
        if (!coverage->marked[totals->alternatives + i])
            json_array_append_new(pairs, json_pack("{s:i, s:o, s:i, s:o}", "sender", pair->sender,
                                                   "send", place_to_json(pair->sent_at), "receiver",
                                                   pair->receive->rank, "receive",
                                                   place_to_json(pair->receive->site)));
    }
    return json_pack("{s:I, s:I, s:o, s:I, s:o}", "alternatives", (json_int_t)totals->alternatives,
                     "tried", (json_int_t)totals->tried, "lines", lines_to_json(coverage),
                     "unmatched_pairs", (json_int_t)totals->unmatched_pairs, "pairs", pairs);
}

static bool has_equal(json_t *list, json_t *wanted)
{
    size_t index;
    json_t *item;
    json_array_foreach (list, index, item)
        if (json_equal(item, wanted))
            return true;
    return false;
}

/* Returns how many alternatives of the line either shard has tried, or 0 if that is not known. */
static json_int_t join_marks(json_t *line, json_t *other)
{
    gsize bytes, other_bytes;
    g_autofree guint8 *bits = g_base64_decode(text_in(line, "marks"), &bytes);
    g_autofree guint8 *other_bits = g_base64_decode(text_in(other, "marks"), &other_bytes);
    if (bytes == 0 || bytes != other_bytes ||
        number_in(line, "alternatives") != number_in(other, "alternatives"))
        return 0;
    json_int_t tried = 0;
    for (gsize i = 0; i < bytes; i++) {
        bits[i] |= other_bits[i];
        tried += __builtin_popcount(bits[i]);
    }
    set_marks(line, bits, bytes);
    return tried;
}

json_t *coverage_join(json_t *whole, json_t *part)
{
    if (!whole || !json_is_object(part))
        return whole || !json_is_object(part) ? whole : json_deep_copy(part);
    size_t index;
    json_t *line;
    json_int_t tried = 0;
    json_array_foreach (json_object_get(whole, "lines"), index, line) {
        json_t *other = find_line(json_object_get(part, "lines"), line);
        json_int_t joined = join_marks(line, other);
        json_int_t most = MAX(number_in(line, "tried"), number_in(other, "tried"));
        set_number(line, "tried", MAX(joined, most));
        tried += number_in(line, "tried");
    }
    set_number(whole, "tried", tried);

    json_t *pairs = json_object_get(whole, "pairs"), *others = json_object_get(part, "pairs");
    json_int_t unmatched = number_in(whole, "unmatched_pairs");
    bool lists_all = number_in(part, "unmatched_pairs") <= PAIRS_LISTED;
    for (size_t i = json_array_size(pairs); i-- > 0;) {
        if (!has_equal(others, json_array_get(pairs, i))) {
            json_array_remove(pairs, i);
            unmatched -= lists_all;
        }
    }
    set_number(whole, "unmatched_pairs", MIN(unmatched, number_in(part, "unmatched_pairs")));
    return whole;
}

static int compare_untried(const void *a, const void *b)
{
    json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
    json_int_t more = number_in(right, "alternatives") - number_in(right, "tried") -
                      number_in(left, "alternatives") + number_in(left, "tried");
    return (more > 0) - (more < 0);
}

static void append_rest(GString *text, json_int_t count, json_int_t shown)
{
    if (count > shown)
        g_string_append_printf(text, "\n  and %s more, which --json lists", DECIMAL(count - shown));
}

static void report_lines(json_t *json, struct report *report)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    size_t index;
    json_t *line;
    json_array_foreach (json_object_get(json, "lines"), index, line)
        g_ptr_array_add(lines, line);
    g_ptr_array_sort(lines, compare_untried);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < MIN(lines->len, LINES_SHOWN); i++) {
        line = lines->pdata[i];
        g_string_append_printf(text, "\n  %s of %s at %s, %s", DECIMAL(number_in(line, "tried")),
                               DECIMAL(number_in(line, "alternatives")), text_in(line, "place"),
                               text_in(line, "call"));
    }
    append_rest(text, lines->len, LINES_SHOWN);
    report_remark(
        report, "tried: at least %s of the %s alternatives to the default run's choices%s",
        DECIMAL(number_in(json, "tried")), DECIMAL(number_in(json, "alternatives")), text->str);
}

static void report_pairs(json_t *json, struct report *report)
{
    json_t *pairs = json_object_get(json, "pairs");
    json_int_t count = number_in(json, "unmatched_pairs");
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(json_array_size(pairs), PAIRS_SHOWN); i++) {
        json_t *pair = json_array_get(pairs, i);
        g_string_append_printf(
            text, "\n  rank %s at %s to rank %s at %s", DECIMAL(number_in(pair, "sender")),
            text_in(json_object_get(pair, "send"), "place"), DECIMAL(number_in(pair, "receiver")),
            text_in(json_object_get(pair, "receive"), "place"));
    }
    append_rest(text, count, PAIRS_SHOWN);
    if (count > 0)
        report_remark(report, "never matched: %s pair%s of sender and receiver that could%s",
                      DECIMAL(count), count == 1 ? "" : "s", text->str);
}

void coverage_report(json_t *json, struct report *report)
{
    json_object_set_new(report->extra, "coverage", json);
    if (report_has_failed(report) || number_in(json, "alternatives") == 0)
        return;
    report_lines(json, report);
    report_pairs(json, report);
}
