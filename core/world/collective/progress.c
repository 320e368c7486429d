#include "core/world/collective/progress.h"

#include "core/world/collective/agreement.h"
#include "core/world/collective/result.h"
#include "core/world/collective/traffic.h"

static bool table_names_every_peer(const struct member *member)
{
    const struct block_table *table = &member->receives;
    int others = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        int peer = table->rows[i].peer;
        others += peer != member->share.member && (i == 0 || peer != table->rows[i - 1].peer);
    }
    int peers = instance_group(member->instance, member_peer_group(member)).count;
    return others == peers - !instance_is_inter(member->instance);
}

enum need progress_need(const struct member *member)
{
    const struct share *share = &member->share;
    enum need peers = instance_is_inter(member->instance) ? NEED_REMOTE : NEED_ALL;
    if (share->flags & SHARE_DECLARES)
        return NEED_NONE;
    if (share->pattern == PATTERN_JOIN || share->pattern == PATTERN_SHARE)
        return NEED_ALL;
    if (share->pattern == PATTERN_BARRIER)
        return peers;
    if (share->pattern == PATTERN_SPREAD)
        return member_is_root(member) ? NEED_NONE : NEED_ROOT;
    if (!(share->flags & SHARE_RECEIVES) || share->receive.bytes + member->receives.bytes == 0)
        return NEED_NONE;
    if (share->pattern == PATTERN_BCAST || share->pattern == PATTERN_SCATTER)
        return member_is_root(member) || share->root == ROOT_UNKNOWN ? NEED_NONE : NEED_ROOT;
    if (share->pattern == PATTERN_SCAN || share->pattern == PATTERN_EXSCAN)
        return NEED_LOWER;
    if (share->flags & SHARE_RECEIVE_TABLE && !table_names_every_peer(member))
        return NEED_LISTED;
    return peers;
}

static enum need need_in_this_run(const struct member *member)
{
    return member->synchronises ? NEED_ALL : member->need;
}

bool progress_awaits(const struct member *member, int other)
{
    const struct instance *instance = member->instance;
    enum need need = need_in_this_run(member);
    for (uint32_t i = 0; need == NEED_LISTED && i < member->receives.count; i++)
        if (member->receives.rows[i].peer == other)
            return true;
    struct members needed =
        order_needed(need, (struct seat){member->share.member, member->share.root, instance->size,
                                         instance->communicator->first_size});
    return needed.first <= other && other < needed.end;
}

/* How many bytes pass through the member. One that feeds a gather or drains a scatter is held back
 * like the root, as flow control would do; else it could run ahead without bound. */
static int64_t volume_of(const struct member *member)
{
    const struct share *share = &member->share;
    if (share->flags & SHARE_DECLARES)
        return 0;
    int64_t block = larger(share->send.bytes, share->receive.bytes);
    int64_t listed = larger(member->sends.bytes, member->receives.bytes);
    int size = member->instance->size;
    switch (share->pattern) {
    case PATTERN_GATHER:
    case PATTERN_SCATTER:
        return larger(block * size, member_is_root(member) ? listed : listed * size);
    case PATTERN_SHARE:
    case PATTERN_ALLGATHER:
    case PATTERN_ALLTOALL:
        return listed ? listed : block * size;
    default:
        return larger(block, listed);
    }
}

/* When the last of the members that it waited for entered. */
static vtime awaited_until(const struct member *member)
{
    const struct instance *instance = member->instance;
    if (member->synchronises)
        return instance->latest;
    if (member->need == NEED_ALL && !member_is_root(member))
        return instance->latest;
    if (member->need == NEED_ALL || member->need == NEED_REMOTE)
        return instance->sides[member_peer_group(member)].latest;
    return member->sources_at;
}

static vtime leaving_time(const struct cost *cost, const struct member *member)
{
    enum need need = need_in_this_run(member);
    bool together = need == NEED_ALL || need == NEED_REMOTE;
    int64_t volume = together ? member->instance->volume : volume_of(member);
    vtime alone = member->entered_at + cost_own(cost, volume);
    if (need == NEED_NONE)
        return alone;
    return larger(alone, awaited_until(member) + cost_whole(cost, member->share.pattern, volume));
}

static void let_leave(struct world *world, const struct cost *cost, struct member *member)
{
    struct operation *operation = g_steal_pointer(&member->operation);
    const struct instance *instance = member->instance;
    if (!operation)
        return;
    if (member_gets_data(member))
        agreement_check_sources(world, member);
    operation->result.error = instance->error;
    if (member_gets_data(member) && !instance->error) {
        if (instance->is_uneven)
            result_build_uneven(world, member, &operation->result);
        else
            operation->result.payload = result_build(world, member);
    }
    if (!operation->result.error && instance->tolerable_error) {
        operation->result.error = instance->tolerable_error;
        operation->result.flags |= COMPLETION_TOLERABLE;
    }
    operation->result.tag = (int32_t)((uint32_t)instance->key + 1);
    traffic_complete(world, operation, larger(member->entered_at, awaited_until(member)),
                     leaving_time(cost, member));
}

/* Lets the member leave if all its sources are in; else has it watch the first that is not. */
static void follow_sources(struct world *world, const struct cost *cost, struct member *member)
{
    bool rooted = member->need == NEED_ROOT;
    uint32_t count = rooted ? 1 : member->receives.count;
    for (; member->sources_seen < count; member->sources_seen++) {
        int peer = rooted ? member->share.root : member->receives.rows[member->sources_seen].peer;
        struct member *source = &member->instance->members[peer];
        if (!source->instance) {
            member->next_watcher = source->watchers;
            source->watchers = member;
            return;
        }
        member->sources_at = larger(member->sources_at, source->entered_at);
    }
    let_leave(world, cost, member);
}

static void wake_watchers(struct world *world, const struct cost *cost, struct member *source)
{
    struct member *reversed = NULL; /* so that they leave in the order in which they came */
    while (source->watchers) {
        struct member *watcher = source->watchers;
        source->watchers = watcher->next_watcher;
        watcher->next_watcher = reversed;
        reversed = watcher;
    }
    while (reversed) {
        struct member *watcher = reversed;
        reversed = watcher->next_watcher;
        follow_sources(world, cost, watcher);
    }
}

static void advance_scan(struct world *world, const struct cost *cost, struct instance *instance)
{
    for (; instance->prefix < instance->size; instance->prefix++) {
        struct member *member = &instance->members[instance->prefix];
        if (!member->instance)
            return;
        if (instance->prefix > 0)
            member->sources_at = larger(member[-1].sources_at, member[-1].entered_at);
        if (!instance->error)
            result_extend_scan(world, member);
        if (need_in_this_run(member) == NEED_LOWER)
            let_leave(world, cost, member);
    }
}

static void release_group(struct world *world, const struct cost *cost, struct instance *instance,
                          int group, bool everyone)
{
    struct member_range span = instance_group(instance, group);
    for (int i = 0; i < span.count; i++) {
        struct member *member = &instance->members[span.first + i];
        if (member->operation && (everyone || need_in_this_run(member) == NEED_REMOTE))
            let_leave(world, cost, member);
    }
}

static bool group_is_in(const struct instance *instance, int group)
{
    return instance->sides[group].entered == instance_group(instance, group).count;
}

static void count_in(struct member *member)
{
    struct instance *instance = member->instance;
    struct group_progress *side = &instance->sides[member_group(member)];
    instance->entered++;
    side->entered++;
    instance->has_send_tables |= member->sends.count > 0;
    instance->latest = larger(instance->latest, member->entered_at);
    if (!member_is_root(member))
        side->latest = larger(side->latest, member->entered_at);
    instance->volume = larger(instance->volume, volume_of(member));
}

void progress_enter(struct world *world, const struct cost *cost, struct member *member)
{
    struct instance *instance = member->instance;
    const struct share *share = &member->share;
    count_in(member);
    bool last = instance->entered == instance->size;
    if (last && instance->has_send_tables)
        agreement_check_surplus(world, instance);

    if ((share->pattern == PATTERN_SCAN || share->pattern == PATTERN_EXSCAN) &&
        !(share->flags & SHARE_DECLARES))
        advance_scan(world, cost, instance);
    wake_watchers(world, cost, member);

    enum need need = need_in_this_run(member);
    if (need == NEED_ROOT || need == NEED_LISTED)
        follow_sources(world, cost, member);
    else if (need == NEED_NONE ||
             (need == NEED_REMOTE && group_is_in(instance, member_peer_group(member))))
        let_leave(world, cost, member);

    if (last) {
        release_group(world, cost, instance, 0, true);
        release_group(world, cost, instance, 1, true);
    } else if (group_is_in(instance, member_group(member))) {
        release_group(world, cost, instance, member_peer_group(member), false);
    }
}
