/* Holds the comparison of stripes against one of every run with every other. */
#include "core/common/stripes.h"
#include "tests/unit/unit.h"

#include <glib.h>

enum { MOST_RUNS = 40, TRIALS = 100000, SEED = 5 };

/* Most are periodic, with few periods to choose from, so that many pairs have the same. */
static struct stripes random_stripes(GRand *random, struct range runs[MOST_RUNS])
{
    int count = g_rand_int_range(random, 1, MOST_RUNS), period = 8 << g_rand_boolean(random);
    int bytes = g_rand_int_range(random, 1, 6);
    intptr_t start = g_rand_int_range(random, 0, 200);
    for (int i = 0; i < count; i++, start += period) {
        start += g_rand_int_range(random, 0, 30) == 0 ? g_rand_int_range(random, 0, 100) : 0;
        runs[i] = (struct range){start, start + bytes};
    }
    struct stripes stripes = stripes_leading(runs, count);
    assert_int_equal(stripes.count, count);
    return stripes;
}

static struct range first_shared_by_scan(struct stripes a, struct stripes b)
{
    for (size_t i = 0; i < a.count; i++)
        for (size_t k = 0; k < b.count; k++)
            if (ranges_meet(a.runs[i], b.runs[k]))
                return ranges_shared(a.runs[i], b.runs[k]);
    return (struct range){0};
}

static void finds_what_a_scan_finds(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int trial = 0; trial < TRIALS; trial++) {
        struct range runs[2][MOST_RUNS];
        struct stripes a = random_stripes(random, runs[0]), b = random_stripes(random, runs[1]);
        struct range found = stripes_first_shared(&a, &b), expected = first_shared_by_scan(a, b);
        assert_memory_equal(&found, &expected, sizeof found);
    }
}

static void ends_where_the_runs_turn_back(void **state)
{
    assert_int_equal(stripes_leading((struct range[]){{0, 2}, {2, 4}, {3, 5}}, 3).count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_what_a_scan_finds),
                                       cmocka_unit_test(ends_where_the_runs_turn_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
