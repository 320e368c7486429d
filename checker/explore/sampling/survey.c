#include "checker/explore/sampling/survey.h"

#include "checker/explore/run_limit.h"

#include <mpi.h>
#include <string.h>

/* A longer message may still be on its way into the heap. */
enum { OPERATION_LIMIT = 1 << 19, READABLE_BYTES = 1 << 16 };

static bool is_one_of(uint32_t basic, MPI_Datatype a, MPI_Datatype b, MPI_Datatype c)
{
    return basic == (uintptr_t)a || basic == (uintptr_t)b || basic == (uintptr_t)c;
}

static void read_words(uint32_t words[SURVEY_WORDS], const struct world *world,
                       const struct completion *message)
{
    enum { FLOAT_SCALE_SHIFT = 25, DOUBLE_SCALE_SHIFT = 22 };
    memcpy(words, payload_data(world->setup.heap, &message->payload),
           MIN(message->payload.bytes, SURVEY_WORDS * sizeof *words));
    uint32_t basic = message->signature.basic;
    bool doubles = is_one_of(basic, MPI_DOUBLE, MPI_DOUBLE_PRECISION, MPI_REAL8);
    bool floats = is_one_of(basic, MPI_FLOAT, MPI_REAL, MPI_REAL4);
    for (int i = 0; i < SURVEY_WORDS && (doubles || floats); i++)
        words[i] =
            floats ? words[i] >> FLOAT_SCALE_SHIFT : i % 2 * (words[i] >> DOUBLE_SCALE_SHIFT);
}

static void started(struct observer *observer, const struct operation *operation)
{
    struct survey *survey = CONTAINER_OF(observer, struct survey, observer);
    if (survey->has_ended)
        g_array_set_size(survey->operations, 0);
    survey->has_ended = false;
    if (survey->operations->len == OPERATION_LIMIT)
        return;
    struct surveyed added = {operation->name, operation->bytes};
    if (operation->class->kind == OPERATION_SEND && added.bytes > 0 &&
        added.bytes <= READABLE_BYTES)
        read_words(added.words, observer->world, &operation->result);
    g_array_append_val(survey->operations, added);
}

static void resumed(struct observer *observer, const struct thread *thread)
{
    struct survey *survey = CONTAINER_OF(observer, struct survey, observer);
    survey->polls = MAX(survey->polls, run_limit_polls(thread));
}

static void run_ended(struct observer *observer)
{
    CONTAINER_OF(observer, struct survey, observer)->has_ended = true;
}

void survey_init(struct survey *survey)
{
    *survey = (struct survey){{.started = started, .resumed = resumed, .run_ended = run_ended},
                              g_array_new(false, false, sizeof(struct surveyed))};
}

void survey_clear(struct survey *survey)
{
    g_clear_pointer(&survey->operations, g_array_unref);
}

const struct surveyed *survey_at(const struct survey *survey, int operation)
{
    return (guint)operation < survey->operations->len
               ? &g_array_index(survey->operations, struct surveyed, operation)
               : NULL;
}
