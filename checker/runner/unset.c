#include "checker/runner/unset.h"

#include "checker/symbols/symbols.h"
#include "core/system/interruption.h"

enum { SCANNED_BYTES = 1 << 22, BUDGET_AT_LEAST_S = 20, BUDGET_IN_RUNS = 4 };

/* What the pattern, and a little arithmetic on it, looks like in text. */
static const char PRINTED_PATTERN[] =
    "(?<![\\w.])-\\d{7,}(?![\\d.])|4278\\d{6}\\b|183744039008714|(?i:fefefe)|\\xfe\\xfe|\\d{36}|"
    "\\d[eEdD]?\\+(29\\d|30[0-5])\\b|-\\d?\\.\\d+[eE]\\+0?3[5-9]\\b|"
    "\\b(NaN|nan|Infinity)\\b|(?<![\\w-])-?inf(?![\\w-])";

/* What more arithmetic leaves of it. Real results look so too, and prebuilt programs run long.
 * The second line is clang's pattern without a sign, which only a source file is filled with. */
static const char PRINTED_IN_SOURCE[] =
    "(?<![\\w.])-(\\d{6}|\\d\\.\\d+[eE]\\+(0[6-9]|[1-9]\\d))|"
    "\\b28633\\d{5}\\b|\\b122978293824730|(?i:aaaaaa)|\\xaa\\xaa";

/* What two builds of one source differ in: the folder of argv[0], addresses, and __TIME__. */
static const char PRINTED_OF_BUILD[] =
    "/[0-9a-f]{32}/|\\b0x[0-9a-f]{12}\\b|"
    "\\b[A-Z][a-z]{2} [ \\d]\\d \\d{4}\\b|\\b\\d\\d:\\d\\d:\\d\\d\\b";

struct suspect {
    struct location location;
    struct unset_value value;
};

/* What one run has shown. */
struct evidence {
    GArray *suspects;
    bool passes_pattern, prints_pattern;
    bool reduces_true, prints_odd_value; /* weaker reasons, whose doubt is no gap */
    bool crashes, has_other_error;
    enum world_end end;
    bool reaches_out, is_unordered;
    int64_t duration_us;
};

struct unset_check {
    struct evidence first, *current; /* NULL if this run is not watched */
    bool zeroes, is_source;
    struct observer observer;
    struct output_sink sink, *next;
    GRegex *printed_pattern, *printed_in_source;
    size_t scanned_bytes;
};

/* One of the further runs. */
typedef struct trial {
    struct evidence evidence;
    struct run *run; /* NULL if it could not be made, or did not end */
} Trial;

static void committed(struct observer *observer, const struct process *process,
                      const struct entry *entry)
{
    if (entry->type != ENTRY_UNSET)
        return;
    struct suspect suspect = {process_location(process, process_site(process, entry->site)),
                              entry->unset};
    struct evidence *evidence = CONTAINER_OF(observer, struct unset_check, observer)->current;
    g_array_append_val(evidence->suspects, suspect);
    evidence->passes_pattern |= suspect.value.use < UNSET_PRINTED;
    evidence->reduces_true |= suspect.value.use == UNSET_TRUE;
}

static void reported(struct observer *observer, const struct finding *finding)
{
    struct evidence *evidence = CONTAINER_OF(observer, struct unset_check, observer)->current;
    if (rules[finding->rule].severity != SEVERITY_ERROR)
        return;
    if (g_str_equal(rules[finding->rule].class, "crash"))
        evidence->crashes = true;
    else if (!evidence->crashes)
        evidence->has_other_error = true;
}

static bool matches(GRegex **regex, const char *pattern, const char *data, size_t bytes)
{
    if (!*regex)
        *regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(*regex, data, (gssize)bytes, 0, 0, NULL, NULL);
}

static void scan_output(struct output_sink *sink, const struct process *process, int stream,
                        const char *data, size_t bytes)
{
    struct unset_check *check = CONTAINER_OF(sink, struct unset_check, sink);
    struct evidence *evidence = check->current;
    if (!evidence->prints_pattern && check->scanned_bytes < SCANNED_BYTES) {
        evidence->prints_pattern = matches(&check->printed_pattern, PRINTED_PATTERN, data, bytes);
        evidence->prints_odd_value |=
            check->is_source && matches(&check->printed_in_source, PRINTED_IN_SOURCE, data, bytes);
        check->scanned_bytes += bytes;
    }
    if (check->next)
        check->next->write(check->next, process, stream, data, bytes);
}

static void end_turn(struct output_sink *sink, const struct process *process)
{
    struct output_sink *next = CONTAINER_OF(sink, struct unset_check, sink)->next;
    next->turn_ended(next, process);
}

static void watch_next_run(struct unset_check *check, struct evidence *evidence)
{
    *evidence = (struct evidence){g_array_new(false, false, sizeof(struct suspect))};
    check->current = evidence;
}

struct unset_check *unset_check_new(bool is_source)
{
    struct unset_check *check = g_new0(struct unset_check, 1);
    check->is_source = is_source;
    watch_next_run(check, &check->first);
    return check;
}

void unset_check_free(struct unset_check *check)
{
    g_array_unref(check->first.suspects);
    g_clear_pointer(&check->printed_pattern, g_regex_unref);
    g_clear_pointer(&check->printed_in_source, g_regex_unref);
    g_free(check);
}

void unset_check_attach(struct unset_check *check, struct run_setup *setup)
{
    setup->world.settings.zeroes_memory = check->zeroes;
    if (!check->current)
        return;
    check->current->duration_us = -g_get_monotonic_time();
    check->observer = (struct observer){.committed = committed, .reported = reported};
    world_setup_add_observer(&setup->world, &check->observer);
    if (check->current != &check->first)
        return;
    struct output_sink *next = check->next = setup->output;
    check->sink = (struct output_sink){scan_output, !next || next->may_join_streams,
                                       next && next->turn_ended ? end_turn : NULL};
    setup->output = &check->sink;
}

void unset_check_note_end(struct unset_check *check, const struct run_result *result)
{
    struct evidence *evidence = g_steal_pointer(&check->current);
    if (!evidence)
        return;
    evidence->duration_us += g_get_monotonic_time();
    evidence->end = result->end;
    evidence->reaches_out = result->reaches_out;
    evidence->is_unordered = result->unordered;
}

static void trial_clear(struct trial *trial)
{
    g_clear_pointer(&trial->evidence.suspects, g_array_unref);
    g_clear_pointer(&trial->run, run_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static bool make_trial(struct trial *trial, struct unset_check *check, struct runner *runner)
{
    int64_t deadline_us = interruption_deadline_us();
    if (!deadline_us)
        deadline_us = g_get_monotonic_time() + BUDGET_AT_LEAST_S * G_TIME_SPAN_SECOND +
                      BUDGET_IN_RUNS * check->first.duration_us;
    if (interruption_is_due())
        return false;
    watch_next_run(check, &trial->evidence);
    trial->run = runner_run(runner, &(struct run_options){.deadline_us = deadline_us,
                                                          .keeps = KEEP_BY_RANK,
                                                          .skips_search = true});
    return trial->run->result.end != WORLD_GAVE_UP && trial->run->result.end != WORLD_FAILED;
}

/* The two builds have the same lines, but not the same addresses. */
static bool is_same_use(const struct suspect *a, const struct suspect *b)
{
    const struct frame *one = symbols_frame(a->location.site);
    const struct frame *other = symbols_frame(b->location.site);
    return a->location.job == b->location.job && a->location.rank == b->location.rank &&
           a->value.use == b->value.use && one->path == other->path && one->line == other->line &&
           (one->line || one->offset == other->offset);
}

static bool has_suspect(const struct evidence *evidence, const struct suspect *suspect)
{
    for (guint i = 0; i < evidence->suspects->len; i++)
        if (is_same_use(&g_array_index(evidence->suspects, struct suspect, i), suspect))
            return true;
    return false;
}

/* Many a logical is rightly true, so it is not enough that the run with zeros goes another way. */
static bool is_gone(const struct evidence *zeroed, struct suspect suspect)
{
    if (suspect.value.use != UNSET_TRUE)
        return !has_suspect(zeroed, &suspect);
    bool stays = has_suspect(zeroed, &suspect);
    suspect.value.use = UNSET_FALSE;
    return !stays && has_suspect(zeroed, &suspect);
}

/* The first run's suspects of that use that come with the pattern again, and go with zeros. */
static GArray *confirm(const struct unset_check *check, enum unset_use use,
                       const struct trial *zeroed, const struct trial *control)
{
    GArray *confirmed = g_array_new(false, false, sizeof(struct suspect));
    for (guint i = 0; i < check->first.suspects->len; i++) {
        const struct suspect *suspect = &g_array_index(check->first.suspects, struct suspect, i);
        uint32_t its_use = suspect->value.use == UNSET_TRUE ? UNSET_REDUCED : suspect->value.use;
        if (its_use == use && is_gone(&zeroed->evidence, *suspect) &&
            (!control || has_suspect(&control->evidence, suspect)))
            g_array_append_val(confirmed, *suspect);
    }
    return confirmed;
}

static bool has_unexplained_crash(const struct evidence *evidence)
{
    return evidence->crashes && !evidence->has_other_error;
}

static bool passes(const struct trial *trial)
{
    return !trial->evidence.crashes && trial->evidence.end == WORLD_FINISHED;
}

static bool behave_alike(const struct trial *a, const struct trial *b)
{
    struct transcript *one = &a->run->transcript, *other = &b->run->transcript;
    if (passes(a) != passes(b))
        return false;
    if (transcript_digest(one) == transcript_digest(other))
        return true;
    g_autoptr(GRegex) of_build = g_regex_new(PRINTED_OF_BUILD, G_REGEX_RAW, 0, NULL);
    if (!transcript_mask(one, of_build) || !transcript_mask(other, of_build))
        return false;
    g_autofree char *difference = transcript_first_difference(one, other, &(size_t){0});
    return !difference;
}

static char *describe_difference(const struct trial *trial, const struct trial *other)
{
    if (passes(trial) != passes(other))
        return g_strdup(passes(trial) ? "the program passes" : "the program fails");
    return transcript_first_difference(&trial->run->transcript, &other->run->transcript,
                                       &(size_t){0});
}

static void add_dependence(struct finding_sink *sink, const struct unset_check *check,
                           const struct trial *zeroed, const struct trial *control)
{
    g_autoptr(GArray) sent = confirm(check, UNSET_SENT, zeroed, control);
    g_autofree char *first = describe_difference(control, zeroed);
    g_autofree char *second = describe_difference(zeroed, control);
    g_autoptr(GArray) printed = confirm(check, UNSET_PRINTED, zeroed, control);
    struct location locations[2];
    int count = 0;
    if (sent->len > 0)
        locations[count++] = g_array_index(sent, struct suspect, 0).location;
    if (printed->len > 0)
        locations[count++] = g_array_index(printed, struct suspect, 0).location;
    sink->add(sink,
              FINDING(RULE_DEPENDS_ON_UNSET_MEMORY, locations, count,
                      .subject = passes(zeroed) == passes(control) ? "what the program prints"
                                                                   : "whether the program fails",
                      .first = first, .second = second));
}

/* A private copy that has the pattern in a run with zeros was set to it by the program. */
static void clear_private_copies(struct report *report, const struct trial *zeroed)
{
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(zeroed->run->findings);
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        if (diagnostic->rule == RULE_ID_PRIVATE_COPY_NOT_SET)
            report_withdraw(report, diagnostic->identity);
    }
}

/* False if the runs that would tell could not be made. */
static bool settle(struct unset_check *check, struct runner *runner, unset_reloader *reload,
                   struct finding_sink *sink)
{
    g_auto(Trial) zeroed = {0}, control = {0}, second_control = {0};
    check->zeroes = true;
    if (check->first.reaches_out || !reload(runner, true) || !make_trial(&zeroed, check, runner))
        return false;
    clear_private_copies(runner->report, &zeroed);
    g_autoptr(GArray) gone = confirm(check, UNSET_REDUCED, &zeroed, NULL);
    g_autoptr(GArray) unsent = confirm(check, UNSET_SENT, &zeroed, NULL);
    if (gone->len + unsent->len == 0 && !check->first.prints_pattern &&
        !check->first.prints_odd_value && !(check->first.crashes && passes(&zeroed)))
        return true;

    /* The first run may have changed the files, so it is no fair match for the second. */
    check->zeroes = false;
    if (!reload(runner, false) || !make_trial(&control, check, runner))
        return false;
    g_autoptr(GArray) reduced = confirm(check, UNSET_REDUCED, &zeroed, &control);
    for (guint i = 0; i < reduced->len; i++) {
        const struct suspect *suspect = &g_array_index(reduced, struct suspect, i);
        sink->add(sink, FINDING(RULE_UNSET_VALUE_REDUCED, &suspect->location, 1,
                                .element = DECIMAL(suspect->value.element)));
    }
    if (reduced->len > 0 || behave_alike(&zeroed, &control))
        return true;
    if (check->first.is_unordered || !make_trial(&second_control, check, runner) ||
        !behave_alike(&control, &second_control))
        return false;
    add_dependence(sink, check, &zeroed, &control);
    return true;
}

void unset_check_conclude(struct unset_check *check, struct runner *runner, unset_reloader *reload)
{
    const struct evidence *first = &check->first;
    bool has_reason = first->passes_pattern || first->prints_pattern;
    bool is_worth_trying = has_unexplained_crash(first) || first->prints_odd_value ||
                           (check->is_source && first->reduces_true);
    /* What another fault has done to the data says nothing. */
    if (check->current || first->has_other_error || first->end > WORLD_DEADLOCKED ||
        !report_is_complete(runner->report) || !(has_reason || is_worth_trying))
        return;
    struct findings *findings = findings_new();
    if (!settle(check, runner, reload, findings_sink(findings)) && has_reason)
        report_gap(runner->report, "a value looked as if it was never set, but the runs that would "
                                   "tell could not be made or compared");
    report_add_findings(runner->report, findings);
    findings_free(findings);
}
