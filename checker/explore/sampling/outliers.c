#include "checker/explore/sampling/outliers.h"

#include "checker/explore/sampling/chance.h"
#include "checker/explore/sampling/delayer.h"

enum trait {
    TRAIT_SENDER,
    TRAIT_SITE,
    TRAIT_CAUSE, /* where the message came from that its sender had last received */
    TRAIT_TAG,
    TRAIT_BYTES,
    TRAIT_PHASE, /* by how many collectives its sender is ahead */
    TRAIT_WORD,
    TRAIT_SCALE = TRAIT_WORD + SURVEY_WORDS,
    TRAITS = TRAIT_SCALE + SURVEY_WORDS,
    TRAIT_LATE = TRAITS, /* a group in which something does not come */
};

enum {
    MOST_VALUES = 40,       /* a trait with more at one place has no usual value */
    RARITY = 8,             /* a value is unusual if another is so many times as common */
    USUAL = 1 << 30,        /* added to the score of the other groups */
    MOST_OF_A_CHOICE = 256, /* predictions that join groups */
    REFUSAL_DOUBLINGS = 11,
    SWEPT_REFUSALS = 128,
    FEWEST_REFUSALS = 1 << 13, /* that a run may spend */
};

/* How often each value of a trait came to one place. */
struct tally {
    int values, most;
    uint64_t value[MOST_VALUES];
    int count[MOST_VALUES];
};

struct site_tallies {
    int choices;
    struct tally tallies[TRAITS];
};

struct member {
    guint prediction;
    int operation;
    uint64_t send, cause; /* delayer_names, or 0; the second as for TRAIT_CAUSE */
};

struct group {
    int score;
    bool is_late;
    GArray *members; /* in the order of the run */
};

struct outliers {
    const struct predictions *predictions;
    GPtrArray *groups;
    guint unusual;     /* how many of them */
    uint64_t refusals; /* that a run may spend */
    GArray *polls;     /* the predictions in which one fails, from the rarest place on */
};

/* What was so in its thread when an operation started. */
struct setting {
    int collectives;
    const struct site *cause;
    int cause_message; /* if there is a cause */
};

/* Why a prediction is in a group. */
struct oddity {
    int operation;
    int trait;
    uint64_t value;
    int score; /* how often the place has met that */
};

struct grouper {
    struct outliers *outliers;
    const struct event_log *event_log;
    const struct survey *survey;
    struct setting *settings; /* by operation */
    GHashTable *places;       /* by site */
    GHashTable *groups;
    struct oddity displaced; /* of the latest choice's own result */
};

/* The send that a receive took; otherwise the operation itself. */
static int message_of(const struct event_log *event_log, int index)
{
    const struct log_operation *operation = LOG_AT(event_log, operation, index);
    return operation->kind == OPERATION_RECEIVE && operation->partner != LOG_NONE
               ? operation->partner
               : index;
}

static struct setting *list_settings(const struct event_log *event_log)
{
    struct setting *settings = g_new(struct setting, event_log->operations->len);
    g_autofree struct setting *now = g_new0(struct setting, event_log->threads->len);
    for (guint i = 0; i < event_log->events->len; i++) {
        const struct log_event *event = LOG_AT(event_log, event, i);
        struct setting *setting = &now[event->thread];
        if (event->type == EVENT_START) {
            settings[event->subject] = *setting;
            setting->collectives +=
                LOG_AT(event_log, operation, event->subject)->kind == OPERATION_COLLECTIVE;
        } else if (event->type == EVENT_FINISH) {
            int message = message_of(event_log, event->subject);
            if (message != event->subject)
                *setting = (struct setting){setting->collectives,
                                            LOG_AT(event_log, operation, message)->site, message};
        }
    }
    return settings;
}

static uint64_t scale_of(uint32_t word)
{
    return (int32_t)word < 0 ? 1 + g_bit_storage(~word) / 4 * 2 : g_bit_storage(word) / 4 * 2;
}

/* Of the message that `taker` gets, or of `early` itself if there is none. */
static void list_traits(const struct grouper *grouper, int taker, int early, uint64_t *traits)
{
    int message = message_of(grouper->event_log, early);
    const struct log_operation *send = LOG_AT(grouper->event_log, operation, message);
    const struct surveyed *surveyed = survey_at(grouper->survey, message);
    traits[TRAIT_SENDER] = (uint64_t)send->thread;
    traits[TRAIT_SITE] = (uintptr_t)send->site;
    traits[TRAIT_CAUSE] = (uintptr_t)grouper->settings[message].cause;
    traits[TRAIT_TAG] = (uint64_t)send->tag;
    traits[TRAIT_BYTES] = surveyed ? (uint64_t)surveyed->bytes : 0;
    traits[TRAIT_PHASE] =
        (uint64_t)(grouper->settings[message].collectives -
                   grouper->settings[taker == LOG_NONE ? early : taker].collectives);
    for (int i = 0; i < SURVEY_WORDS; i++) {
        traits[TRAIT_WORD + i] = surveyed ? surveyed->words[i] : 0;
        traits[TRAIT_SCALE + i] = scale_of((uint32_t)traits[TRAIT_WORD + i]);
    }
}

static struct site_tallies *tallies_at(const struct grouper *grouper, const struct site *site)
{
    struct site_tallies *place = g_hash_table_lookup(grouper->places, site);
    if (!place)
        g_hash_table_insert(grouper->places, (void *)site, place = g_new0(struct site_tallies, 1));
    return place;
}

static int tally_find(const struct tally *tally, uint64_t value)
{
    int at = 0;
    while (at < tally->values && tally->value[at] != value)
        at++;
    return at;
}

static void tally_add(struct tally *tally, uint64_t value)
{
    int at = tally_find(tally, value);
    if (at == MOST_VALUES)
        return;
    tally->values = MAX(tally->values, at + 1);
    tally->value[at] = value;
    tally->count[at]++;
    tally->most = MAX(tally->most, tally->count[at]);
}

static void count_traits(const struct grouper *grouper)
{
    const GArray *choices = grouper->outliers->predictions->choices;
    for (guint i = 0; i < choices->len; i++) {
        const struct predicted_choice *choice = &g_array_index(choices, struct predicted_choice, i);
        if (choice->result == LOG_NONE)
            continue;
        struct site_tallies *place = tallies_at(grouper, choice->answer.site);
        uint64_t traits[TRAITS];
        list_traits(grouper, choice->operation, choice->result, traits);
        place->choices++;
        for (int trait = 0; trait < TRAITS; trait++)
            tally_add(&place->tallies[trait], traits[trait]);
    }
}

static void group_free(void *pointer)
{
    g_array_unref(((struct group *)pointer)->members);
    g_free(pointer);
}

static uint64_t send_name(const struct grouper *grouper, int operation)
{
    const struct event_log *event_log = grouper->event_log;
    int message = operation == LOG_NONE ? LOG_NONE : message_of(event_log, operation);
    const struct surveyed *surveyed = survey_at(grouper->survey, message);
    if (!surveyed)
        return 0;
    int thread = LOG_AT(event_log, operation, message)->thread;
    return delayer_name(LOG_AT(event_log, thread, thread)->process, surveyed->name);
}

static uint64_t cause_name(const struct grouper *grouper, int operation)
{
    if (operation == LOG_NONE)
        return 0;
    const struct setting *setting = &grouper->settings[message_of(grouper->event_log, operation)];
    return setting->cause ? send_name(grouper, setting->cause_message) : 0;
}

static void join(struct grouper *grouper, guint index, struct oddity oddity)
{
    const struct predictions *predictions = grouper->outliers->predictions;
    const struct answer *answer = &prediction_choice(predictions, index)->answer;
    void *key = GSIZE_TO_POINTER(
        hash_mix(hash_mix((uintptr_t)answer->site, (uint64_t)oddity.trait << 32 | answer->kind),
                 oddity.value));
    struct group *group = g_hash_table_lookup(grouper->groups, key);
    if (!group) {
        group = g_new(struct group, 1);
        *group = (struct group){oddity.score, oddity.trait == TRAIT_LATE,
                                g_array_new(false, false, sizeof(struct member))};
        g_hash_table_insert(grouper->groups, key, group);
        g_ptr_array_add(grouper->outliers->groups, group);
    }
    int operation = prediction_at(predictions, index)->operation;
    struct member member = {index, operation, send_name(grouper, oddity.operation),
                            cause_name(grouper, oddity.operation)};
    g_array_append_val(group->members, member);
}

/* The rarest trait of the operation at that choice's place. If it has none, its sender. */
static struct oddity oddity_of(const struct grouper *grouper, const struct predicted_choice *choice,
                               int operation)
{
    const struct site_tallies *place = tallies_at(grouper, choice->answer.site);
    uint64_t traits[TRAITS];
    list_traits(grouper, choice->operation, operation, traits);
    struct oddity oddity = {operation, TRAIT_SENDER, traits[TRAIT_SENDER], USUAL};
    for (int trait = TRAIT_SITE; trait < TRAITS; trait++) {
        const struct tally *tally = &place->tallies[trait];
        int at = tally_find(tally, traits[trait]);
        int count = at < tally->values ? tally->count[at] : 0;
        bool is_varied = tally->values == MOST_VALUES && tally->most < place->choices / 2;
        if (!is_varied && count * RARITY <= tally->most && count < oddity.score)
            oddity = (struct oddity){operation, trait, traits[trait], count};
    }
    return oddity;
}

/* A prediction is of note for what it brings early, and also for what it keeps waiting. */
static void assign(struct grouper *grouper, guint index)
{
    const struct predictions *predictions = grouper->outliers->predictions;
    const struct predicted_choice *choice = prediction_choice(predictions, index);
    int early = prediction_at(predictions, index)->operation;
    join(grouper, index,
         early == LOG_NONE ? (struct oddity){LOG_NONE, TRAIT_LATE, 0, RARITY}
                           : oddity_of(grouper, choice, early));
    if (choice->result != LOG_NONE && index == choice->first)
        grouper->displaced = oddity_of(grouper, choice, choice->result);
    if (choice->result == LOG_NONE || choice->result == early)
        return;
    struct oddity displaced = grouper->displaced;
    displaced.trait += TRAIT_LATE + 1;
    if (displaced.score < USUAL)
        join(grouper, index, displaced);
}

/* At one choice, the operation that came last goes first. */
static int compare_members(const void *left, const void *right, void *predictions)
{
    const struct member *a = left, *b = right;
    bool share_choice = prediction_at(predictions, a->prediction)->choice ==
                        prediction_at(predictions, b->prediction)->choice;
    return share_choice ? b->operation - a->operation : (int)a->prediction - (int)b->prediction;
}

/* It is also unusual that a place has few alternatives, since it seldom races. */
static void score_by_size(struct group *group)
{
    enum { FEW_MEMBERS = 32 };
    guint members = group->members->len;
    if (group->score == USUAL)
        group->score = (int)members + (members <= FEW_MEMBERS ? 0 : USUAL);
}

static int compare_groups(const void *a, const void *b)
{
    return (*(struct group *const *)a)->score - (*(struct group *const *)b)->score;
}

static int compare_sizes(const void *a, const void *b)
{
    return (int)(*(struct group *const *)a)->members->len -
           (int)(*(struct group *const *)b)->members->len;
}

static GArray *list_polls(const struct outliers *outliers)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    g_ptr_array_extend(groups, outliers->groups, NULL, NULL);
    g_ptr_array_sort(groups, compare_sizes);
    GArray *polls = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < groups->len; i++) {
        const struct group *group = groups->pdata[i];
        for (guint k = 0; group->is_late && k < group->members->len; k++) {
            guint index = g_array_index(group->members, struct member, k).prediction;
            if (prediction_choice(outliers->predictions, index)->is_poll)
                g_array_append_val(polls, index);
        }
    }
    return polls;
}

struct outliers *outliers_new(const struct predictions *predictions,
                              const struct event_log *event_log, const struct survey *survey)
{
    struct outliers *outliers = g_new(struct outliers, 1);
    *outliers = (struct outliers){predictions, g_ptr_array_new_with_free_func(group_free),
                                  .refusals = FEWEST_REFUSALS + 2 * event_log->operations->len};
    g_autofree struct setting *settings = list_settings(event_log);
    g_autoptr(GHashTable) places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    struct grouper grouper = {outliers, event_log, survey, settings, places, groups};
    count_traits(&grouper);
    /* Putting a claim first takes answers for all its rivals, so turns are left to the shaker. */
    for (guint i = 0; i < predictions->all->len; i++) {
        const struct predicted_choice *choice = prediction_choice(predictions, i);
        guint stride = 1 + (choice->end - choice->first) / MOST_OF_A_CHOICE;
        if (choice->answer.kind != CHOICE_TURN && (i - choice->first) % stride == 0)
            assign(&grouper, i);
    }
    for (guint i = 0; i < outliers->groups->len; i++) {
        struct group *group = outliers->groups->pdata[i];
        g_array_sort_with_data(group->members, compare_members, (void *)predictions);
        score_by_size(group);
    }
    g_ptr_array_sort(outliers->groups, compare_groups);
    for (guint i = 0; i < outliers->groups->len; i++)
        outliers->unusual += ((struct group *)outliers->groups->pdata[i])->score < USUAL;
    outliers->polls = list_polls(outliers);
    return outliers;
}

void outliers_free(struct outliers *outliers)
{
    g_ptr_array_unref(outliers->groups);
    g_array_unref(outliers->polls);
    g_free(outliers);
}

/* One of the first `count`, and the earlier ones far more often. */
static const struct group *pick_group(const struct outliers *outliers, guint count, uint64_t *seed)
{
    return outliers->groups->pdata[(chance_of_any_scale(seed, g_bit_storage(count)) - 1) % count];
}

/* A message cannot overtake those that its sender has sent before, so they have to come early too.
 * Moves the answer back as far as they can go, and returns how many they are. */
static uint32_t move_with_earlier(const struct predictions *predictions, struct answer *answer)
{
    enum { MOST_EARLIER = 8 };
    uint32_t earlier = 0;
    for (struct answer before = *answer; before.name.nth-- > 1 && earlier < MOST_EARLIER;) {
        const struct predicted_choice *choice = predictions_find_choice(predictions, &before);
        if (choice && choice->answer.value == answer->value)
            earlier++;
        else if (predictions_find(predictions, &before) >= 0)
            answer->name.nth = before.name.nth;
        else
            break;
    }
    return earlier;
}

struct taking {
    uint64_t odds;     /* about one member in so many is taken */
    uint32_t refusals; /* of a poll, in a row */
    bool overtakes;    /* as in move_with_earlier */
};

static void take_member(const struct predictions *predictions, const struct member *member,
                        struct taking taking, GHashTable *taken, GArray *answers)
{
    struct answer answer = prediction_answer(predictions, member->prediction);
    if (answer_is_refusal(&answer))
        answer.last_attempt += taking.refusals - 1;
    uint32_t nth = answer.name.nth;
    bool overtakes = taking.overtakes && answer.kind == CHOICE_MATCH && answer.value >= 0 &&
                     answer.name.attempt <= 1;
    uint32_t earlier = overtakes ? move_with_earlier(predictions, &answer) : 0;
    for (uint32_t i = 0; i <= earlier && answer.name.nth <= nth; i++, answer.name.nth++)
        if (g_hash_table_add(taken, (void *)predictions_find_choice(predictions, &answer)))
            g_array_append_val(answers, answer);
}

/* A choice or an operation that has an answer keeps it. */
static void take_members(const struct outliers *outliers, const struct group *group,
                         struct taking taking, uint64_t *seed, GArray *answers)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < group->members->len; i++) {
        const struct member *member = &g_array_index(group->members, struct member, i);
        void *operation = GINT_TO_POINTER(member->operation + 1);
        if (chance_below(seed, taking.odds) == 0 &&
            !g_hash_table_contains(taken,
                                   prediction_choice(outliers->predictions, member->prediction)) &&
            (!operation || g_hash_table_add(taken, operation)))
            take_member(outliers->predictions, member, taking, taken, answers);
    }
}

bool outliers_hasten(const struct outliers *outliers, uint64_t number, uint64_t seed,
                     GArray *answers)
{
    guint groups = outliers->groups->len;
    if (groups == 0)
        return false;
    bool is_fresh = number % 4 != 3 && number - number / 4 < groups;
    const struct group *group = is_fresh ? outliers->groups->pdata[number - number / 4]
                                         : pick_group(outliers, groups, &seed);
    guint members = group->members->len;
    struct taking taking = {is_fresh ? 1 : chance_of_any_scale(&seed, g_bit_storage(members)), 1,
                            is_fresh ? group->score < USUAL : chance_below(&seed, 2)};
    if (group->is_late) {
        taking.refusals = is_fresh ? CLAMP(outliers->refusals / members, 1, 1 << REFUSAL_DOUBLINGS)
                                   : chance_of_any_scale(&seed, REFUSAL_DOUBLINGS);
        taking.odds = 1 + (uint64_t)members * taking.refusals / (outliers->refusals + 1);
    }
    for (guint before = answers->len; answers->len == before;)
        take_members(outliers, group, taking, &seed, answers);
    return true;
}

bool outliers_refuse(const struct outliers *outliers, uint64_t number, GArray *answers)
{
    uint64_t share = outliers->refusals / SWEPT_REFUSALS;
    for (uint64_t i = number * share; i < MIN((number + 1) * share, outliers->polls->len); i++) {
        struct answer answer =
            prediction_answer(outliers->predictions, g_array_index(outliers->polls, guint, i));
        /* The other refusals change the timing, so an earlier try might now succeed. */
        answer.name.attempt = 1;
        answer.last_attempt += SWEPT_REFUSALS - 1;
        g_array_append_val(answers, answer);
    }
    return answers->len > 0;
}

GHashTable *outliers_sends(const struct outliers *outliers, uint64_t seed)
{
    if (outliers->unusual == 0)
        return NULL;
    guint count = chance_below(&seed, 2) ? outliers->unusual : MIN(outliers->unusual, 3);
    const struct group *group = pick_group(outliers, count, &seed);
    GHashTable *sends = g_hash_table_new(NULL, NULL);
    /* A message that is passed on may have to be slow on both legs. */
    bool with_causes = chance_below(&seed, 2);
    for (guint i = 0; i < group->members->len; i++) {
        const struct member *member = &g_array_index(group->members, struct member, i);
        g_hash_table_add(sends, GSIZE_TO_POINTER(member->send));
        if (with_causes)
            g_hash_table_add(sends, GSIZE_TO_POINTER(member->cause));
    }
    g_hash_table_remove(sends, NULL);
    if (g_hash_table_size(sends) == 0)
        g_clear_pointer(&sends, g_hash_table_unref);
    return sends;
}
