#include "tools/record/transcribe.h"

#include "checker/schedule/schedule.h"
#include "core/system/files.h"

/* A rank that hangs may poll for hours. A replay needs only so many of those polls. */
enum { IDLE_POLLS_KEPT = 10000 };
enum { VALUES_PER_LINE = 32 };

enum meaning { VALUE_IS_ANSWER, VALUE_IS_PART, VALUE_IS_TRIES };

static const struct {
    enum choice_kind kind;
    enum meaning meaning;
    int answer;
} readings[NOTE_KINDS] = {
    [NOTE_MATCHED] = {CHOICE_MATCH, VALUE_IS_ANSWER},
    [NOTE_COMPLETED] = {CHOICE_ANY, VALUE_IS_ANSWER},
    [NOTE_READY] = {CHOICE_READY, VALUE_IS_PART, true},
    [NOTE_PASSED_OVER] = {CHOICE_READY, VALUE_IS_PART, false},
    [NOTE_NOT_MATCHED] = {CHOICE_MATCH, VALUE_IS_TRIES, CHOICE_NONE},
    [NOTE_NOT_COMPLETED] = {CHOICE_ANY, VALUE_IS_TRIES, CHOICE_NONE},
    [NOTE_NOT_READY] = {CHOICE_READY, VALUE_IS_TRIES, false},
    [NOTE_CANCELLED] = {CHOICE_WITHHOLD, VALUE_IS_PART, true},
    [NOTE_NOT_CANCELLED] = {CHOICE_CANCEL, VALUE_IS_PART, false},
    [NOTE_SENDING] = {CHOICE_BUFFER, VALUE_IS_PART, false},
    [NOTE_IN_COLLECTIVE] = {CHOICE_SYNC, VALUE_IS_PART, true},
};

/* One call of one thread. Its latest line stays open, since the next note may continue it. */
struct transcribed_call {
    uint32_t nth, misses; /* of the latest poll in vain */
    struct answer line;
    int values[VALUES_PER_LINE];
    uint32_t value_count;
};

struct transcriber {
    const struct log *log;
    GPtrArray *threads; /* of RECORDED_CALLS calls each, or NULL */
    GString *text;
    uint64_t count;
};

static void close_line(struct transcriber *transcriber, struct transcribed_call *call)
{
    if (call->value_count == 0)
        return;
    answers_format(&call->line, call->values, call->value_count, transcriber->text);
    g_string_append_c(transcriber->text, '\n');
    transcriber->count += call->value_count;
    call->value_count = 0;
}

/* Nearly all notes of a long run do, so this is settled before an answer is made. */
static bool continues_list(const struct transcribed_call *call, const struct note *note)
{
    const struct answer *line = &call->line;
    bool has_same_part =
        readings[note->kind].meaning == VALUE_IS_ANSWER ||
        (readings[note->kind].meaning == VALUE_IS_PART && (uint32_t)note->value == line->part);
    return call->value_count > 0 && call->value_count < VALUES_PER_LINE && has_same_part &&
           readings[note->kind].kind == line->kind && line->last_attempt == 1 &&
           note->nth == line->name.nth + call->value_count && note->nth != call->nth;
}

static int value_of(const struct note *note)
{
    return readings[note->kind].meaning == VALUE_IS_ANSWER ? note->value
                                                           : readings[note->kind].answer;
}

static bool continues_tries(const struct transcribed_call *call, const struct answer *answer)
{
    const struct answer *line = &call->line;
    return call->value_count == 1 && answer->value == line->value &&
           answer->name.attempt == line->last_attempt + 1 && answer_same_choice(answer, line);
}

static void add_answer(struct transcriber *transcriber, struct transcribed_call *call,
                       const struct answer *answer)
{
    if (continues_tries(call, answer)) {
        call->line.last_attempt = answer->last_attempt;
        return;
    }
    close_line(transcriber, call);
    call->line = *answer;
    call->values[call->value_count++] = answer->value;
}

static struct transcribed_call *call_of(struct transcriber *transcriber, const struct note *note)
{
    if (note->thread >= transcriber->threads->len)
        g_ptr_array_set_size(transcriber->threads, note->thread + 1);
    void **calls = &transcriber->threads->pdata[note->thread];
    if (!*calls)
        *calls = g_new0(struct transcribed_call, RECORDED_CALLS);
    return (struct transcribed_call *)*calls + note->call;
}

static bool add_note(struct transcriber *transcriber, const struct note *note, bool is_idle,
                     GError **error)
{
    if (note->kind >= NOTE_KINDS || note->call >= RECORDED_CALLS || note->nth == 0 ||
        note->value < note_is_miss(note))
        return refuse(error, "%s is damaged", transcriber->log->path);
    struct transcribed_call *call = call_of(transcriber, note);
    if (continues_list(call, note)) {
        call->values[call->value_count++] = value_of(note);
        return true;
    }
    uint32_t attempt = call->nth == note->nth ? call->misses + 1 : 1;
    enum meaning meaning = readings[note->kind].meaning;
    struct answer answer = {
        .rank = transcriber->log->header->rank,
        .thread = note->thread,
        .name = {recorded_call_names[note->call], note->nth, attempt},
        .last_attempt = attempt,
        .kind = readings[note->kind].kind,
        .part = meaning == VALUE_IS_PART ? (uint32_t)note->value : 0,
        .value = value_of(note),
    };
    if (meaning == VALUE_IS_TRIES) {
        uint32_t tries = (uint32_t)(is_idle ? MIN(note->value, IDLE_POLLS_KEPT) : note->value);
        if (tries >= UINT32_MAX - attempt)
            return is_idle || refuse(error,
                                     "rank %d called %s in vain more often than a schedule "
                                     "can count",
                                     answer.rank, answer.name.call);
        call->nth = note->nth;
        call->misses = answer.last_attempt = attempt + tries - 1;
    }
    add_answer(transcriber, call, &answer);
    return true;
}

bool transcribe(const struct log *log, GString *text, uint64_t *count, GError **error)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func(g_free);
    struct transcriber transcriber = {log, threads, text};
    for (size_t i = 0; i < log->note_count; i++) {
        struct note note = log->notes[i];
        bool is_idle = i >= log->header->idle_from;
        if (note.kind != NOTE_BLANK && !add_note(&transcriber, &note, is_idle, error))
            return false;
    }
    for (guint i = 0; i < threads->len; i++)
        for (int call = 0; threads->pdata[i] && call < RECORDED_CALLS; call++)
            close_line(&transcriber, (struct transcribed_call *)threads->pdata[i] + call);
    *count += transcriber.count;
    return true;
}
