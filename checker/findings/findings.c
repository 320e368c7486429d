#include "checker/findings/findings.h"

#include "checker/findings/diagnostic.h"
#include "checker/findings/gaps.h"
#include "checker/findings/tally.h"

#include <assert.h>

/* One of a finding's distinct locations. It has no padding, since its bytes are hashed. */
struct site_and_label {
    const struct site *site;
    int32_t label, rule;
};

struct findings {
    struct finding_sink sink;
    GPtrArray *tallies, *gaps;
    GHashTable *by_spots; /* the bytes of a finding's sorted spots, to its tally */
    GHashTable *sites;
    struct returned_errors returned;
    enum severity worst;
    uint64_t fingerprint;
    guint timeline;
};

static void tallied_site_free(void *data)
{
    struct tallied_site *tallied_site = data;
    g_strfreev(tallied_site->arguments);
    g_array_unref(tallied_site->ranks);
    g_clear_pointer(&tallied_site->calls, g_array_unref);
    g_free(tallied_site);
}

static void tally_free(void *data)
{
    struct tally *tally = data;
    g_strfreev(tally->arguments);
    g_ptr_array_unref(tally->tallied_sites);
    g_free(tally);
}

static int compare_spots(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct site_and_label));
}

/* Gaps share a rule, so their words tell them apart. No label is negative. */
static int32_t text_key(enum rule_id rule, const char *const *arguments)
{
    bool has_text = rule == RULE_ID_NOT_COVERED && arguments && *arguments;
    return has_text ? -1 - (int32_t)(gap_text_hash(*arguments) >> 1) : -1;
}

static GBytes *spots_of(const struct finding *finding)
{
    int count = finding->location_count, distinct = 1;
    struct site_and_label *spots = g_new(struct site_and_label, count + 1);
    spots[0] = (struct site_and_label){.label = text_key(finding->rule, finding->arguments),
                                       .rule = finding->rule};
    for (int i = 0; i < count; i++)
        spots[i + 1] =
            (struct site_and_label){finding->locations[i].site, finding->locations[i].label};
    qsort(spots + 1, count, sizeof *spots, compare_spots);
    for (int i = 1; i <= count; i++)
        if (compare_spots(&spots[i], &spots[distinct - 1]) != 0)
            spots[distinct++] = spots[i];
    return g_bytes_new_take(spots, distinct * sizeof *spots);
}

static char **copy_arguments(const char *const *arguments)
{
    return g_strdupv((char **)(arguments ? arguments : NO_ARGUMENTS));
}

static struct tallied_site *tallied_site_at(struct tally *tally, const struct location *location)
{
    for (guint i = 0; i < tally->tallied_sites->len; i++) {
        struct tallied_site *tallied_site = tally->tallied_sites->pdata[i];
        if (tallied_site->site == location->site && tallied_site->label == location->label)
            return tallied_site;
    }
    struct tallied_site *tallied_site = g_new(struct tallied_site, 1);
    *tallied_site = (struct tallied_site){
        .site = location->site,
        .label = location->label,
        .arguments =
            location->arguments ? copy_arguments(location->arguments) : g_strdupv(tally->arguments),
        .first = {location->job, location->rank},
        .subject = location->subject,
        .ranks = ranks_new(),
    };
    g_ptr_array_add(tally->tallied_sites, tallied_site);
    return tallied_site;
}

/* From the sites' texts and not their addresses, so that separate processes agree. */
static uint64_t fingerprint_of(const struct tally *tally)
{
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t sum = (tally->rule - (uint64_t)text_key(tally->rule, (void *)tally->arguments)) * odd;
    for (guint i = 0; i < tally->tallied_sites->len; i++) {
        const struct tallied_site *tallied_site = tally->tallied_sites->pdata[i];
        uint64_t place = tallied_site->site ? g_str_hash(tallied_site->site->text) : 0;
        sum += (place + ((uint64_t)tallied_site->label << 32)) * odd ^ place;
    }
    return (sum ^ sum >> 29) * odd | 1;
}

static GPtrArray *list_for(const struct findings *findings, enum rule_id rule)
{
    if (rule == RULE_ID_ERROR_RETURNED)
        return findings->returned.marks;
    return rule == RULE_ID_NOT_COVERED ? findings->gaps : findings->tallies;
}

/* A long loop leaves room for the first call of each further rank. */
static void note_call(struct tallied_site *tallied_site, const struct location *location)
{
    enum { REPEATS_KEPT = 1000 };
    if (!tallied_site->calls)
        tallied_site->calls = g_array_new(false, false, sizeof(struct rank_call));
    struct rank_call call = {{location->job, location->rank}, location->call};
    if (tallied_site->calls->len < REPEATS_KEPT + tallied_site->ranks->len)
        g_array_append_val(tallied_site->calls, call);
}

/* Whether any of the tied values will do is known only to those who wrote the function. */
static bool is_tie_of_library(const struct finding *finding)
{
    if (finding->rule != RULE_ID_OP_KEEPS_EITHER_VALUE)
        return false;
    for (int i = 0; i < finding->location_count; i++)
        if (!finding->locations[i].site ||
            !backtrace_library(symbols_backtrace(finding->locations[i].site)))
            return false;
    return true;
}

static void add(struct finding_sink *sink, const struct finding *finding)
{
    assert(finding->rule < RULE_COUNT);
    struct findings *findings = CONTAINER_OF(sink, struct findings, sink);
    if (is_tie_of_library(finding)) {
        finding_gap(sink, finding->locations,
                    "which rank's value a library's reduction function keeps depends on the order, "
                    "and the program was run with one order only");
        return;
    }

    g_autoptr(GBytes) spots = spots_of(finding);
    struct tally *tally = g_hash_table_lookup(findings->by_spots, spots);
    bool first = !tally;
    if (first) {
        tally = g_new(struct tally, 1);
        *tally = (struct tally){.rule = finding->rule,
                                .arguments = copy_arguments(finding->arguments),
                                .tallied_sites = g_ptr_array_new_with_free_func(tallied_site_free)};
        g_ptr_array_add(list_for(findings, finding->rule), tally);
        g_hash_table_insert(findings->by_spots, g_bytes_ref(spots), tally);
    }

    tally->count += MAX(finding->count, 1);
    for (int i = 0; i < finding->location_count; i++) {
        const struct location *location = &finding->locations[i];
        struct tallied_site *tallied_site = tallied_site_at(tally, location);
        ranks_add(tallied_site->ranks, (struct rank_id){location->job, location->rank});
        if (location->call)
            note_call(tallied_site, location);
        tallied_site->varies |= location->arguments &&
                                !g_strv_equal(location->arguments, (void *)tallied_site->arguments);
    }
    if (first) {
        findings->worst = MIN(findings->worst, rules[finding->rule].severity);
        findings->fingerprint += fingerprint_of(tally);
    }
}

static void add_site(struct finding_sink *sink, const struct site *site)
{
    g_hash_table_add(CONTAINER_OF(sink, struct findings, sink)->sites, (void *)site);
}

struct findings *findings_new(void)
{
    struct findings *findings = g_new(struct findings, 1);
    *findings = (struct findings){
        .sink = {add, add_site},
        .sites = g_hash_table_new(NULL, NULL),
        .tallies = g_ptr_array_new_with_free_func(tally_free),
        .gaps = g_ptr_array_new_with_free_func(tally_free),
        .returned.marks = g_ptr_array_new_with_free_func(tally_free),
        .by_spots =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .worst = SEVERITIES,
    };
    return findings;
}

void findings_free(struct findings *findings)
{
    if (!findings)
        return;
    g_hash_table_unref(findings->by_spots);
    g_hash_table_unref(findings->sites);
    g_ptr_array_unref(findings->tallies);
    g_ptr_array_unref(findings->gaps);
    g_ptr_array_unref(findings->returned.marks);
    g_free(findings);
}

struct finding_sink *findings_sink(struct findings *findings)
{
    return &findings->sink;
}

bool findings_reach(const struct findings *findings, enum severity severity)
{
    return findings->worst <= severity;
}

bool findings_have_class(const struct findings *findings, const char *class)
{
    for (guint i = 0; i < findings->tallies->len; i++)
        if (g_str_equal(rules[((struct tally *)findings->tallies->pdata[i])->rule].class, class))
            return true;
    return false;
}

void findings_allow_returned_errors(struct findings *findings)
{
    findings->returned.are_allowed = true;
}

void findings_set_timeline(struct findings *findings, guint timeline)
{
    findings->timeline = timeline;
}

uint64_t findings_fingerprint(const struct findings *findings)
{
    return findings->fingerprint;
}

GPtrArray *findings_diagnose(const struct findings *findings)
{
    GPtrArray *diagnostics =
        tallies_diagnose(findings->tallies, findings->sites, &findings->returned);
    for (guint i = 0; i < diagnostics->len; i++)
        ((struct diagnostic *)diagnostics->pdata[i])->timeline = findings->timeline;
    return diagnostics;
}

void findings_list_gaps(const struct findings *findings, GArray *gaps)
{
    for (guint i = 0; i < findings->gaps->len; i++) {
        const struct tally *tally = findings->gaps->pdata[i];
        const struct tallied_site *first =
            tally->tallied_sites->len ? tally->tallied_sites->pdata[0] : NULL;
        const struct frame *frame = symbols_frame(first ? first->site : NULL);
        gaps_add(gaps, *tally->arguments ? *tally->arguments : "", frame->file, frame->line);
    }
}

struct diagnostic *finding_diagnose(const struct finding *finding)
{
    struct findings *findings = findings_new();
    struct finding_sink *sink = findings_sink(findings);
    sink->add(sink, finding);
    g_autoptr(GPtrArray) diagnostics = findings_diagnose(findings);
    findings_free(findings);
    return g_ptr_array_steal_index(diagnostics, 0);
}
