#include "checker/explore/sampling/sample.h"

#include "checker/explore/clocks.h"
#include "checker/explore/run_limit.h"
#include "checker/explore/sampling/chance.h"
#include "checker/explore/sampling/delayer.h"
#include "checker/explore/sampling/novelty.h"
#include "checker/explore/sampling/shaker.h"
#include "core/system/interruption.h"

/* A sample may be so much longer than the default run, since a loop has to go round for long before
 * it is known to be stuck. */
enum { SPARE_STEPS = 20000, STEPS_PER_RANK = 4096, STEPS_FACTOR = 8 };

/* So many outputs are enough to show that there are several. */
enum { OUTPUTS = 3 };

enum strategy { PREDICT, REFUSE, SHAKE, DELAY, DELAY_OUTLIERS, CONTINUE };

static const enum strategy ROTA[] = {PREDICT,        SHAKE, PREDICT,        REFUSE,
                                     DELAY_OUTLIERS, SHAKE, PREDICT,        DELAY_OUTLIERS,
                                     REFUSE,         DELAY, DELAY_OUTLIERS, CONTINUE};

void sample_memory_init(struct sample_memory *memory, const struct run *run,
                        const struct event_log *event_log)
{
    *memory = (struct sample_memory){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                                     g_hash_table_new(NULL, NULL)};
    novelty_learn(memory->features, event_log);
    g_hash_table_add(memory->faults, NULL);
    g_hash_table_add(memory->faults, GSIZE_TO_POINTER(findings_fingerprint(run->findings)));
    g_hash_table_add(memory->outputs, GSIZE_TO_POINTER(transcript_digest(&run->transcript)));
}

void sample_memory_clear(struct sample_memory *memory)
{
    g_hash_table_unref(memory->features);
    g_hash_table_unref(memory->faults);
    g_hash_table_unref(memory->outputs);
}

bool sample_memory_add(struct sample_memory *memory, const struct sample *sample)
{
    bool is_new = !g_hash_table_contains(memory->faults, GSIZE_TO_POINTER(sample->faults));
    if (sample->output != 0 && g_hash_table_size(memory->outputs) < OUTPUTS)
        is_new |= g_hash_table_add(memory->outputs, GSIZE_TO_POINTER(sample->output));
    return is_new;
}

bool sample_continues(uint64_t number)
{
    return ROTA[number % COUNT_OF(ROTA)] == CONTINUE;
}

/* How many of the samples before it have its strategy. */
static uint64_t turn_of(uint64_t number)
{
    uint64_t turn = 0;
    for (uint64_t i = 0; i < COUNT_OF(ROTA); i++)
        if (ROTA[i] == ROTA[number % COUNT_OF(ROTA)])
            turn += number / COUNT_OF(ROTA) + (i < number % COUNT_OF(ROTA));
    return turn;
}

static struct run *run_steered(const struct sample_options *options, struct run_options steering)
{
    struct run_limit limit =
        run_limit_make(SPARE_STEPS + STEPS_PER_RANK * (uint64_t)options->runner->report->ranks +
                           STEPS_FACTOR * options->steps,
                       options->polls);
    steering.supervisor = &limit.chooser;
    steering.observers[steering.observers[1] ? 2 : 1] = &limit.observer;
    steering.deadline_us = interruption_deadline_us();
    steering.locking = LOCKING_AS_TOLD;
    /* Else a claim that was held back would have no answer, and could take another's turn. */
    steering.outlasts_faults = true;
    steering.skips_unseen_waits = true;
    steering.may_be_void = steering.resumes = true;
    struct run *run = runner_run(options->runner, &steering);
    /* Its answers must not be confirmed: a plain run of them would not end. */
    if (limit.is_stuck)
        run->result.end = WORLD_GAVE_UP;
    return run;
}

static struct run *run_sample(const struct sample_options *options, uint64_t number,
                              const GArray *prefix, struct observer *observer, GArray *answers)
{
    enum strategy strategy = ROTA[number % COUNT_OF(ROTA)];
    uint64_t seed = hash_mix(options->seed, number * options->shards + options->shard);
    uint64_t turn = turn_of(number) * options->shards + options->shard;
    struct run_options steering = {.observers = {observer}};
    if ((strategy == PREDICT && outliers_hasten(options->outliers, turn, seed, answers)) ||
        (strategy == REFUSE && outliers_refuse(options->outliers, turn, answers))) {
        steering.answers = answers;
        return run_steered(options, steering);
    }
    g_autoptr(GHashTable) sends =
        strategy == DELAY_OUTLIERS ? outliers_sends(options->outliers, hash_mix(seed, 1)) : NULL;
    if (strategy == DELAY || sends) {
        struct delayer delayer =
            sends ? delayer_of_sends(seed, options->duration, sends, turn)
                  : delayer_at_random(seed, options->duration, options->operations);
        steering.chooser = &delayer.chooser;
        return run_steered(options, steering);
    }
    struct shaker *shaker = shaker_new(seed, options->operations, prefix);
    steering.answers = prefix;
    steering.chooser = shaker_chooser(shaker);
    steering.observers[1] = shaker_observer(shaker);
    struct run *run = run_steered(options, steering);
    shaker_free(shaker);
    return run;
}

/* A loop that goes round while one message is held back, such as a token's, fills any attached
 * buffer in the end. That tells of the delay, and not of the program. */
static bool is_flooded(const struct sample_options *options, const struct run *run)
{
    if (run->result.operations <= options->operations ||
        !findings_reach(run->findings, SEVERITY_ERROR))
        return false;
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(run->findings);
    for (guint i = 0; i < diagnostics->len; i++)
        if (((struct diagnostic *)diagnostics->pdata[i])->rule == RULE_ID_SEND_BUFFER_FULL)
            return true;
    return false;
}

struct sample *sample_make(const struct sample_options *options, struct sample_memory *memory,
                           uint64_t number, const GArray *prefix)
{
    struct novelty novelty;
    g_autoptr(GArray) given = answers_new();
    struct run *run = NULL;
    do {
        if (run)
            novelty_take_back(&novelty);
        run_free(run);
        novelty_init(&novelty, memory->features);
        g_array_set_size(given, 0);
        run = run_sample(options, number, prefix, &novelty.observer, given);
    } while (run->result.is_void);
    bool is_unfair = is_flooded(options, run) || clocks_explain_failure(options->runner, run);
    enum world_end end = is_unfair ? WORLD_GAVE_UP : run->result.end;
    struct sample *sample = g_new(struct sample, 1);
    *sample = (struct sample){
        .faults = end == WORLD_GAVE_UP ? 0 : findings_fingerprint(run->findings),
        .output = end == WORLD_FINISHED ? transcript_digest(&run->transcript) : 0,
        .fails = end != WORLD_UNSATISFIED && end != WORLD_GAVE_UP &&
                 findings_reach(run->findings, SEVERITY_ERROR),
        .reaches_out = run->result.reaches_out,
        .marks = g_array_new(false, false, sizeof(uint32_t)),
        .features = g_array_ref(novelty.features),
    };
    coverage_list_marks(options->coverage, run->logger.answers, sample->marks);
    bool is_new = sample_memory_add(memory, sample);
    sample->answers =
        is_new || sample->features->len > 0 ? g_array_ref(run->logger.answers) : answers_new();
    run_free(run);
    novelty_clear(&novelty);
    return sample;
}

void sample_free(struct sample *sample)
{
    if (!sample)
        return;
    g_array_unref(sample->marks);
    g_array_unref(sample->features);
    g_clear_pointer(&sample->answers, g_array_unref);
    g_free(sample);
}
