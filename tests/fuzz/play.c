/* play.c: stands in for the processes of a run, by committing their logs. */
#include "checker/buffers/inspector.h"
#include "checker/buffers/wildcards.h"
#include "checker/runner/runner.h"
#include "tests/fuzz/tape.h"
#include "tests/fuzz/target.h"

#include "core/world/engine/world.h"

#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, BLOCK_HEADER_WORDS = 16, STEP_LIMIT = 1 << 20 };

struct play {
    struct runner runner;
    struct world_host host;
    struct tape_header header;
    GPtrArray *rows;
    guint next_row[TAPE_PROCESS_LIMIT];
    struct heap heap;
    struct report *report;
    struct scenario *scenario; /* or NULL */
};

static void take_reply(struct world_host *host, const struct thread *thread,
                       const struct reply *given)
{
    struct heap *heap = &CONTAINER_OF(host, struct play, host)->heap;
    struct reply reply = *given;
    for (uint32_t i = 0; reply.count <= REPLY_COMPLETIONS && i < reply.count; i++)
        payload_release(heap, &reply.completions[i].payload);
    payload_release(heap, &reply.payload);
}

static void kill_process(struct world_host *host, const struct process *process)
{
}

static bool launch(struct world_host *host, const struct process *first, int count, int appnum,
                   char *const *argv, const char *directory)
{
    return first->id + count <= TAPE_PROCESS_LIMIT;
}

static bool access_memory(struct world_host *host, const struct process *process, bool write,
                          const struct range *runs, size_t run_count, void *data)
{
    size_t bytes = 0;
    for (size_t i = 0; i < run_count; i++)
        bytes += (size_t)(runs[i].end - runs[i].start);
    memset(data, 0, bytes);
    return runs->start >= PAGE_BYTES;
}

static const struct row *next_row(struct play *play, int process)
{
    for (guint *next = &play->next_row[process]; *next < play->rows->len;) {
        const struct row *row = play->rows->pdata[(*next)++];
        if (row->process == process)
            return row;
    }
    return NULL;
}

static void commit_row(struct world *world, struct process *process, const struct row *row)
{
    struct heap *heap = world->setup.heap;
    struct entry entry = row->entry;
    if (world->setup.checkpoint && entry.site)
        entry.flags |= ENTRY_OPENS_CALL;
    if (row->forgery != FORGERY_PAYLOAD)
        payload_from(heap, &entry.payload, row->data, row->data_bytes);
    if (row->forgery == FORGERY_HEADER && entry.payload.bytes > PAYLOAD_INLINE_BYTES)
        ((uint32_t *)(heap->base + entry.payload.block))[row->stray_offset % BLOCK_HEADER_WORDS] =
            row->stray_value;
    world_commit(world, process, &entry);
}

static void take_turn(struct play *play, struct world *world, struct process *process)
{
    while (process->running > 0 && world->end == WORLD_GOES_ON) {
        const struct row *row = next_row(play, process->id);
        if (row)
            commit_row(world, process, row);
        else
            world_process_exited(world, process, 0);
    }
}

static void drive(struct play *play, struct world *world)
{
    world_add_job(world, CLAMP(play->header.ranks, 1, TAPE_PROCESS_LIMIT));
    for (int steps = 0; world->end == WORLD_GOES_ON; steps++) {
        struct process *process;
        g_assert_cmpint(steps, <, STEP_LIMIT);
        if (world_next_time(world) == VTIME_NEVER)
            world_stalled(world);
        else if ((process = world_advance(world)))
            take_turn(play, world, process);
    }
    world_conclude(world);
}

static void set_up(struct runner *runner, struct run_setup *setup)
{
    struct play *play = CONTAINER_OF(runner, struct play, runner);
    struct world_setup world = {.settings = SETTINGS_STANDARD,
                                .heap = &play->heap,
                                .host = &play->host,
                                .network = tape_network(),
                                .findings = setup->world.findings,
                                .outlasts_faults = setup->world.outlasts_faults,
                                .inspect = inspect_buffer,
                                .inspect_wildcard = inspect_wildcard};
    if (play->header.strict) {
        world.settings.eager_bytes = -1;
        world.settings.collectives_synchronise = true;
    }
    if (play->scenario)
        scenario_attach(play->scenario, &world);
    setup->world = world;
}

static struct run_result execute(struct runner *runner, struct run_setup *setup)
{
    struct play *play = CONTAINER_OF(runner, struct play, runner);
    /* No sanitizer watches a mapping, so the heap lies between two pages that fault. */
    const size_t mapped = TAPE_HEAP_BYTES + 2 * PAGE_BYTES;
    unsigned char *memory = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    g_assert_no_errno(mprotect(memory + PAGE_BYTES, TAPE_HEAP_BYTES, PROT_READ | PROT_WRITE));
    _Atomic uint64_t used = PAGE_BYTES;
    play->heap = (struct heap){memory + PAGE_BYTES, PAGE_BYTES, TAPE_HEAP_BYTES, &used, 64};
    memset(play->next_row, 0, sizeof play->next_row);

    struct world *world = world_new(&setup->world);
    drive(play, world);
    struct run_result result = run_result_of(world);
    world_free(world);
    munmap(memory, mapped);
    return result;
}

void tape_play_directed(const GByteArray *input, struct scenario *scenario)
{
    struct play play = {.runner = {set_up, execute},
                        .host = {take_reply, kill_process, launch, access_memory},
                        .scenario = scenario};
    play.rows = tape_read(input, &play.header);
    struct report_options options = {.html = play.header.shown == 1 ? "-" : NULL};
    play.runner.report = play.report = report_new("run", &options);
    play.runner.seeded = play.header.seed != 0;
    play.runner.seed = play.header.seed;
    struct run *run = runner_run(
        &play.runner, &(struct run_options){.mode = RUN_REPORTED,
                                            .outlasts_faults = play.header.outlasts_faults,
                                            .guesses_loops = true});
    report_add_findings(play.report, run->findings);
    if (scenario) {
        play.report->judge = &scenario->judge;
        scenario->judge.judge(&scenario->judge, play.report);
    }
    target_render(play.report);
    run_free(run);
    g_ptr_array_unref(play.rows);
}

void tape_play(const GByteArray *input)
{
    tape_play_directed(input, NULL);
}
