/* Holds the interval tree against a plain array, over random additions and removals. */
#include "core/common/intervals.h"
#include "tests/unit/unit.h"

#include <glib.h>

enum { INTERVALS = 300, STEPS = 20000, SPACE = 5000, SEED = 11 };

static struct range random_range(GRand *random)
{
    intptr_t start = g_rand_int_range(random, 0, SPACE);
    return (struct range){start,
                          start + g_rand_int_range(random, 1, g_rand_boolean(random) ? 4 : 90)};
}

struct visit {
    int count;
    intptr_t first_start, last_start;
};

static bool count_in_order(void *context, struct interval *interval)
{
    struct visit *visit = context;
    assert_true(visit->count == 0 || interval->range.start >= visit->last_start);
    visit->last_start = interval->range.start;
    if (visit->count++ == 0)
        visit->first_start = interval->range.start;
    return true;
}

static void finds_what_a_scan_finds(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    struct intervals set = {0};
    struct interval intervals[INTERVALS];
    bool present[INTERVALS] = {0};
    for (int step = 0; step < STEPS; step++) {
        int changed = g_rand_int_range(random, 0, INTERVALS);
        if (present[changed]) {
            intervals_remove(&set, &intervals[changed]);
        } else {
            intervals[changed].range = random_range(random);
            intervals_add(&set, &intervals[changed]);
        }
        present[changed] = !present[changed];

        struct range query = random_range(random);
        int expected = 0;
        for (int i = 0; i < INTERVALS; i++)
            expected += present[i] && ranges_meet(intervals[i].range, query);
        struct visit visit = {0};
        intervals_visit(&set, query, count_in_order, &visit);
        assert_int_equal(visit.count, expected);
        const struct interval *first = intervals_find(&set, query);
        assert_int_equal(first ? first->range.start : -1, expected ? visit.first_start : -1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_what_a_scan_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
