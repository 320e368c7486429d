#include "core/rank/state/mappings.h"

#include "core/rank/identity/ids.h"
#include "core/rank/transport/link.h"
#include "core/wire/watch_filter.h"

#include <fcntl.h>
#include <link.h>
#include <linux/rseq.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TEXT_BYTES = 1 << 18, THREAD_HEAD_BYTES = 1024, STREAM_BYTES = 216 };

/* glibc's struct malloc_state, since 2.27. The ring of arenas has only this one. */
enum { ARENA_BYTES = 2200, ARENA_NEXT_OFFSET = 2160 };

extern const ptrdiff_t __rseq_offset __attribute__((weak)); /* NOLINT: glibc's name, since 2.35 */

BULKY static char text[TEXT_BYTES];

struct survey {
    struct mappings *mappings;
    struct range library;
};

static void add_bookkeeping(struct mappings *mappings, const void *start, size_t bytes)
{
    if (mappings->bookkeeping_count < BOOKKEEPING_LIMIT)
        mappings->bookkeeping[mappings->bookkeeping_count++] =
            (struct range){(intptr_t)start, (intptr_t)start + (intptr_t)bytes};
}

__attribute__((no_sanitize("address"))) static void find_arena(struct mappings *mappings,
                                                               struct range data)
{
    const intptr_t *word = as_pointer((data.start + 7) & ~(intptr_t)7);
    for (; (intptr_t)(word + 1) <= data.end; word++) {
        if (*word == (intptr_t)word - ARENA_NEXT_OFFSET) {
            add_bookkeeping(mappings, as_pointer(*word), ARENA_BYTES);
            return;
        }
    }
}

static int visit_module(struct dl_phdr_info *module, size_t size, void *data)
{
    struct survey *survey = data;
    struct range whole = {INTPTR_MAX, 0};
    size_t thread_bytes = 0;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &module->dlpi_phdr[i];
        intptr_t start = (intptr_t)(module->dlpi_addr + header->p_vaddr);
        struct range segment = {start, start + (intptr_t)header->p_memsz};
        if (header->p_type == PT_TLS)
            thread_bytes = header->p_memsz;
        if (header->p_type != PT_LOAD)
            continue;
        whole = ranges_joined(whole, segment);
        if (header->p_flags & PF_W && strstr(module->dlpi_name, "/libc.so."))
            find_arena(survey->mappings, segment);
    }
    if (range_holds(whole, (intptr_t)text)) {
        intptr_t page = getpagesize();
        survey->library = (struct range){whole.start, (whole.end + page - 1) / page * page};
        add_bookkeeping(survey->mappings, module->dlpi_tls_data, thread_bytes);
    }
    return 0;
}

__attribute__((no_sanitize("address"))) static void find_kernels_words(struct mappings *mappings)
{
    if (&__rseq_offset)
        add_bookkeeping(mappings, (char *)__builtin_thread_pointer() + __rseq_offset,
                        sizeof(struct rseq));
    /* The number of the only thread is that of the process. */
    const int *words = as_pointer((intptr_t)pthread_self());
    int number = ids_real_pid();
    for (size_t i = 0; i < THREAD_HEAD_BYTES / sizeof *words; i++) {
        if (words[i] == number) {
            add_bookkeeping(mappings, &words[i], sizeof *words);
            return;
        }
    }
}

static bool add_data(struct mappings *mappings, struct range range)
{
    if (range.start >= range.end)
        return true;
    if (mappings->data_count == MAPPING_LIMIT)
        return false;
    mappings->data[mappings->data_count++] = range;
    return true;
}

static bool add_line(const struct survey *survey, char *line)
{
    struct mappings *mappings = survey->mappings;
    struct range range = {.start = (intptr_t)strtoull(line, &line, 16)};
    range.end = (intptr_t)strtoull(line + 1, &line, 16);
    bool is_readable = line[1] == 'r', is_writable = line[2] == 'w', is_shared = line[4] == 's';
    const char *name = strpbrk(line, "/[");
    if (name && strcmp(name, "[stack]") == 0) {
        mappings->stack_end = range.end;
        return true;
    }
    if (name && strcmp(name, "[heap]") == 0) {
        mappings->heap_start = smaller(mappings->heap_start, range.start);
        return true;
    }
    if (range.start == (intptr_t)link_channel() || !is_readable || (name && !is_writable))
        return true;
    if (is_shared)
        return false;
    /* The kernel joins neighbours, so a part that is left out may be only the start of a line. */
    if (range.start == (intptr_t)filter_counter(0, false))
        range.start += FILTER_BYTES;
    if (!ranges_meet(range, survey->library))
        return add_data(mappings, range);
    return add_data(mappings, (struct range){range.start, survey->library.start}) &&
           add_data(mappings, (struct range){survey->library.end, range.end});
}

int64_t mappings_read(struct mappings *mappings)
{
    int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    size_t used = 0;
    for (ssize_t got; (got = read(file, text + used, sizeof text - 1 - used)) > 0;)
        used += (size_t)got;
    close(file);
    text[used] = '\0';

    mappings->data_count = mappings->bookkeeping_count = 0;
    mappings->heap_start = (intptr_t)sbrk(0);
    struct survey survey = {mappings};
    dl_iterate_phdr(visit_module, &survey);
    find_kernels_words(mappings);
    add_bookkeeping(mappings, stdout, STREAM_BYTES);
    add_bookkeeping(mappings, stderr, STREAM_BYTES);

    char *rest = text;
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        if (!add_line(&survey, line))
            return 0;
    return used < sizeof text - 1 ? (int64_t)used : 0;
}
