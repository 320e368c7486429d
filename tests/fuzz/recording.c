#include "tests/fuzz/recording.h"

#include "tools/record/transcribe.h"

enum { NOTES = 2 * NOTE_KINDS };

struct sample {
    struct log_header header;
    char text[16];
    struct note notes[NOTES];
};

void recording_feed(const GByteArray *input)
{
    struct sample sample = {{LOG_MAGIC, LOG_VERSION, RECORDED_CALLS_DIGEST, .ranks = 1,
                             .text_bytes = sizeof sample.text,
                             .notes_offset = offsetof(struct sample, notes), .idle_from = LOG_BUSY},
                            "/tmp\0./app\0word"};
    for (uint32_t i = 0; i < NOTES; i++)
        sample.notes[i] = (struct note){.kind = (uint8_t)(i / 2), .nth = i + 1, .value = 1};
    for (size_t i = 0; i < MIN(input->len, sizeof sample); i++)
        ((guint8 *)&sample)[i] ^= input->data[i];
    g_assert_true(g_file_set_contents_full("rank-0-sample" LOG_SUFFIX, (const char *)&sample,
                                           (gssize)MIN(input->len, sizeof sample),
                                           G_FILE_SET_CONTENTS_NONE, 0666, NULL));

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) logs = logs_read(".", &error);
    g_autoptr(GString) text = g_string_new(NULL);
    bool taken = logs && transcribe(logs->pdata[0], text, &(uint64_t){0}, &error);
    g_assert_true(taken == !error);
}
