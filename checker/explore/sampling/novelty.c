#include "checker/explore/sampling/novelty.h"

#include "core/common/hash.h"

uint64_t site_digest(const struct site *site)
{
    static const uint64_t PRIME = 0x100000001b3;
    uint64_t digest = 0;
    for (int i = 0; site && i < site->frame_count; i++)
        digest = (digest + site->frames[i].offset + (uint64_t)site->frames[i].line) * PRIME;
    return digest;
}

static uint64_t digest_of(const struct site *first, const struct site *second, bool matches)
{
    return hash_mix(site_digest(first) + matches, site_digest(second));
}

static void note(struct novelty *novelty, uint64_t digest)
{
    struct feature feature = {digest, novelty->moment};
    if (g_hash_table_add(novelty->known, GSIZE_TO_POINTER(digest)))
        g_array_append_val(novelty->features, feature);
}

static void started(struct observer *observer, const struct operation *operation)
{
    struct novelty *novelty = CONTAINER_OF(observer, struct novelty, observer);
    if (operation->poll)
        return;
    note(novelty, digest_of(g_hash_table_lookup(novelty->latest, operation->thread),
                            operation->site, false));
    g_hash_table_insert(novelty->latest, (void *)operation->thread, (void *)operation->site);
}

static void matched(struct observer *observer, const struct operation *send,
                    const struct operation *receive)
{
    note(CONTAINER_OF(observer, struct novelty, observer),
         digest_of(send->site, receive->site, true));
}

/* Each of these has a line of its own among the answers of a run. */
static bool is_moment(const struct answer *answer)
{
    enum { LOGGED = 1 << CHOICE_MATCH | 1 << CHOICE_ANY | 1 << CHOICE_READY | 1 << CHOICE_TURN };
    return LOGGED >> answer->kind & 1 && !answer_is_refusal(answer);
}

static void chose(struct observer *observer, const struct choice *choice, int by_default)
{
    CONTAINER_OF(observer, struct novelty, observer)->moment +=
        is_moment(&(struct answer){.kind = choice->kind, .value = choice->answer});
}

void novelty_init(struct novelty *novelty, GHashTable *known)
{
    *novelty = (struct novelty){{.started = started, .matched = matched, .chose = chose},
                                known,
                                g_array_new(false, false, sizeof(struct feature)),
                                g_hash_table_new(NULL, NULL)};
}

void novelty_clear(struct novelty *novelty)
{
    g_array_unref(novelty->features);
    g_hash_table_unref(novelty->latest);
}

void novelty_take_back(struct novelty *novelty)
{
    for (guint i = 0; i < novelty->features->len; i++)
        g_hash_table_remove(
            novelty->known,
            GSIZE_TO_POINTER(g_array_index(novelty->features, struct feature, i).digest));
    novelty_clear(novelty);
}

void novelty_learn(GHashTable *known, const struct event_log *event_log)
{
    g_autofree const struct site **latest = g_new0(const struct site *, event_log->threads->len);
    for (guint i = 0; i < event_log->operations->len; i++) {
        const struct log_operation *operation = LOG_AT(event_log, operation, i);
        if (operation->kind == OPERATION_RECEIVE && operation->partner != LOG_NONE) {
            const struct site *sent = LOG_AT(event_log, operation, operation->partner)->site;
            g_hash_table_add(known, GSIZE_TO_POINTER(digest_of(sent, operation->site, true)));
        }
        if (operation->poll)
            continue;
        g_hash_table_add(
            known, GSIZE_TO_POINTER(digest_of(latest[operation->thread], operation->site, false)));
        latest[operation->thread] = operation->site;
    }
}

GArray *novelty_prefix(const GArray *answers, uint64_t moment)
{
    guint count = 0;
    while (count < answers->len && (!is_moment(answers_at(answers, count)) || moment-- > 0))
        count++;
    return g_array_append_vals(answers_new(), answers->data, count);
}
