#include "checker/symbols/symbols.h"

#include "checker/symbols/debug_info.h"
#include "checker/symbols/source.h"

#include <fnmatch.h>
#include <string.h>

static char *shown_from; /* ends in a slash */

void symbols_show_from(const char *folder)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_free(shown_from);
    shown_from = g_build_filename(absolute, "/", NULL);
}

static bool matches_any(const char *text, const char *const *patterns)
{
    for (; text && *patterns; patterns++)
        if (fnmatch(*patterns, text, 0) == 0)
            return true;
    return false;
}

static bool is_installed(const char *path)
{
    return matches_any(path, ARGUMENTS("/usr/lib*", "/usr/bin/*", "/usr/include/*", "/usr/share/*",
                                       "/lib/*", "/lib64/*", "/bin/*", "*/lib/python?.*/*",
                                       "*/libpython?.*", "*/bin/python*", "<*>"));
}

/* mpi4py's module counts too: it is the script that makes the calls, and owns what they make. */
static bool is_mpisim(const char *module)
{
    return matches_any(module, ARGUMENTS("libmpisim*", "libmpi.so*", "libmpi_*.so*", "libmpich*",
                                         "libmpifort*", "MPI.*.so"));
}

/* Their lines say nothing about the program, and would make a report depend on which debug
 * packages a machine has. */
static bool is_system_runtime(const char *module)
{
    return matches_any(module,
                       ARGUMENTS("libc.so*", "ld-linux*", "libstdc++*", "libgcc_s*", "libgfortran*",
                                 "libgomp*", "libomp*", "lib?san.so*", "libpython*", "python*"));
}

const struct site_frame *symbols_caller(const struct site *site)
{
    for (int i = 0; i < site->frame_count; i++) {
        g_autofree char *module = g_path_get_basename(site->frames[i].path);
        if (site->frames[i].line || !is_mpisim(module))
            return &site->frames[i];
    }
    return NULL;
}

static bool is_start_up(const struct frame *frame)
{
    return matches_any(frame->function,
                       ARGUMENTS("_start", "__libc_start_*", "start_thread", "__clone*", "clone*"));
}

static void name_file(struct frame *frame)
{
    if (!frame->path || frame->line <= 0) {
        frame->path = NULL;
        frame->line = 0;
        return;
    }
    bool inside = g_str_has_prefix(frame->path, shown_from);
    frame->file = g_intern_string(frame->path + (inside ? strlen(shown_from) : 0));
    frame->third_party |= is_installed(frame->path);
}

static void append_script_frame(const struct site_frame *given, GArray *frames)
{
    g_autofree char *path = g_canonicalize_filename(given->path, shown_from);
    struct frame frame = {.path = g_intern_string(path),
                          .function = given->function,
                          .line = given->line,
                          .third_party =
                              is_installed(given->path) || !g_file_test(path, G_FILE_TEST_EXISTS)};
    name_file(&frame);
    g_array_append_val(frames, frame);
}

static bool line_matches(struct frame frame, int line, const char *pattern)
{
    frame.line = line;
    const char *text = source_line(&frame);
    return text && g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* gfortran gives the last line of a statement, and a reader looks for the one that names the call.
 */
static void leave_continuation(struct frame *frame)
{
    bool is_fixed = g_regex_match_simple("\\.(f|for|ftn)$", frame->path, G_REGEX_CASELESS, 0);
    while (frame->line > 1 && !line_matches(*frame, frame->line, "^[^!]*\\bcall\\b") &&
           (is_fixed ? line_matches(*frame, frame->line, "^ {5}[^ 0]")
                     : line_matches(*frame, frame->line - 1, "^[^!]*&\\s*(!.*)?$")))
        frame->line--;
}

static GArray *resolve_address(const struct site_frame *given)
{
    GArray *frames = g_array_new(false, false, sizeof(struct frame));
    g_autofree char *module = g_path_get_basename(given->path);
    if (is_mpisim(module))
        return frames;

    /* A return address is just past its call. */
    debug_info_frames(given->path, given->offset - 1, is_system_runtime(module), frames);
    for (guint i = 0; i < frames->len; i++) {
        struct frame *frame = &g_array_index(frames, struct frame, i);
        frame->module = g_intern_string(module);
        frame->offset = given->offset;
        name_file(frame);
        bool has_source = frame->path && g_file_test(frame->path, G_FILE_TEST_EXISTS);
        if (has_source && frame_is_fortran(frame))
            leave_continuation(frame);
        frame->third_party |=
            is_installed(given->path) || (frame_is_in_library(frame) && !has_source);
    }
    return frames;
}

/* Stacks share most of their addresses. */
static void append_machine_frames(const struct site_frame *given, GArray *frames)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strjoin(" ", DECIMAL(given->offset), given->path, NULL);
    GArray *resolved = g_hash_table_lookup(known, key);
    if (!resolved)
        g_hash_table_insert(known, g_steal_pointer(&key), resolved = resolve_address(given));
    g_array_append_vals(frames, resolved->data, resolved->len);
}

static void drop_start_up(GArray *frames)
{
    /* The last frame of a stripped program is its _start. */
    if (frames->len > 2 && is_start_up(&g_array_index(frames, struct frame, frames->len - 2)))
        g_array_set_size(frames, frames->len - 1);
    for (guint i = frames->len; i-- > 1;) {
        const struct frame *frame = &g_array_index(frames, struct frame, i);
        if (!is_start_up(frame) && !matches_any(frame->module, ARGUMENTS("libc.so*", "ld-linux*")))
            break;
        g_array_set_size(frames, i);
    }
}

/* gfortran calls the main program from a main of its own making, which it puts at the last line. */
static void drop_fortran_main(GArray *frames)
{
    const struct frame *last =
        frames->len > 1 ? &g_array_index(frames, struct frame, frames->len - 1) : NULL;
    if (last && g_strcmp0(last->function, "main") == 0 &&
        (g_strcmp0(last[-1].function, "MAIN__") == 0 || frame_is_fortran(last)))
        g_array_set_size(frames, frames->len - 1);
}

/* Python itself finalizes MPI and frees objects, and its script's lines say where. */
static void drop_interpreter(GArray *frames)
{
    if (frames->len == 0 || g_array_index(frames, struct frame, frames->len - 1).module)
        return;
    for (guint i = frames->len; i-- > 0;)
        if (matches_any(g_array_index(frames, struct frame, i).module,
                        ARGUMENTS("libpython*", "python*")))
            g_array_remove_index(frames, i);
}

static int usefulness(const struct frame *frame)
{
    return 2 * !frame->third_party + (frame->line > 0);
}

static struct backtrace *resolve(const struct site *site)
{
    if (!shown_from)
        symbols_show_from(".");
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(struct frame));
    for (int i = 0; site && i < site->frame_count; i++) {
        if (site->frames[i].line)
            append_script_frame(&site->frames[i], frames);
        else
            append_machine_frames(&site->frames[i], frames);
    }
    drop_start_up(frames);
    drop_fortran_main(frames);
    drop_interpreter(frames);

    struct backtrace *backtrace = backtrace_new((int)frames->len);
    for (int i = 0; i < backtrace->count; i++) {
        backtrace->frames[i] = g_array_index(frames, struct frame, i);
        if (usefulness(&backtrace->frames[i]) > usefulness(backtrace_frame(backtrace)))
            backtrace->nearest = i;
    }
    return backtrace;
}

const struct backtrace *symbols_backtrace(const struct site *site)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    struct backtrace *backtrace = g_hash_table_lookup(known, site);
    if (!backtrace) {
        backtrace = resolve(site);
        g_hash_table_insert(known, (void *)site, backtrace);
    }
    return backtrace;
}

const struct frame *symbols_frame(const struct site *site)
{
    return backtrace_frame(symbols_backtrace(site));
}

struct backtrace *backtrace_new(int count)
{
    struct backtrace *backtrace = g_malloc0(sizeof *backtrace + count * sizeof(struct frame));
    backtrace->count = count;
    return backtrace;
}

const struct frame *backtrace_frame(const struct backtrace *backtrace)
{
    static const struct frame nowhere;
    return backtrace->count ? &backtrace->frames[backtrace->nearest] : &nowhere;
}

int backtrace_call_frames(const struct backtrace *backtrace)
{
    int count = backtrace->nearest;
    while (count < backtrace->count - 1 && frame_is_in_library(&backtrace->frames[count]))
        count++;
    const struct frame *last = &backtrace->frames[count];
    while (++count < backtrace->count && last->module &&
           backtrace->frames[count].module == last->module &&
           backtrace->frames[count].offset == last->offset)
        continue;
    return MIN(count, backtrace->count);
}

bool frame_is_fortran(const struct frame *frame)
{
    return matches_any(frame->path, ARGUMENTS("*.[fF]", "*.[fF][0-9][0-9]", "*.for", "*.ftn"));
}

bool frame_is_in_openmp(const struct frame *frame)
{
    return matches_any(frame->module, ARGUMENTS("libgomp*", "libomp*", "libiomp*"));
}

bool frame_is_in_library(const struct frame *frame)
{
    return matches_any(frame->module, ARGUMENTS("*.so", "*.so.*"));
}

char *frame_describe(const struct frame *frame)
{
    if (frame->line)
        return g_strdup_printf("%s:%d", frame->file, frame->line);
    if (frame->module && !frame->function && frame->offset)
        return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", frame->module, frame->offset);
    return g_strdup(frame->module ? frame->module : "an unknown place");
}
