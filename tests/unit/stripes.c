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
    return stripes_shifted(stripes_of(runs, count), g_rand_int_range(random, -300, 300));
}

static bool meet_by_scan(struct stripes a, struct stripes b)
{
    for (size_t i = 0; i < a.count; i++)
        for (size_t k = 0; k < b.count; k++)
            if (ranges_meet(stripes_run(&a, i), stripes_run(&b, k)))
                return true;
    return false;
}

static void finds_what_a_scan_finds(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int trial = 0; trial < TRIALS; trial++) {
        struct range runs[2][MOST_RUNS];
        struct stripes a = random_stripes(random, runs[0]), b = random_stripes(random, runs[1]);
        assert_int_equal(stripes_meet(&a, &b), meet_by_scan(a, b));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_what_a_scan_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
