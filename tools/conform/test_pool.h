/* test_pool.h: threads that make litmus tests side by side. They mostly wait for other processes.
 */
#ifndef MPISIM_TEST_POOL_H
#define MPISIM_TEST_POOL_H

#include "tools/conform/litmus_test.h"

struct test_pool;

/* Starts on the litmus tests, in order, `jobs` at a time. */
struct test_pool *test_pool_start(const GPtrArray *litmus_tests, const struct library *library,
                                  int repeats, int jobs);

/* Returns once that one is finished. */
void test_pool_await(struct test_pool *test_pool, const struct litmus_test *litmus_test);

/* Waits for all. */
void test_pool_free(struct test_pool *test_pool);

#endif
