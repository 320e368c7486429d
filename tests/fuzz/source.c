#include "tests/fuzz/source.h"

#include "checker/buffers/spelling.h"

#include <link.h>

struct sample {
    double grid[2][3];
    struct sample *next;
    int count;
};

static __attribute__((noinline)) struct site_frame caller_frame(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return (struct site_frame){.path = g_intern_string(program),
                               .offset =
                                   (uintptr_t)__builtin_return_address(0) - _r_debug.r_map->l_addr};
}

void source_feed(const GByteArray *input)
{
    static volatile struct sample samples[2];
    struct site_frame frame = caller_frame();
    struct scope scope = *scope_at(&frame);
    g_assert_nonnull(
        spelling_parse("samples[1].next->grid[0], 3, MPI_DOUBLE", &scope, 0, 2).expression);

    g_autofree char *text = g_strndup((const char *)input->data, input->len);
    for (int fortran = 0; text && fortran < 2; fortran++) {
        scope.fortran = fortran;
        spelling_parse(text, &scope, 0, 2);
    }
    samples->count++;
}
