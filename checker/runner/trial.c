#include "checker/runner/trial.h"

#include "checker/deadlock/early_locks.h"
#include "checker/deadlock/search.h"
#include "checker/runner/confirm.h"
#include "checker/schedule/random_chooser.h"

enum { BRIEF_LOG_LIMIT = 1 << 14 };

static void run_ended(struct observer *observer)
{
    struct trial *trial = CONTAINER_OF(observer, struct trial, observer);
    const struct world *world = observer->world;
    trial->end = world->end;
    trial->reason = g_strdup(world->reason);
    trial->unordered = world->unordered;
    trial->operations = world->serial;
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        trial->used_mpi |= process->last_site != NULL;
        trial->unordered |= process->threads->len > 1;
        trial->keeps_state |= process->keeps_state;
    }
}

static void judge(struct trial *trial, struct stage *stage, const struct script *script,
                  GPtrArray *candidates)
{
    trial->hidden = confirm_candidates(trial, stage, script, candidates);
    struct finding_sink *sink = findings_sink(trial->findings);
    if (trial->has_doubts)
        finding_gap(sink, NULL, "a suspected deadlock was neither confirmed nor ruled out");
    if (!trial->hidden)
        return;
    trial->deadlock = trial->hidden->answers;
    sink->add(sink, &trial->hidden->finding);
}

static void steer(struct trial *trial, struct world_setup *setup, const struct script *script,
                  struct random_chooser *random_chooser)
{
    if (script->seeded)
        world_setup_add_chooser(setup, &random_chooser->chooser);
    if (script->answers) {
        schedule_chooser_init(&trial->schedule_chooser, script->answers);
        trial->schedule_chooser.skips_polls = script->skips_polls;
        world_setup_add_chooser(setup, &trial->schedule_chooser.chooser);
        world_setup_add_observer(setup, &trial->schedule_chooser.observer);
    }
    if (script->chooser)
        world_setup_add_chooser(setup, script->chooser);
    for (int i = 0; i < TRIAL_OBSERVERS && script->observers[i]; i++)
        world_setup_add_observer(setup, script->observers[i]);
    setup->outlasts_faults = script->outlasts_faults;
}

struct trial *trial_run(struct stage *stage, const struct script *script)
{
    struct trial *trial = g_new0(struct trial, 1);
    trial->observer.run_ended = run_ended;
    trial->findings = findings_new();
    trial->end = WORLD_FAILED;
    logger_init(&trial->logger, script->logs_briefly ? BRIEF_LOG_LIMIT : G_MAXUINT);

    struct run_setup setup = stage->set_up(stage, trial->findings, script->manner);
    setup.may_spoil = script->may_spoil;
    setup.deadline_us = script->deadline_us;
    if (script->output || script->drops_output)
        setup.output = script->output;
    transcript_init(&trial->transcript, setup.output, script->keeps);
    if (!script->logs_briefly) {
        setup.output = &trial->transcript.sink;
        world_setup_add_observer(&setup.world, &trial->transcript.observer);
    }
    struct random_chooser random_chooser = random_chooser_make(script->seed);
    steer(trial, &setup.world, script, &random_chooser);
    world_setup_add_observer(&setup.world, &trial->observer);
    world_setup_add_observer(&setup.world, &trial->logger.observer);
    struct search *search = search_new(&trial->logger, script->guesses_loops);
    struct early_locks early;
    early_locks_init(&early);
    if (script->locking == LOCKING_EARLY)
        world_setup_add_chooser(&setup.world, &early.chooser);
    if (!script->skips_search) {
        world_setup_add_observer(&setup.world, search_observer(search));
        world_setup_add_observer(&setup.world, &early.observer);
    }

    struct run_result result = stage->run(stage, &setup, trial->findings, script->manner);
    trial->cache_missed = result.cache_missed;
    trial->virtual_time = result.virtual_time;
    trial->keeps_state |= result.has_effects;
    trial->reaches_out = result.reaches_out;
    trial->early_locks_matter = early.matter;
    early_locks_clear(&early);
    if (result.lacks_files) {
        findings_free(trial->findings);
        trial->findings = findings_new();
    } else if (!trial->cache_missed)
        judge(trial, stage, script, search_candidates(search));
    search_free(search);
    return trial;
}

void trial_free(struct trial *trial)
{
    if (!trial)
        return;
    findings_free(trial->findings);
    if (trial->schedule_chooser.answers)
        schedule_chooser_clear(&trial->schedule_chooser);
    logger_clear(&trial->logger);
    transcript_clear(&trial->transcript);
    g_clear_pointer(&trial->hidden, candidate_free);
    g_free(trial->reason);
    g_free(trial);
}

bool trial_hid(enum rule_id rule)
{
    return rule == RULE_ID_DEADLOCK_WITHOUT_BUFFERING ||
           rule == RULE_ID_DEADLOCK_IF_COLLECTIVE_SYNCHRONISES ||
           rule == RULE_ID_DEADLOCK_IF_CALL_WAITS;
}
