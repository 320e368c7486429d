/* The moments of objects, attributes, callbacks and connections. */
#include "checker/timeline/account.h"
#include "checker/timeline/bars.h"
#include "checker/timeline/excerpt.h"

/* Takes the text. */
static int64_t append_text(struct timeline *timeline, enum moment_kind kind,
                           const struct thread *thread, const struct site *site, char *text)
{
    struct moment moment = timeline_draft(timeline, kind, thread, site);
    moment.text = text;
    return kind == MOMENT_CALLBACK ? bars_add(timeline, thread, &moment)
                                   : timeline_append(timeline, &moment);
}

static void end_at(struct timeline *timeline, int64_t beginning, int64_t end)
{
    struct moment *moment = excerpt_at(timeline->excerpt, beginning);
    if (moment)
        moment->ended = end;
}

/* The moments of its operation already tell the life of a request. */
static bool is_request(const struct holding *holding)
{
    return g_str_equal(holding->type, "MPI_Request");
}

static char *describe(const struct holding *holding, const char *suffix)
{
    g_autofree char *object = holding_describe_object(holding);
    return g_strconcat(holding->keyval ? "an attribute on " : "", object, suffix, NULL);
}

void timeline_show_made(struct timeline *timeline, const struct thread *thread)
{
    struct holding *made = g_steal_pointer(&timeline_track(timeline, thread)->made);
    if (made)
        made->moment = append_text(timeline, made->keyval ? MOMENT_ATTRIBUTE : MOMENT_OBJECT,
                                   thread, made->site, describe(made, ""));
}

/* A rank has a handle for a communicator before it has met the others to make it. */
static void begin(struct timeline *timeline, const struct thread *thread,
                  const struct holding *holding)
{
    account_hold(timeline->account, holding);
    if (!is_request(holding))
        timeline_track(timeline, thread)->made = account_find(timeline->account, holding);
    if (!g_str_equal(holding->type, "MPI_Comm") || holding->keyval)
        timeline_show_made(timeline, thread);
}

static void end(struct timeline *timeline, const struct thread *thread, const struct holding *key)
{
    struct holding *holding = account_find(timeline->account, key);
    if (!holding)
        return;
    if (!is_request(key))
        end_at(timeline, holding->moment,
               append_text(timeline, MOMENT_CHANGE, thread, key->site,
                           describe(key, key->keyval ? " is deleted" : " is freed")));
    /* Another thread may free it before its maker has been heard from again. */
    for (int i = 0; i < (int)thread->process->threads->len; i++) {
        struct track *lane = timeline_track(timeline, process_thread(thread->process, i));
        lane->made = lane->made == holding ? NULL : lane->made;
    }
    account_drop(timeline->account, holding);
}

static void rename_object(struct timeline *timeline, const struct fact *fact,
                          const struct holding *key)
{
    struct holding *holding = account_find(timeline->account, key);
    struct moment *made = holding ? excerpt_at(timeline->excerpt, holding->moment) : NULL;
    if (holding)
        holding->name = key->name;
    if (made) {
        g_free(made->text);
        made->text = describe(holding, "");
    }
    if (g_str_equal(key->type, "MPI_Comm")) {
        struct timeline_communicator *communicator = timeline_communicator(timeline, fact->context);
        g_free(communicator->name);
        communicator->name = g_strdup_printf("\"%s\"", key->name);
    }
}

static void run_callback(struct timeline *timeline, const struct thread *thread,
                         const struct fact *fact, const struct holding *key)
{
    g_autofree char *object = holding_describe_object(key);
    char *what = g_strdup_printf("%s callback on %s, in %s",
                                 fact->action == FACT_COPY_CALLBACK ? "copy" : "delete", object,
                                 key->site ? key->site->call : "MPI");
    account_note_callback(timeline->account, thread->process, what,
                          process_site(thread->process, fact->keyval_site));
    append_text(timeline, MOMENT_CALLBACK, thread, key->site, what);
}

static void noted(struct observer *observer, const struct thread *thread, const struct fact *fact,
                  const struct site *site, const char *const *words)
{
    struct timeline *timeline = timeline_of(observer);
    struct holding holding = {.process = thread->process->id,
                              .handle = fact->handle,
                              .keyval = fact->keyval,
                              .type = g_intern_string(words[0]),
                              .name = g_intern_string(words[1]),
                              .site = site,
                              .moment = MOMENT_NONE};
    timeline_show_made(timeline, thread);
    if (!is_request(&holding))
        bars_require(timeline, thread, site);
    if (fact->action == FACT_MADE || fact->action == FACT_ATTRIBUTE_SET)
        begin(timeline, thread, &holding);
    else if (fact->action == FACT_FREED || fact->action == FACT_ATTRIBUTE_GONE)
        end(timeline, thread, &holding);
    else if (fact->action == FACT_NAMED)
        rename_object(timeline, fact, &holding);
    else
        run_callback(timeline, thread, fact, &holding);
}

static void end_connection(struct timeline *timeline, const struct thread *thread, int64_t begun)
{
    const struct site *site = thread->process->last_site;
    struct moment *beginning = excerpt_at(timeline->excerpt, begun);
    if (beginning && beginning->site == site)
        beginning->kind = MOMENT_VOID;
    else
        end_at(timeline, begun,
               append_text(timeline, MOMENT_CHANGE, thread, site,
                           g_strdup("a connection between jobs ends")));
}

static void link_changed(struct observer *observer, const struct communicator *communicator)
{
    struct timeline *timeline = timeline_of(observer);
    struct timeline_communicator *known = timeline_communicator(timeline, communicator->context);
    const struct process *process = observer->world->turn ?: communicator->maker;
    const struct thread *thread = process_thread(process, 0);
    if (!communicator->linked_jobs) {
        end_connection(timeline, thread, known->connection);
        return;
    }
    GString *text = g_string_new("a connection of jobs");
    for (guint i = 0; i < communicator->linked_jobs->len; i++) {
        const struct job *job = communicator->linked_jobs->pdata[i];
        g_string_append_printf(text, "%s %d", i ? " and" : "", job->index);
    }
    known->connection = append_text(timeline, MOMENT_CONNECTION, thread, communicator->made_at,
                                    g_string_free(text, false));
}

void timeline_watch_objects(struct observer *observer)
{
    observer->noted = noted;
    observer->link_changed = link_changed;
}
