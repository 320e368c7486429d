#include "core/runtime/files/supervisor.h"

#include "core/runtime/files/commit.h"
#include "core/runtime/files/emulator.h"
#include "core/runtime/files/journal.h"
#include "core/system/helper.h"
#include "core/wire/forking.h"

#include <errno.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/resource.h>

#define NO_LISTENER                                                                                \
    "mpisim cannot hear of file calls here (that takes Linux 5.14, seccomp, and no other "         \
    "listener, such as an outer mpisim)"

struct supervisor {
    struct helper thread; /* each new process sends it a listener, and whether that `is_real` */
    int events;
    GHashTable *listeners; /* to whether each is for real runs */
    GMutex lock;           /* for what follows */

    enum file_use use;
    struct store store;
    struct journal *journal;
    struct emulator emulator;
    struct view *kept;
};

struct supervisor *supervisor_new(void)
{
    struct supervisor *supervisor = g_new0(struct supervisor, 1);
    supervisor->events = epoll_create1(EPOLL_CLOEXEC);
    supervisor->listeners = g_hash_table_new(NULL, NULL);
    supervisor->journal = journal_new(&supervisor->store);
    emulator_init(&supervisor->emulator);
    g_mutex_init(&supervisor->lock);
    return supervisor;
}

static void close_listener(void *listener, void *is_real, void *unused)
{
    close(GPOINTER_TO_INT(listener));
}

void supervisor_free(struct supervisor *supervisor)
{
    helper_stop(&supervisor->thread, 0);
    close(supervisor->events);
    g_hash_table_foreach(supervisor->listeners, close_listener, NULL);
    g_hash_table_unref(supervisor->listeners);
    emulator_clear(&supervisor->emulator);
    view_free(supervisor->kept);
    journal_free(supervisor->journal);
    store_close(&supervisor->store);
    g_mutex_clear(&supervisor->lock);
    g_free(supervisor);
}

static bool watch(const struct supervisor *supervisor, int descriptor)
{
    return epoll_ctl(supervisor->events, EPOLL_CTL_ADD, descriptor,
                     &(struct epoll_event){EPOLLIN, {.fd = descriptor}}) == 0;
}

/* False once the socket has ended. */
static bool admit(struct supervisor *supervisor)
{
    bool is_real;
    int listener = -1;
    if (!descriptors_receive(supervisor->thread.its_socket, &is_real, sizeof is_real, &listener, 1))
        return false;
    if (listener >= 0 && watch(supervisor, listener))
        g_hash_table_insert(supervisor->listeners, GINT_TO_POINTER(listener),
                            GINT_TO_POINTER(is_real));
    else if (is_real)
        journal_abandon(supervisor->journal, NO_LISTENER);
    else if (supervisor->emulator.view)
        view_fail(supervisor->emulator.view, NO_LISTENER);
    return true;
}

static void hear(struct supervisor *supervisor, int listener, bool has_call)
{
    struct caller caller;
    if (!has_call) {
        epoll_ctl(supervisor->events, EPOLL_CTL_DEL, listener, NULL);
        g_hash_table_remove(supervisor->listeners, GINT_TO_POINTER(listener));
        close(listener);
    } else if (!caller_receive(&caller, listener)) {
        return;
    } else if (g_hash_table_lookup(supervisor->listeners, GINT_TO_POINTER(listener))) {
        caller_answer(&caller, journal_serve(supervisor->journal, &caller));
    } else {
        /* Without a view, the caller has outlived its run. */
        struct emulator *emulator = &supervisor->emulator;
        caller_answer(&caller, emulator->view ? emulator_serve(emulator, &caller) : EIO);
    }
}

static void *serve(void *data)
{
    struct supervisor *supervisor = data;
    for (bool is_open = watch(supervisor, supervisor->thread.its_socket); is_open;) {
        struct epoll_event event;
        if (epoll_wait(supervisor->events, &event, 1, -1) != 1)
            continue;
        g_mutex_lock(&supervisor->lock);
        if (event.data.fd == supervisor->thread.its_socket)
            is_open = admit(supervisor);
        else
            hear(supervisor, event.data.fd, event.events & EPOLLIN);
        g_mutex_unlock(&supervisor->lock);
    }
    return NULL;
}

bool supervisor_is_pristine(const struct supervisor *supervisor)
{
    return journal_is_empty(supervisor->journal) && !supervisor->emulator.pipes_are_spent;
}

bool supervisor_has_only_read(struct supervisor *supervisor)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&supervisor->lock);
    const struct emulator *emulator = &supervisor->emulator;
    const struct view *view = emulator->view;
    return !emulator->reaches_out && !emulator->read_pipe && !emulator->wrote_pipe &&
           !(view && (view->differs || view->changes->len > 0 || view->failure));
}

bool supervisor_begin_run(struct supervisor *supervisor, enum file_use use)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&supervisor->lock);
    supervisor->use = use;
    if (!supervisor->thread.owner &&
        (supervisor->events < 0 || !helper_start_thread(&supervisor->thread, serve, supervisor)))
        journal_abandon(supervisor->journal, "mpisim cannot start a thread");
    if (use == FILES_REAL)
        return true;
    struct view *view = supervisor->emulator.view = view_new(&supervisor->store);
    journal_rewind(supervisor->journal, view);
    g_array_set_size(view->changes, 0);
    return !view->failure;
}

bool supervisor_enrol(const struct supervisor *supervisor)
{
    bool is_real = supervisor->use == FILES_REAL;
    if (!supervisor->thread.owner)
        return is_real;
    /* The kernel would write a core dump past the filter. */
    if (!is_real)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int listener = calls_hold(!is_real);
    bool is_sent = descriptors_send(supervisor->thread.socket, &is_real, sizeof is_real, &listener,
                                    listener >= 0, 0);
    if (listener < 0)
        return is_real;
    close(listener);
    return is_sent;
}

int64_t supervisor_time_ms(const struct supervisor *supervisor)
{
    clockid_t clock;
    struct timespec used = {0};
    if (supervisor->thread.owner && pthread_getcpuclockid(supervisor->thread.thread, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

char *supervisor_locate(struct supervisor *supervisor, const char *folder)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&supervisor->lock);
    struct view *view = supervisor->emulator.view;
    struct lookup place;
    bool is_found =
        view && folder && view->differs &&
        !view_find(view, getpid(), view_node_behind(view, "/proc/self/cwd"), folder, true, &place);
    return g_strdup(is_found && place.node ? node_file(place.node) : folder);
}

struct file_outcome supervisor_end_run(struct supervisor *supervisor, bool is_whole)
{
    /* A process that could not be enrolled may be gone before the thread has heard why. */
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&supervisor->lock);
    while (supervisor->thread.owner &&
           recv(supervisor->thread.its_socket, &(bool){0}, 1, MSG_PEEK | MSG_DONTWAIT) > 0) {
        g_mutex_unlock(&supervisor->lock);
        g_thread_yield();
        g_mutex_lock(&supervisor->lock);
    }
    struct emulator *emulator = &supervisor->emulator;
    struct view *view = g_steal_pointer(&emulator->view);
    emulator->pipes_are_spent |= !view || (emulator->read_pipe && !emulator->wrote_pipe);
    if (!view)
        return (struct file_outcome){.changed = !journal_is_empty(supervisor->journal)};
    struct file_outcome outcome = {g_strdup(view->failure), g_strdup(emulator->read_stale),
                                   view->changes->len > 0, emulator->reaches_out};
    emulator->read_stale = NULL;
    if (supervisor->use == FILES_KEPT && is_whole && !view->failure) {
        view_free(supervisor->kept);
        supervisor->kept = view;
    } else {
        view_free(view);
    }
    return outcome;
}

bool supervisor_commit(struct supervisor *supervisor, GError **error)
{
    struct view *kept = g_steal_pointer(&supervisor->kept);
    g_assert(!kept || journal_is_empty(supervisor->journal));
    bool committed = !kept || commit_view(kept, error);
    view_free(kept);
    return committed;
}
