#include "checker/schedule/transcript.h"

#include "core/common/hash.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { KEPT_BYTES = 1 << 22, SHOWN_CHARACTERS = 60 };

struct rank_output {
    XXH64_state_t *state; /* NULL while it is empty */
    GString *text;
    GString *open_line;      /* with timed lines... */
    uint64_t untimed_digest; /* ...and of those before it */
    int rank;
};

static struct rank_output *stream_at(const struct transcript *transcript, guint index)
{
    return index < transcript->streams->len
               ? &g_array_index(transcript->streams, struct rank_output, index)
               : NULL;
}

static uint64_t tally_of(const char *data, size_t bytes)
{
    static uint64_t weights[UCHAR_MAX + 1];
    for (int byte = UCHAR_MAX; weights[0] == 0; byte--)
        weights[byte] = hash_mix(0, (uint64_t)byte);
    uint64_t tally = 0;
    for (size_t i = 0; i < bytes; i++)
        tally += weights[(unsigned char)data[i]];
    return tally;
}

static void keep_whole(struct transcript *transcript, int stream, const char *data, size_t bytes)
{
    if ((transcript->whole->len > 0 && stream != transcript->whole_stream) ||
        transcript->whole->len + bytes > KEPT_BYTES) {
        g_string_free(g_steal_pointer(&transcript->whole), true);
        return;
    }
    transcript->whole_stream = stream;
    g_string_append_len(transcript->whole, data, (gssize)bytes);
}

static void digest_untimed(struct rank_output *stream, const struct timed_lines *timed,
                           const char *data, size_t bytes)
{
    GString *open = g_string_append_len(stream->open_line, data, (gssize)bytes);
    if (!memchr(data, '\n', bytes))
        return;
    const char *rest =
        timed_lines_digest(timed, open->str, open->str + open->len, &stream->untimed_digest);
    g_string_erase(open, 0, rest - open->str);
}

/* The last line may lack its newline. */
static uint64_t finish_untimed(const struct timed_lines *timed, const GString *rest,
                               uint64_t digest, guint index)
{
    g_autoptr(GString) text =
        g_string_append_c(g_string_new_len(rest->str, (gssize)rest->len), '\n');
    timed_lines_digest(timed, text->str, text->str + text->len, &digest);
    return hash_mix(digest, index);
}

/* As %p prints one of the heap, a library or the stack. */
static bool has_address(const char *data, size_t bytes)
{
    enum { DIGITS = 12 };
    const char *end = data + bytes;
    while ((data = memmem(data, (size_t)(end - data), "0x", 2))) {
        const char *start = data += 2;
        while (data < end && g_ascii_isxdigit(*data))
            data++;
        if (data - start == DIGITS)
            return true;
    }
    return false;
}

static void write_down(struct output_sink *sink, const struct process *process, int number,
                       const char *data, size_t bytes)
{
    struct transcript *transcript = CONTAINER_OF(sink, struct transcript, sink);
    guint index = 2 * (guint)process->id + (number == 2);
    if (index >= transcript->streams->len)
        g_array_set_size(transcript->streams, index + 1);
    struct rank_output *stream = stream_at(transcript, index);
    if (!stream->state) {
        *stream = (struct rank_output){g_new(XXH64_state_t, 1), g_string_new(NULL),
                                       g_string_new(NULL), .rank = process->rank};
        XXH64_reset(stream->state, index);
    }
    XXH64_update(stream->state, data, bytes);
    if (transcript->timed)
        digest_untimed(stream, transcript->timed, data, bytes);
    transcript->has_address = transcript->has_address || has_address(data, bytes);
    transcript->tally += tally_of(data, bytes) * (2 * (uint64_t)process->id + 1);
    if (transcript->whole)
        keep_whole(transcript, number, data, bytes);
    if (transcript->keeps == KEEP_BY_RANK && (transcript->kept_bytes += bytes) <= KEPT_BYTES)
        g_string_append_len(stream->text, data, (gssize)bytes);
    if (transcript->next)
        transcript->next->write(transcript->next, process, number, data, bytes);
}

static void started(struct observer *observer, const struct operation *operation)
{
    const struct thread *thread = operation->thread;
    /* How often a loop looks at a shared window depends on real time. */
    bool counts_looks = observer->world->setup.settings.former.looks_are_progress;
    if (operation->class->kind == OPERATION_LOCAL || (operation->only_looks && !counts_looks))
        return;
    uint32_t steps = thread_steps(thread) - (counts_looks ? 0 : thread->uncounted);
    const int64_t call[] = {thread->process->id, steps, operation->class->kind, operation->peer,
                            operation->tag};
    CONTAINER_OF(observer, struct transcript, observer)->calls += XXH64(call, sizeof call, 0);
}

void transcript_init(struct transcript *transcript, struct output_sink *next, enum keeping keeps)
{
    *transcript = (struct transcript){
        .sink = {.write = write_down, .may_join_streams = next && next->may_join_streams},
        .observer = {.started = started},
        .next = next,
        .keeps = keeps,
        .whole = keeps == KEEP_ONE_STREAM ? g_string_new(NULL) : NULL,
        .streams = g_array_new(false, true, sizeof(struct rank_output)),
    };
}

void transcript_clear(struct transcript *transcript)
{
    for (guint i = 0; i < transcript->streams->len; i++) {
        struct rank_output *stream = stream_at(transcript, i);
        if (stream->state) {
            g_string_free(stream->text, true);
            g_string_free(stream->open_line, true);
        }
        g_free(stream->state);
    }
    g_array_unref(transcript->streams);
    if (transcript->whole)
        g_string_free(transcript->whole, true);
}

uint64_t transcript_digest(const struct transcript *transcript)
{
    if (transcript->adopted_digest)
        return transcript->adopted_digest;
    uint64_t digest = 0;
    for (guint i = 0; i < transcript->streams->len; i++) {
        const struct rank_output *stream = stream_at(transcript, i);
        if (stream->state && transcript->timed)
            digest +=
                finish_untimed(transcript->timed, stream->open_line, stream->untimed_digest, i);
        else if (stream->state)
            digest += XXH64_digest(stream->state);
    }
    return digest;
}

char *transcript_digest_text(uint64_t digest)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", digest);
}

static const char *text_at(const struct transcript *transcript, guint index)
{
    const struct rank_output *stream = stream_at(transcript, index);
    return stream && stream->state ? stream->text->str : "";
}

void transcript_find_timed_lines(const struct transcript *transcript,
                                 const struct transcript *other, struct timed_lines *timed)
{
    for (guint i = 0; i < transcript->streams->len; i++)
        timed_lines_learn(timed, text_at(transcript, i), text_at(other, i));
}

bool transcript_adopt_timed_lines(struct transcript *transcript, const struct transcript *kept,
                                  const struct timed_lines *timed)
{
    if (timed_lines_are_empty(timed) || kept->kept_bytes > KEPT_BYTES)
        return false;
    for (guint i = 0; i < kept->streams->len; i++)
        if (stream_at(kept, i)->state)
            transcript->adopted_digest += finish_untimed(timed, stream_at(kept, i)->text, 0, i);
    return true;
}

bool transcript_mask(struct transcript *transcript, const GRegex *regex)
{
    for (guint i = 0; i < transcript->streams->len; i++) {
        GString *text = stream_at(transcript, i)->text;
        char *masked =
            text ? g_regex_replace_literal(regex, text->str, (gssize)text->len, 0, "...", 0, NULL)
                 : NULL;
        if (masked)
            g_string_assign(text, masked);
        g_free(masked);
    }
    return transcript->kept_bytes <= KEPT_BYTES;
}

/* The part of a line around `at`. */
static char *excerpt(const char *text, size_t at)
{
    size_t start = at;
    while (start > 0 && text[start - 1] != '\n' && at - start < SHOWN_CHARACTERS / 2)
        start--;
    size_t length = strcspn(text + start, "\n");
    g_autofree char *valid = g_utf8_make_valid(text + start, (gssize)MIN(length, SHOWN_CHARACTERS));
    return g_strconcat(start > 0 && text[start - 1] != '\n' ? "..." : "", valid,
                       length > SHOWN_CHARACTERS ? "..." : "", NULL);
}

static int line_number(const char *text, size_t at)
{
    int line = 1;
    while (at > 0)
        line += text[--at] == '\n';
    return line;
}

char *transcript_first_difference(const struct transcript *transcript,
                                  const struct transcript *other, size_t *common_bytes)
{
    *common_bytes = 0;
    if (transcript->kept_bytes > KEPT_BYTES || other->kept_bytes > KEPT_BYTES)
        return NULL;
    for (guint i = 0; i < MAX(transcript->streams->len, other->streams->len); i++) {
        const char *mine = text_at(transcript, i);
        const char *theirs = text_at(other, i);
        size_t at = 0;
        while (mine[at] && mine[at] == theirs[at])
            at++;
        *common_bytes += at;
        if (mine[at] == theirs[at])
            continue;
        int rank = stream_at(*mine ? transcript : other, i)->rank;
        if (!mine[at] && (at == 0 || mine[at - 1] == '\n'))
            return g_strdup_printf("rank %d prints no line %d", rank, line_number(mine, at));
        g_autofree char *line = excerpt(mine, at);
        return g_strdup_printf("rank %d prints \"%s\" as line %d", rank, line,
                               line_number(mine, at));
    }
    return NULL;
}
