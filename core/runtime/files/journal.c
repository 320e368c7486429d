#include "core/runtime/files/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Smaller files are copied at once, since descriptors are scarce. */
enum { SMALL_BYTES = 1 << 18, HELD_LIMIT = 32, COPY_LIMIT_BYTES = 1 << 28 };
#define ALL_COPIES_LIMIT_BYTES (INT64_C(1) << 30)

enum harm { HARM_NONE, HARM_POSSIBLE, HARM_CERTAIN }; /* to the bytes that a file has */

struct original {
    struct stat status;
    char *source; /* as in view_make_copy */
    int held;     /* the file itself, which `source` then names; or -1 */
    enum harm harm;
};

/* What a path led to; or else a folder that was moved to it. */
struct step {
    char *path;
    const struct original *original; /* NULL for nothing */
    char *moved_from;
};

struct journal {
    struct store *store;
    GArray *steps;
    GPtrArray *originals;
    GHashTable *by_identity; /* the regular files among them */
    GHashTable *noted;       /* paths that have a step since the last move */
    int64_t copied_bytes;
    int held_count;
    const char *abandoned;
};

static void original_free(void *data)
{
    struct original *original = data;
    if (original->held >= 0)
        close(original->held);
    g_free(original->source);
    g_free(original);
}

static void step_clear(void *data)
{
    struct step *step = data;
    g_free(step->path);
    g_free(step->moved_from);
}

struct journal *journal_new(struct store *store)
{
    struct journal *journal = g_new(struct journal, 1);
    *journal = (struct journal){store, g_array_new(false, false, sizeof(struct step)),
                                g_ptr_array_new_with_free_func(original_free),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                g_hash_table_new(g_str_hash, g_str_equal)};
    g_array_set_clear_func(journal->steps, step_clear);
    return journal;
}

void journal_free(struct journal *journal)
{
    g_hash_table_unref(journal->noted);
    g_hash_table_unref(journal->by_identity);
    g_array_unref(journal->steps);
    g_ptr_array_unref(journal->originals);
    g_free(journal);
}

void journal_abandon(struct journal *journal, const char *reason)
{
    journal->abandoned = reason;
}

bool journal_is_empty(const struct journal *journal)
{
    return journal->steps->len == 0 && !journal->abandoned;
}

/* The path of a copy, or NULL. */
static char *copy(struct journal *journal, const char *path, const struct stat *status)
{
    int64_t bytes = smaller(status->st_size, status->st_blocks * S_BLKSIZE);
    if (bytes > SMALL_BYTES &&
        (bytes > COPY_LIMIT_BYTES || journal->copied_bytes + bytes > ALL_COPIES_LIMIT_BYTES))
        return NULL;
    g_autofree char *name = store_name(journal->store);
    int file = name ? open(name, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU) : -1;
    if (file < 0)
        return NULL;
    bool copied = store_copy(file, 0, path, 0, status->st_size);
    close(file);
    if (!copied)
        unlink(name);
    journal->copied_bytes += bytes;
    return copied ? g_steal_pointer(&name) : NULL;
}

static struct original *original_new(struct journal *journal, const char *path,
                                     const struct stat *status)
{
    struct original *original = g_new(struct original, 1);
    *original = (struct original){*status, .held = -1};
    g_ptr_array_add(journal->originals, original);
    if (S_ISLNK(status->st_mode))
        original->source = g_file_read_link(path, NULL);
    if (!S_ISREG(status->st_mode) || status->st_size == 0)
        return original;
    if (status->st_size <= SMALL_BYTES || journal->held_count == HELD_LIMIT) {
        original->source = copy(journal, path, status);
    } else if ((original->held = open(path, O_RDONLY | O_CLOEXEC)) >= 0) {
        original->source = g_strdup_printf("/proc/self/fd/%d", original->held);
        journal->held_count++;
    }
    return original;
}

static void protect(struct journal *journal, struct original *original, enum harm harm)
{
    if (original->held < 0 || harm <= original->harm)
        return;
    char *name = original->harm ? NULL : copy(journal, original->source, &original->status);
    original->harm = harm;
    if (!name && harm == HARM_POSSIBLE)
        return;
    g_free(original->source);
    original->source = name;
    close(original->held);
    original->held = -1;
    journal->held_count--;
}

static void note(struct journal *journal, const struct lookup *place, enum harm harm)
{
    if (place->is_special || (!place->folder && !place->node))
        return;
    g_autofree char *path = place_path(place);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    bool is_folder = exists && S_ISDIR(status.st_mode);
    bool is_new = is_folder || !g_hash_table_contains(journal->noted, path);
    g_autofree char *identity = exists && S_ISREG(status.st_mode) ? store_identity(&status) : NULL;
    struct original *original =
        identity ? g_hash_table_lookup(journal->by_identity, identity) : NULL;
    if (exists && is_new && !original) {
        original = original_new(journal, path, &status);
        if (identity)
            g_hash_table_insert(journal->by_identity, g_steal_pointer(&identity), original);
    }
    if (original)
        protect(journal, original, harm);
    if (!is_new)
        return;
    /* A folder gets a step each time, since it must be back before what was in it. */
    if (!is_folder)
        g_hash_table_add(journal->noted, path);
    g_array_append_vals(journal->steps, &(struct step){g_steal_pointer(&path), original}, 1);
}

/* The step is right only if the move succeeds, so it is made here. */
static int move_folder(struct journal *journal, const struct file_call *call)
{
    g_autofree char *from = place_path(&call->place);
    g_autofree char *to = place_path(&call->target);
    if (!(call->flags & RENAME_EXCHANGE))
        note(journal, &call->target, HARM_NONE);
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, (unsigned)call->flags) != 0)
        return errno;
    struct step step = {g_steal_pointer(&to), .moved_from = g_steal_pointer(&from)};
    g_array_append_val(journal->steps, step);
    g_hash_table_remove_all(journal->noted);
    return 0;
}

static bool is_folder(const struct lookup *place)
{
    return place->node && S_ISDIR(place->node->type);
}

static int serve_located(struct journal *journal, const struct file_call *call)
{
    const struct node *node = call->place.node;
    enum harm harm = HARM_NONE;
    if (call->action == ACTION_OPEN) {
        if (!open_may_change(call->flags) || (node && !S_ISREG(node->type)))
            return CALLER_PROCEEDS;
        harm = call->flags & O_TRUNC ? HARM_CERTAIN : call->flags & O_APPEND ? 0 : HARM_POSSIBLE;
    }
    if (call->action == ACTION_TRUNCATE || call->action == ACTION_ALLOCATE)
        harm = HARM_POSSIBLE;
    if (call->action == ACTION_RENAME && call->place.folder && call->target.folder &&
        (is_folder(&call->place) || (call->flags & RENAME_EXCHANGE && is_folder(&call->target))))
        return move_folder(journal, call);
    note(journal, &call->place, harm);
    note(journal, &call->target, HARM_NONE);
    return CALLER_PROCEEDS;
}

int journal_serve(struct journal *journal, struct caller *caller)
{
    struct file_call call = file_call_decode(caller);
    if (call.action == ACTION_UNKNOWN || call.action == ACTION_START_RING)
        journal_abandon(journal, "it uses io_uring or mounts, or is for another architecture");
    /* Its paths may now lead elsewhere than ours, so no folder must be moved for it. */
    if (journal->abandoned)
        return CALLER_PROCEEDS;
    struct view *real = view_new(NULL);
    int error = file_call_locate(&call, real);
    if (error == EPERM)
        journal_abandon(journal, "the memory of one of its processes cannot be read");
    int answer = error ? CALLER_PROCEEDS : serve_located(journal, &call);
    view_free(real);
    return answer;
}

static const char *source_of(const struct original *original)
{
    struct stat now;
    bool is_intact =
        original->held < 0 || original->harm == HARM_NONE ||
        (fstat(original->held, &now) == 0 && same_time(now.st_mtim, original->status.st_mtim));
    return is_intact ? original->source : NULL;
}

/* `restored` has the nodes of the originals so far, since a file may have had several names. */
static void restore(struct view *view, struct lookup *place, const struct original *original,
                    GHashTable *restored)
{
    const struct stat *status = &original->status;
    mode_t type = status->st_mode & S_IFMT;
    if (place->node && place->node->type == type && !S_ISREG(type) && !S_ISLNK(type)) {
        struct stat now;
        if (S_ISDIR(type) && stat(node_file(place->node), &now) == 0 &&
            now.st_mode != status->st_mode && view_own(view, place) == 0)
            store_imitate(place->node->copy, status);
        return;
    }
    struct node *node = g_hash_table_lookup(restored, original);
    if (!node) {
        if (!(node = view_add(view, type)) ||
            view_make_copy(view, node, status, source_of(original)))
            return;
        g_hash_table_insert(restored, (void *)original, node);
    }
    node->has_real_links = S_ISREG(type) && status->st_nlink > 1;
    if (node->has_real_links)
        g_hash_table_insert(view->by_identity, store_identity(status), node);
    view_put(view, place, node);
}

void journal_rewind(const struct journal *journal, struct view *view)
{
    if (journal->abandoned)
        view_fail(view, "what the first run changed is not known: %s", journal->abandoned);
    g_autoptr(GHashTable) restored = g_hash_table_new(NULL, NULL);
    for (guint i = journal->steps->len; i-- > 0 && !view->failure;) {
        const struct step *step = &g_array_index(journal->steps, struct step, i);
        struct lookup place, from;
        if (view_find(view, 0, NULL, step->path, false, &place) || !place.folder)
            continue;
        if (step->original) {
            restore(view, &place, step->original, restored);
        } else if (!step->moved_from) {
            view_put(view, &place, NULL);
        } else if (!view_find(view, 0, NULL, step->moved_from, false, &from) && from.folder) {
            view_put(view, &from, place.node);
            view_put(view, &place, from.node);
        }
    }
}
