/* Shared clocks against plain vectors, under a seeded mix of raises, joins and copies. */
#include "core/world/order/clock.h"
#include "tests/unit/unit.h"

#include <glib.h>

enum { CLOCKS = 6, STEPS = 20000, SEED = 5 };

/* On both sides of each change in the height of a tree. */
static const int PROCESSES[] = {0, 1, 15, 16, 17, 255, 256, 4095, 4096, 9999, (1 << 20) - 1};

static void behaves_like_vectors(void **state)
{
    g_autoptr(GRand) random_chooser = g_rand_new_with_seed(SEED);
    struct clock *clocks[CLOCKS] = {0};
    uint64_t vectors[CLOCKS][COUNT_OF(PROCESSES)] = {0};
    for (int step = 0; step < STEPS; step++) {
        int own = g_rand_int_range(random_chooser, 0, CLOCKS);
        int other = g_rand_int_range(random_chooser, 0, CLOCKS);
        int action = g_rand_int_range(random_chooser, 0, 8);
        if (action == 0) {
            clock_clear(&clocks[own]);
            memset(vectors[own], 0, sizeof vectors[own]);
        } else if (action < 3) {
            clock_join(&clocks[own], clocks[other]);
            for (size_t i = 0; i < COUNT_OF(PROCESSES); i++)
                vectors[own][i] = MAX(vectors[own][i], vectors[other][i]);
        } else {
            int at = g_rand_int_range(random_chooser, 0, COUNT_OF(PROCESSES));
            uint64_t tick = step + g_rand_int_range(random_chooser, 0, 100);
            clock_raise(&clocks[own], PROCESSES[at], tick);
            vectors[own][at] = MAX(vectors[own][at], tick);
        }
        for (int clock = 0; clock < CLOCKS; clock++)
            for (size_t i = 0; i < COUNT_OF(PROCESSES); i++)
                assert_int_equal(clock_get(clocks[clock], PROCESSES[i]), vectors[clock][i]);
    }
    for (int clock = 0; clock < CLOCKS; clock++)
        clock_clear(&clocks[clock]);
}

static void members_of_a_collective_share_one_clock(void **state)
{
    enum { MEMBERS = 1000 };
    struct clock *members[MEMBERS] = {0};
    struct clock *all = NULL;
    for (int i = 0; i < MEMBERS; i++) {
        clock_raise(&members[i], i, 1);
        clock_join(&all, members[i]);
    }
    for (int i = 0; i < MEMBERS; i++) {
        clock_join(&members[i], all);
        assert_ptr_equal(members[i], all);
        clock_clear(&members[i]);
    }
    clock_clear(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(behaves_like_vectors),
        cmocka_unit_test(members_of_a_collective_share_one_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
