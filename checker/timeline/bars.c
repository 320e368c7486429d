#include "checker/timeline/bars.h"

#include "checker/timeline/excerpt.h"

/* A callback has the id and site of the call that runs it. */
struct open_call {
    call_id id;
    const struct site *site;
    int64_t bar;
    bool is_callback, encloses;
};

GArray *bars_stack_new(void)
{
    return g_array_new(false, false, sizeof(struct open_call));
}

static struct open_call *innermost(const struct track *lane)
{
    guint depth = lane->stack->len;
    return depth ? &g_array_index(lane->stack, struct open_call, depth - 1) : NULL;
}

static struct open_call *call_at(const struct track *lane, const struct site *site)
{
    struct open_call *call = innermost(lane);
    return call && call->site == site && !call->is_callback ? call : NULL;
}

static int64_t append(struct timeline *timeline, struct track *lane, struct moment *moment)
{
    moment->column = lane->column;
    moment->end_column = ++lane->column;
    lane->in_call = true;
    return lane->latest = timeline_append(timeline, moment);
}

/* Gives a bar to each of the `count` outermost calls. */
static void draw_stack(struct timeline *timeline, const struct thread *thread, guint count)
{
    struct track *lane = timeline_track(timeline, thread);
    for (guint depth = 0; depth < count; depth++) {
        struct open_call *call = &g_array_index(lane->stack, struct open_call, depth);
        if (call->bar != MOMENT_NONE)
            continue;
        struct moment bare = timeline_draft(timeline, MOMENT_OTHER, thread, call->site);
        bare.flags = MOMENT_BARE | MOMENT_BLOCKING;
        bare.id = call->id;
        bare.depth = (int)depth;
        bare.ended = excerpt_total(timeline->excerpt);
        call->bar = append(timeline, lane, &bare);
    }
}

static void enter(struct track *lane, struct open_call call)
{
    if (innermost(lane))
        innermost(lane)->encloses = true;
    g_array_append_val(lane->stack, call);
}

static void leave(struct timeline *timeline, const struct thread *thread, bool returns)
{
    timeline_show_made(timeline, thread);
    struct track *lane = timeline_track(timeline, thread);
    const struct open_call *call = innermost(lane);
    struct moment *bar = excerpt_at(timeline->excerpt, call->bar);
    if (bar && (call->encloses || call->is_callback)) {
        bar->end_column = lane->column;
        bar->flags |= returns ? 0 : MOMENT_UNRETURNED;
        if (call->is_callback)
            bar->ended = excerpt_total(timeline->excerpt);
        else if (bar->flags & MOMENT_BLOCKING || bar->kind == MOMENT_WAIT)
            bar->ended = larger(bar->ended, lane->last_moment);
        const struct moment *last = excerpt_at(timeline->excerpt, lane->last_moment);
        bar->end_time = larger(bar->end_time, last ? last->end_time : 0);
    }
    g_array_set_size(lane->stack, lane->stack->len - 1);
    if (innermost(lane) && !innermost(lane)->is_callback && innermost(lane)->bar != MOMENT_NONE)
        lane->latest = innermost(lane)->bar;
}

static void go_to_call(struct timeline *timeline, const struct thread *thread,
                       const struct fact *fact, const struct site *site)
{
    struct track *lane = timeline_track(timeline, thread);
    for (const struct open_call *top; (top = innermost(lane)); leave(timeline, thread, true)) {
        if (top->id == fact->call && !top->is_callback)
            return;
        if (top->id == fact->outer)
            break;
    }
    enter(lane, (struct open_call){fact->call, site, MOMENT_NONE});
}

void bars_follow(struct timeline *timeline, const struct thread *thread, const struct entry *entry)
{
    struct track *lane = timeline_track(timeline, thread);
    const struct site *site = process_site(thread->process, entry->site);
    if (entry->type != ENTRY_FACT || entry->fact.action != FACT_CALL) {
        const struct open_call *top = innermost(lane);
        if (top && top->is_callback && top->site == site && entry->type != ENTRY_STOP)
            leave(timeline, thread, true);
    } else if (entry->fact.stage == CALL_RELEASES_ENTRY) {
        lane->released = (int64_t)GPOINTER_TO_SIZE(g_queue_pop_head(&lane->kept)) - 1;
    } else {
        lane->released = MOMENT_NONE;
        go_to_call(timeline, thread, &entry->fact, site);
        if (entry->fact.stage == CALL_KEEPS_ENTRY)
            g_queue_push_tail(&lane->kept,
                              GSIZE_TO_POINTER(bars_require(timeline, thread, site) + 1));
    }
}

call_id bars_call_at(struct timeline *timeline, const struct thread *thread,
                     const struct site *site)
{
    const struct track *lane = timeline_track(timeline, thread);
    const struct moment *released = excerpt_at(timeline->excerpt, lane->released);
    if (released)
        return released->site == site ? released->id : 0;
    return call_at(lane, site) ? call_at(lane, site)->id : 0;
}

int64_t bars_require(struct timeline *timeline, const struct thread *thread,
                     const struct site *site)
{
    const struct track *lane = timeline_track(timeline, thread);
    if (!bars_call_at(timeline, thread, site))
        return MOMENT_NONE;
    if (lane->released != MOMENT_NONE)
        return lane->released;
    draw_stack(timeline, thread, lane->stack->len);
    return innermost(lane)->bar;
}

static void fill_in(struct moment *bare, struct moment moment)
{
    moment.flags |= bare->flags & MOMENT_DEVIATES;
    moment.id = bare->id;
    moment.depth = bare->depth;
    moment.time = bare->time;
    moment.column = bare->column;
    moment.end_column = bare->end_column;
    *bare = moment;
}

static int64_t add_callback(struct timeline *timeline, const struct thread *thread,
                            struct moment *moment)
{
    struct track *lane = timeline_track(timeline, thread);
    draw_stack(timeline, thread, lane->stack->len);
    moment->depth = (int)lane->stack->len;
    int64_t bar = append(timeline, lane, moment);
    enter(lane, (struct open_call){thread->call, moment->site, bar, .is_callback = true});
    return bar;
}

int64_t bars_add(struct timeline *timeline, const struct thread *thread, struct moment *moment)
{
    if (moment->kind == MOMENT_CALLBACK)
        return add_callback(timeline, thread, moment);
    struct track *lane = timeline_track(timeline, thread);
    struct moment *bar = excerpt_at(timeline->excerpt, lane->released);
    if (bar && bar->flags & MOMENT_BARE) {
        fill_in(bar, *moment);
        return lane->released;
    }

    moment->id = bars_call_at(timeline, thread, moment->site);
    struct open_call *call = call_at(lane, moment->site);
    if (!call)
        return append(timeline, lane, moment);
    bar = excerpt_at(timeline->excerpt, call->bar);
    if (bar && bar->flags & MOMENT_BARE) {
        fill_in(bar, *moment);
        if (call->encloses)
            bar->end_column = ++lane->column;
        lane->in_call = true;
        return lane->latest = call->bar;
    }
    moment->depth = (int)lane->stack->len - 1;
    draw_stack(timeline, thread, lane->stack->len - 1);
    return call->bar = append(timeline, lane, moment);
}

void bars_share(struct timeline *timeline, const struct thread *thread, int64_t bar)
{
    struct moment *moment = excerpt_at(timeline->excerpt, bar);
    struct open_call *call = call_at(timeline_track(timeline, thread), moment->site);
    if (call) {
        call->bar = bar;
        moment->id = call->id;
    }
}

void bars_end(struct timeline *timeline, const struct thread *thread)
{
    const struct track *lane = timeline_track(timeline, thread);
    if (thread->wait.active)
        timeline_track(timeline, thread)->made = NULL;
    /* The call that runs a callback always has more to tell after it. */
    for (bool returns = !thread->wait.active; innermost(lane); leave(timeline, thread, returns))
        returns &= !innermost(lane)->is_callback;
}
