#include "tools/mark/attempt.h"

#include "checker/report/report.h"
#include "core/system/shipped.h"
#include "core/system/subprocess.h"
#include "tools/compile/language.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

/* For compiling, and for writing the report after --max-time. */
enum { GRACE_SECONDS = 30 };

/* Each line begins with its rank, between two of these. */
#define RANK_SEPARATOR "\x1f"
static const char line_prefix[] = RANK_SEPARATOR "%r" RANK_SEPARATOR;

/* Takes the ranks out of the text, and returns how many different texts they have printed. */
static int strip_ranks(GString *text)
{
    g_string_set_size(text, strlen(text->str));
    g_auto(GStrv) parts = g_strsplit_set(text->str, RANK_SEPARATOR, -1);
    g_autoptr(GHashTable) digests = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_assign(text, parts[0] ? parts[0] : "");
    for (guint i = 1; parts[0] && parts[i] && parts[i + 1]; i += 2) {
        g_string_append(text, parts[i + 1]);
        guint digest = GPOINTER_TO_UINT(g_hash_table_lookup(digests, parts[i]));
        g_hash_table_insert(digests, parts[i],
                            GUINT_TO_POINTER(digest * 31 + g_str_hash(parts[i + 1])));
    }
    g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) each_rank = g_hash_table_get_values(digests);
    for (GList *digest = each_rank; digest; digest = digest->next)
        g_hash_table_add(distinct, digest->data);
    return (int)g_hash_table_size(distinct);
}

struct attempt attempt_make(const char *const *words, const char *json, const char *input,
                            double seconds)
{
    g_autoptr(GPtrArray) line = flags_new();
    g_ptr_array_add(line, shipped_command());
    flags_add(line, ARGUMENTS(words[0], "--private-files"));
    g_ptr_array_add(line, g_strdup_printf("--max-time=%g", seconds));
    if (json) {
        unlink(json);
        flags_add(line, ARGUMENTS("--json", json, "--line-prefix", line_prefix));
    }
    flags_add(line, words + 1);

    int descriptor = input ? open(input, O_RDONLY | O_CLOEXEC) : -1;
    g_auto(Subprocess) mpisim = {.argv = (const char *const *)line->pdata,
                                 .limit_seconds = seconds + GRACE_SECONDS,
                                 .captures = true,
                                 .input = MAX(descriptor, 0)};
    g_autoptr(GError) error = NULL;
    bool started = subprocess_run(&mpisim, &error);
    if (descriptor >= 0)
        close(descriptor);
    struct attempt attempt = {
        .status = !started ? EXIT_UNABLE
                  : mpisim.end == SUBPROCESS_ENDED && WIFEXITED(mpisim.status)
                      ? WEXITSTATUS(mpisim.status)
                      : EXIT_INCONCLUSIVE,
        .report = json ? json_load_file(json, 0, NULL) : NULL,
        .text = g_string_new(started ? mpisim.err->str : error->message),
        .output = g_string_new(mpisim.out->str),
    };
    strip_ranks(attempt.text);
    attempt.voices = strip_ranks(attempt.output);
    return attempt;
}

char *attempt_replay(const char *schedule, double seconds)
{
    struct attempt attempt = attempt_make(ARGUMENTS("replay", schedule), NULL, NULL, seconds);
    char *output = g_strdup(attempt.output->str);
    attempt_clear(&attempt);
    return output;
}

void attempt_clear(struct attempt *attempt)
{
    if (!attempt->text)
        return;
    json_decref(attempt->report);
    g_string_free(attempt->text, true);
    g_string_free(attempt->output, true);
    *attempt = (struct attempt){0};
}

char *output_normalise(const char *output, bool any_order)
{
    g_autoptr(GRegex) spaces = g_regex_new("[ \\t\\r]+", G_REGEX_RAW, 0, NULL);
    g_autofree char *spaced = g_regex_replace_literal(spaces, output, -1, 0, " ", 0, NULL);
    g_auto(GStrv) lines = g_strsplit_set(spaced, "\n", -1);
    g_autoptr(GList) kept = NULL;
    for (guint i = g_strv_length(lines); i-- > 0;)
        if (*g_strstrip(lines[i]))
            kept = g_list_prepend(kept, lines[i]);
    if (any_order)
        kept = g_list_sort(kept, (GCompareFunc)g_strcmp0);
    GString *text = g_string_new(NULL);
    for (GList *each = kept; each; each = each->next)
        g_string_append_c(g_string_append(text, each->data), '\n');
    return g_string_free(text, false);
}
