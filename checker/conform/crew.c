#include "checker/conform/crew.h"

struct crew {
    const struct library *library;
    int repeats;
    GThreadPool *pool;
    GAsyncQueue *news;    /* examinations, as they finish */
    GHashTable *finished; /* those taken from `news` */
};

static void work(void *examination, void *data)
{
    struct crew *crew = data;
    examination_run(examination, crew->library, crew->repeats);
    g_async_queue_push(crew->news, examination);
}

struct crew *crew_start(const GPtrArray *examinations, const struct library *library, int repeats,
                        int jobs)
{
    struct crew *crew = g_new(struct crew, 1);
    *crew = (struct crew){library, repeats, g_thread_pool_new(work, crew, jobs, false, NULL),
                          g_async_queue_new(), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < examinations->len; i++)
        g_thread_pool_push(crew->pool, examinations->pdata[i], NULL);
    return crew;
}

void crew_await(struct crew *crew, const struct examination *examination)
{
    while (!g_hash_table_contains(crew->finished, examination))
        g_hash_table_add(crew->finished, g_async_queue_pop(crew->news));
}

void crew_free(struct crew *crew)
{
    g_thread_pool_free(crew->pool, false, true);
    g_async_queue_unref(crew->news);
    g_hash_table_unref(crew->finished);
    g_free(crew);
}
