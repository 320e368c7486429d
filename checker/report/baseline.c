#include "checker/report/baseline.h"

#include "checker/symbols/names.h"
#include "checker/symbols/source.h"

enum { DIGEST_DIGITS = 8 };

/* Installed libraries change by themselves, so they count only on a stack that has nothing else. */
static GPtrArray *lasting_frames(const struct backtrace *backtrace)
{
    GPtrArray *frames = g_ptr_array_new();
    bool has_own = !backtrace_frame(backtrace)->third_party;
    for (int i = backtrace->nearest; i < backtrace->count; i++) {
        const struct frame *frame = &backtrace->frames[i];
        if (frame_is_in_openmp(frame))
            break;
        if (!has_own || !frame->third_party)
            g_ptr_array_add(frames, (void *)frame);
    }
    return frames;
}

static char *module_stem(const char *module)
{
    return g_strndup(module, strcspn(module, "."));
}

static char *frame_name(const struct frame *frame)
{
    if (frame->function)
        return g_strdup(name_shorten(frame->function));
    /* Of what stripped code mentions, only a file's name outlasts edits. */
    if (frame->mention && strchr(frame->mention, '.'))
        return g_strdup(frame->mention);
    return frame->file ? g_path_get_basename(frame->file)
                       : module_stem(frame->module ? frame->module : "?");
}

static char *stack_of(const struct span *span)
{
    g_autoptr(GPtrArray) frames = lasting_frames(span->backtrace);
    GString *text = g_string_new(span->call);
    for (guint i = 0; i < frames->len; i++) {
        g_autofree char *name = frame_name(frames->pdata[i]);
        g_string_append_printf(text, "%s%s", text->len ? " < " : "", name);
    }
    return g_string_free(text, false);
}

static void append_code(GString *text, const struct frame *frame)
{
    const char *comment = g_str_has_suffix(frame->path, ".py")    ? "#"
                          : g_str_has_suffix(frame->path, ".lua") ? "--"
                          : frame_is_fortran(frame)               ? "!"
                                                                  : "//";
    for (const char *at = source_line(frame);
         *at && !g_str_has_prefix(at, comment) && !g_str_has_prefix(at, "/*"); at++)
        if (!g_ascii_isspace(*at))
            g_string_append_c(text, *at);
}

static char *source_of(const struct span *span)
{
    g_autoptr(GPtrArray) frames = lasting_frames(span->backtrace);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < frames->len; i++) {
        const struct frame *frame = frames->pdata[i];
        if (frame->third_party || !frame->line)
            continue;
        if (!source_line(frame))
            return NULL;
        append_code(text, frame);
    }
    return g_strdup(text->str);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* In an order that does not depend on which rank came first. NULL if `describe` gives that. */
static char *join_spans(const struct diagnostic *diagnostic, char *(*describe)(const struct span *))
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        char *text = describe(diagnostic->spans->pdata[i]);
        if (!text)
            return NULL;
        g_ptr_array_add(texts, text);
    }
    g_ptr_array_sort(texts, compare_texts);
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < texts->len; i++)
        if (i == 0 || !g_str_equal(texts->pdata[i], texts->pdata[i - 1]))
            g_string_append_printf(joined, "%s%s", joined->len ? " + " : "",
                                   (char *)texts->pdata[i]);
    return g_string_free(joined, false);
}

/* All the leaks of one kind inside a library are one finding, whoever has called it. */
static const char *leaking_library(const struct diagnostic *diagnostic)
{
    const struct span *first = diagnostic->spans->len ? diagnostic->spans->pdata[0] : NULL;
    return first ? backtrace_leaking_library(first->backtrace, diagnostic->rule) : NULL;
}

char *baseline_stack(const struct diagnostic *diagnostic)
{
    const char *library = leaking_library(diagnostic);
    return library ? module_stem(library) : join_spans(diagnostic, stack_of);
}

char *baseline_source(const struct diagnostic *diagnostic)
{
    g_autofree char *code = leaking_library(diagnostic) ? NULL : join_spans(diagnostic, source_of);
    if (!code || !*code)
        return NULL;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, code, -1);
    return g_strndup(digest, DIGEST_DIGITS);
}
