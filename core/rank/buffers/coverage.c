#include "core/rank/buffers/coverage.h"

#include "core/rank/buffers/watch.h"
#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/call/valgrind.h"

#include <string.h>

/* Checking a buffer costs about as much as filling it. A loop that receives short messages into a
 * huge one would pay that for nothing, so in the end only the part that is in use is checked. */
enum { ALWAYS_COVERED_BYTES = 1 << 16, SPARSE_FACTOR = 8 };
#define UNFILLED_BUDGET_BYTES (INT64_C(4) << 30)

struct site_use {
    int64_t unfilled_bytes, longest_bytes;
    bool is_known, is_cut;
};

static struct site_use *use_at(site_id site)
{
    static struct site_use *uses;
    static size_t count;
    if (site >= count) {
        size_t more = site + 1;
        uses = memory_resize(uses, count + more, sizeof *uses);
        memset(uses + count, 0, more * sizeof *uses);
        count += more;
    }
    return &uses[site];
}

void coverage_note_message(site_id site, int64_t bytes, int64_t room)
{
    if (room <= ALWAYS_COVERED_BYTES)
        return;
    struct site_use *use = use_at(site);
    use->longest_bytes = larger(use->longest_bytes, bytes);
    if (bytes < room / SPARSE_FACTOR && use->unfilled_bytes < UNFILLED_BUDGET_BYTES)
        use->unfilled_bytes += room - bytes;
}

static void report_unwatched_caller(void)
{
    const char *module = watch_unwatched_module(call_current()->caller);
    if (module)
        call_gap("loads and stores of %s were not watched while its receive buffer was pending",
                 module);
}

int64_t coverage_of(struct buffer buffer, enum access access, site_id site)
{
    static bool knows_valgrind;
    if (!knows_valgrind && under_valgrind())
        call_gap("pending buffers were not checked for changes, since valgrind runs the program");
    knows_valgrind = true;
    if (access == ACCESS_READ)
        return buffer.count;

    struct site_use *use = use_at(site);
    if (!use->is_known)
        report_unwatched_caller();
    use->is_known = true;
    int64_t bytes = larger(2 * use->longest_bytes, ALWAYS_COVERED_BYTES);
    if (use->unfilled_bytes < UNFILLED_BUDGET_BYTES ||
        bytes / buffer.type->size >= buffer.count - 1)
        return buffer.count;
    if (!use->is_cut)
        call_gap("messages fill little of this receive buffer, so after many of them it was "
                 "checked for changes only to twice the length of the longest");
    use->is_cut = true;
    return bytes / buffer.type->size + 1;
}
