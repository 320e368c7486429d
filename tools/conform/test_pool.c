#include "tools/conform/test_pool.h"

struct test_pool {
    const struct library *library;
    int repeats;
    GThreadPool *pool;
    GAsyncQueue *news;    /* litmus tests, as they finish */
    GHashTable *finished; /* those taken from `news` */
};

static void work(void *litmus_test, void *data)
{
    struct test_pool *test_pool = data;
    litmus_test_run(litmus_test, test_pool->library, test_pool->repeats);
    g_async_queue_push(test_pool->news, litmus_test);
}

struct test_pool *test_pool_start(const GPtrArray *litmus_tests, const struct library *library,
                                  int repeats, int jobs)
{
    struct test_pool *test_pool = g_new(struct test_pool, 1);
    *test_pool =
        (struct test_pool){library, repeats, g_thread_pool_new(work, test_pool, jobs, false, NULL),
                           g_async_queue_new(), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < litmus_tests->len; i++)
        g_thread_pool_push(test_pool->pool, litmus_tests->pdata[i], NULL);
    return test_pool;
}

void test_pool_await(struct test_pool *test_pool, const struct litmus_test *litmus_test)
{
    while (!g_hash_table_contains(test_pool->finished, litmus_test))
        g_hash_table_add(test_pool->finished, g_async_queue_pop(test_pool->news));
}

void test_pool_free(struct test_pool *test_pool)
{
    g_thread_pool_free(test_pool->pool, false, true);
    g_async_queue_unref(test_pool->news);
    g_hash_table_unref(test_pool->finished);
    g_free(test_pool);
}
