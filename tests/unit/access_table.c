/* Holds the access table against a list of every access that was ever made. */
#include "core/world/access/access_table.h"
#include "tests/unit/unit.h"

enum { PROCESSES = 12, BYTES = 6000, STEPS = 2500, MOST_RUNS = 3, TRIALS = 12 };

struct made {
    struct data_access *access;
    struct range runs[MOST_RUNS];
    int run_count;
};

/* An access is ordered after those of its own process, and after all that came before a barrier. */
struct judge {
    struct race_judge base;
    const struct process *process;
    uint64_t barriers;
};

static bool is_ordered(const struct judge *judge, const struct data_access *earlier)
{
    return earlier->process == judge->process || earlier->completion->end.tick < judge->barriers;
}

static enum race_verdict verdict(const struct race_judge *base, const struct data_access *earlier,
                                 struct range bytes)
{
    return is_ordered(CONTAINER_OF(base, struct judge, base), earlier) ? RACE_ORDERED : RACE_ERROR;
}

static bool race_by_scan(const struct made *made, int count, const struct judge *judge)
{
    const struct made *later = &made[count];
    struct access_kind kind = later->access->kind;
    for (const struct made *each = made; each < later; each++) {
        struct access_kind other = each->access->kind;
        if (is_ordered(judge, each->access) || !(kind.writes || other.writes) ||
            (kind.atomic_group && other.atomic_group))
            continue;
        for (int i = 0; i < each->run_count * later->run_count; i++)
            if (ranges_meet(each->runs[i / later->run_count], later->runs[i % later->run_count]))
                return true;
    }
    return false;
}

static struct made random_access(GRand *random, const struct judge *judge, int writes_in_8)
{
    struct made made = {g_new(struct data_access, 1)};
    *made.access = (struct data_access){.references = 1,
                                        .kind.writes = g_rand_int_range(random, 0, 8) < writes_in_8,
                                        .kind.atomic_group = g_rand_int_range(random, 0, 4) == 0,
                                        .process = judge->process,
                                        .completion = g_rc_box_new0(struct period)};
    made.access->completion->end.tick = judge->barriers;
    made.run_count = g_rand_int_range(random, 1, MOST_RUNS + 1);
    for (int i = 0; i < made.run_count; i++) {
        int start = g_rand_int_range(random, 0, BYTES);
        int longest = g_rand_int_range(random, 0, 150) == 0 ? BYTES / 2 : 4;
        made.runs[i] = (struct range){start, start + g_rand_int_range(random, 1, longest)};
    }
    return made;
}

/* A barrier follows each race, since the table need not report the later ones of those bytes. */
static void finds_the_races_that_a_scan_finds(void **state)
{
    static struct process processes[PROCESSES];
    static struct made made[STEPS];
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(trial);
        struct access_table table = {0};
        struct judge judge = {{verdict}};
        for (int step = 0; step < STEPS; step++) {
            int id = g_rand_int_range(random, 0, 1 + trial % PROCESSES);
            judge.base.viewer = processes[id].id = id;
            judge.process = &processes[id];
            made[step] = random_access(random, &judge, 1 + trial % 7);
            struct race race = access_table_add(&table, made[step].access, made[step].runs,
                                                made[step].run_count, &judge.base);
            assert_int_equal(race.earlier != NULL, race_by_scan(made, step, &judge));
            judge.barriers += race.earlier != NULL;
            g_clear_pointer(&race.earlier, access_release);
        }
        access_table_clear(&table);
        for (int step = 0; step < STEPS; step++) {
            assert_int_equal(made[step].access->references, 1);
            access_release(made[step].access);
        }
    }
}

/* Long combs of writes, whose teeth mostly fall into each other's gaps. */
static void weaves_strided_writes(void **state)
{
    enum { STRIDE = 64, MOST_TEETH = 300, ROWS = 1000 };
    static struct process processes[PROCESSES];
    static struct data_access *writers[ROWS * STRIDE];
    static struct data_access *accesses[STEPS];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct access_table table = {0};
    struct judge judge = {{verdict}};
    for (int step = 0; step < STEPS; step++) {
        int id = g_rand_int_range(random, 0, PROCESSES);
        judge.base.viewer = processes[id].id = id;
        judge.process = &processes[id];
        struct data_access *access = accesses[step] = random_access(random, &judge, 8).access;
        access->kind.atomic_group = 0;
        struct range teeth[MOST_TEETH];
        int count = g_rand_int_range(random, 1, MOST_TEETH), width = g_rand_int_range(random, 1, 3);
        int start = g_rand_int_range(random, 0, (ROWS - count) * STRIDE);
        bool races = false;
        for (int i = 0; i < count; i++) {
            teeth[i] = (struct range){start + i * STRIDE, start + i * STRIDE + width};
            for (intptr_t at = teeth[i].start; at < teeth[i].end; writers[at++] = access)
                races |= writers[at] && !is_ordered(&judge, writers[at]);
        }
        struct race race = access_table_add(&table, access, teeth, count, &judge.base);
        assert_int_equal(race.earlier != NULL, races);
        g_clear_pointer(&race.earlier, access_release);
        judge.barriers += races;
        if (step % 100 == 99) {
            access_table_clear(&table);
            memset((void *)writers, 0, sizeof writers);
        }
    }
    for (int step = 0; step < STEPS; step++) {
        assert_int_equal(accesses[step]->references, 1);
        access_release(accesses[step]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_races_that_a_scan_finds),
                                       cmocka_unit_test(weaves_strided_writes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
