#include "tools/cli/debugger.h"

#include "core/wire/channel.h"

#include <unistd.h>

/* Watches one rank's log, to tell at which of its entries the first error concerns it. */
struct fault_locator {
    struct observer observer;
    int rank;
    uint32_t entries;
    GHashTable *latest;      /* by site: the position of its latest entry, from 1 */
    const struct site *site; /* that was found... */
    uint32_t position;       /* ...and its entry, or 0 */
    enum severity severity;
    bool crashes;
};

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    struct fault_locator *fault_locator = CONTAINER_OF(observer, struct fault_locator, observer);
    if (process->id != fault_locator->rank)
        return;
    const struct site *site = process_site(process, entry->site);
    g_hash_table_insert(fault_locator->latest, (void *)site,
                        GUINT_TO_POINTER(++fault_locator->entries));
}

static void reported(struct observer *observer, const struct finding *finding)
{
    struct fault_locator *fault_locator = CONTAINER_OF(observer, struct fault_locator, observer);
    for (int i = 0; i < finding->location_count; i++) {
        const struct location *location = &finding->locations[i];
        if (location->job != 0 || location->rank != fault_locator->rank ||
            rules[finding->rule].severity >= fault_locator->severity)
            continue;
        fault_locator->severity = rules[finding->rule].severity;
        fault_locator->site = location->site;
        fault_locator->position =
            GPOINTER_TO_UINT(g_hash_table_lookup(fault_locator->latest, location->site));
        /* gdb stops at a signal by itself. */
        fault_locator->crashes = finding->rule == RULE_ID_RANK_CRASHED;
    }
}

static void run_ended(struct observer *observer)
{
    struct fault_locator *fault_locator = CONTAINER_OF(observer, struct fault_locator, observer);
    if (fault_locator->severity == SEVERITY_ERROR || observer->world->end == WORLD_FINISHED)
        return;
    /* The fault is another rank's: this one stops where it was then. */
    fault_locator->site = world_process(observer->world, fault_locator->rank)->last_site;
    fault_locator->position =
        GPOINTER_TO_UINT(g_hash_table_lookup(fault_locator->latest, fault_locator->site));
}

static struct fault_locator find_fault(struct command_runner *runner,
                                       const struct schedule *schedule, int rank)
{
    struct fault_locator fault_locator = {
        .observer = {.committed = committed, .reported = reported, .run_ended = run_ended},
        .rank = rank,
        .latest = g_hash_table_new(NULL, NULL),
        .severity = SEVERITY_NOTE};
    run_free(runner_run(&runner->base, &(struct run_options){.answers = schedule->answers,
                                                             .observers = {&fault_locator.observer},
                                                             .skips_search = true}));
    g_clear_pointer(&fault_locator.latest, g_hash_table_unref);
    return fault_locator;
}

static G_GNUC_PRINTF(2, 3) void add_command(GStrvBuilder *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add_many(words, "-ex", command, NULL);
}

GStrv debugger_command(struct command_runner *runner, const struct schedule *schedule, int rank)
{
    if (rank < 0 || rank >= schedule->ranks) {
        report_fail(runner->base.report, "--gdb takes a rank from 0 to %d", schedule->ranks - 1);
        return NULL;
    }
    g_autofree char *gdb = g_find_program_in_path("gdb");
    if (!gdb) {
        report_fail(runner->base.report, "--gdb needs gdb, which is not on the PATH");
        return NULL;
    }
    struct fault_locator fault = find_fault(runner, schedule, rank);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, gdb, "-quiet", "-iex", "set startup-with-shell off", NULL);
    if (rank == 0 && g_bytes_get_size(schedule->input) > 0)
        add_command(words, "set environment %s=/proc/%d/fd/%d", DEBUG_INPUT_VARIABLE, getpid(),
                    input_file(runner->input));
    if (fault.position > 0 && !fault.crashes)
        add_command(words, "set environment %s=%u", DEBUG_STOP_VARIABLE, fault.position);
    add_command(words, fault.position > 0 || fault.crashes ? "run" : "start");
    const char *function = symbols_frame(fault.site)->function;
    if (function && !strchr(function, '\n'))
        add_command(words, "frame function %s", function);
    g_strv_builder_add(words, "--args");
    return g_strv_builder_end(words);
}
