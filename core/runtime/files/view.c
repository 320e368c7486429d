#include "core/runtime/files/view.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LINK_LIMIT = 40, SPARED_BYTES = 1 << 20 };

static char *extra_link(const struct node *node, int number)
{
    return g_strconcat(node->copy, ".", DECIMAL(number), NULL);
}

int node_add_name(struct node *node)
{
    g_autofree char *path = extra_link(node, node->extra_links + 1);
    if (link(node->copy, path) != 0)
        return errno;
    node->extra_links++;
    return 0;
}

void node_drop_name(struct node *node)
{
    if (node->extra_links > 0) {
        g_autofree char *path = extra_link(node, node->extra_links--);
        unlink(path);
    } else if (!node->has_real_links) {
        node->is_removed = true;
        if (node->copy)
            remove(node->copy);
    }
}

static bool is_unchanged(const struct view *view, const struct node *node)
{
    struct stat status;
    return !node->is_rewritten && stat(node->copy, &status) == 0 &&
           same_time(status.st_mtim, node->copied_time) &&
           (store_times_mappings(view->store) || store_same_contents(node->copy, node->source));
}

static void node_free(void *data, void *view)
{
    struct node *node = data;
    while (node->extra_links > 0)
        node_drop_name(node);
    if (node->spare && is_unchanged(view, node))
        rename(node->copy, node->spare);
    if (node->copy)
        remove(node->copy);
    g_free(node->spare);
    g_clear_pointer(&node->entries, g_hash_table_unref);
    g_clear_pointer(&node->readers, g_array_unref);
    g_free(node->origin);
    g_free(node->copy);
    g_free(node->name);
    g_free(node->source);
    g_free(node);
}

static void change_clear(void *data)
{
    struct change *change = data;
    g_free(change->path);
    g_free(change->target);
}

struct view *view_new(struct store *store)
{
    struct view *view = g_new(struct view, 1);
    *view = (struct view){
        .store = store,
        .nodes = g_ptr_array_new(),
        .by_path = g_hash_table_new(g_str_hash, g_str_equal),
        .by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .changes = g_array_new(false, false, sizeof(struct change)),
        .listings = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(view->changes, change_clear);
    return view;
}

void view_free(struct view *view)
{
    if (!view)
        return;
    g_hash_table_unref(view->by_path);
    g_hash_table_unref(view->by_identity);
    g_array_unref(view->changes);
    g_ptr_array_unref(view->listings);
    g_ptr_array_foreach(view->nodes, node_free, view);
    g_ptr_array_unref(view->nodes);
    g_free(view->failure);
    g_free(view);
}

int view_fail(struct view *view, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!view->failure)
        view->failure = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return EIO;
}

static struct node *node_new(struct view *view, mode_t type)
{
    struct node *node = g_new0(struct node, 1);
    node->type = type;
    g_ptr_array_add(view->nodes, node);
    return node;
}

struct node *view_node_at(struct view *view, const char *real_path)
{
    struct node *node = g_hash_table_lookup(view->by_path, real_path);
    struct stat status;
    if (node || lstat(real_path, &status) != 0)
        return node;
    bool has_links = S_ISREG(status.st_mode) && status.st_nlink > 1;
    g_autofree char *identity = has_links ? store_identity(&status) : NULL;
    if (identity && (node = g_hash_table_lookup(view->by_identity, identity)))
        return node;

    g_autofree char *folder = g_path_get_dirname(real_path);
    node = node_new(view, status.st_mode & S_IFMT);
    node->origin = g_strdup(real_path);
    node->device = status.st_dev;
    node->has_real_links = has_links;
    node->is_store = S_ISDIR(node->type) && store_is_at(real_path);
    node->parent = real_path[1] ? view_node_at(view, folder) : NULL;
    node->name = g_path_get_basename(real_path);
    g_hash_table_insert(view->by_path, node->origin, node);
    if (identity)
        g_hash_table_insert(view->by_identity, g_steal_pointer(&identity), node);
    return node;
}

struct node *view_node_behind(struct view *view, const char *link)
{
    g_autofree char *text = g_file_read_link(link, NULL);
    struct stat status;
    if (!text || *text != '/' || stat(link, &status) != 0 || status.st_nlink == 0)
        return NULL;
    return view_node_at(view, text);
}

const char *node_file(const struct node *node)
{
    return node->copy ? node->copy : node->origin;
}

static char *path_in(const struct node *folder, const char *name)
{
    g_autofree char *path = node_path(folder);
    return g_build_filename(path, name, NULL);
}

char *node_path(const struct node *node)
{
    return node->parent ? path_in(node->parent, node->name) : g_strdup("/");
}

char *place_path(const struct lookup *place)
{
    return place->folder ? path_in(place->folder, place->name) : node_path(place->node);
}

static bool lies_in(const struct node *node, const char *top)
{
    size_t length = strlen(top);
    return node && node->origin && strncmp(node->origin, top, length) == 0 &&
           (node->origin[length] == '/' || node->origin[length] == '\0');
}

static bool is_special(const struct node *node)
{
    return lies_in(node, "/proc") || lies_in(node, "/sys") ||
           (lies_in(node, "/dev") && !lies_in(node, "/dev/shm"));
}

/* Moves from the place's node to its entry place->name. */
static int descend(struct view *view, struct lookup *place)
{
    struct node *folder = place->node;
    if (!folder)
        return ENOENT;
    if (!S_ISDIR(folder->type))
        return ENOTDIR;
    place->folder = NULL;
    if (strcmp(place->name, ".") == 0)
        return 0;
    if (strcmp(place->name, "..") == 0) {
        place->is_diverted |= view->differs;
        place->node = folder->parent ? folder->parent : folder;
        return 0;
    }
    place->folder = folder;
    if (folder->entries &&
        g_hash_table_lookup_extended(folder->entries, place->name, NULL, (void **)&place->node)) {
        place->is_diverted = true;
        return 0;
    }
    g_autofree char *path =
        folder->origin ? g_build_filename(folder->origin, place->name, NULL) : NULL;
    place->node = path ? view_node_at(view, path) : NULL;
    /* Only the store has a way down to the root: see view_keep_program. */
    place->is_diverted |= place->node && !place->node->parent;
    return place->node || !path || errno == ENOENT ? 0 : errno;
}

static int walk(struct view *view, pid_t thread, const char *path, bool follows, int *links,
                struct lookup *place);

static int follow(struct view *view, pid_t thread, int *links, struct lookup *place)
{
    const struct node *link = place->node;
    if (++*links > LINK_LIMIT)
        return ELOOP;
    place->is_diverted |= link->copy != NULL;
    bool is_in_proc = lies_in(link, "/proc");
    if (is_in_proc && link->parent->parent->parent) {
        place->folder = NULL;
        place->node = view_node_behind(view, link->origin);
        place->is_special = !place->node;
        return 0;
    }
    g_autofree char *text = is_in_proc && g_str_has_suffix(link->name, "self")
                                ? g_strdup(DECIMAL(thread))
                                : g_file_read_link(node_file(link), NULL);
    place->node = place->folder;
    return text ? walk(view, thread, text, true, links, place) : ENOENT;
}

static int walk(struct view *view, pid_t thread, const char *path, bool follows, int *links,
                struct lookup *place)
{
    place->folder = NULL;
    if (*path == '/')
        place->node = view_node_at(view, "/");
    while (*(path += strspn(path, "/")) && !place->is_special) {
        size_t length = strcspn(path, "/");
        if (length > NAME_MAX)
            return ENAMETOOLONG;
        g_strlcpy(place->name, path, length + 1);
        path += length;
        int error = descend(view, place);
        if (!error && place->node && S_ISLNK(place->node->type) && (follows || *path))
            error = follow(view, thread, links, place);
        if (error)
            return error;
    }
    return *path ? ENOENT : 0;
}

int view_find(struct view *view, pid_t thread, struct node *start, const char *path, bool follows,
              struct lookup *place)
{
    *place = (struct lookup){.node = start,
                             .is_diverted = start && start->copy,
                             .wants_folder = g_str_has_suffix(path, "/")};
    int links = 0;
    int error = walk(view, thread, path, follows, &links, place);
    const struct node *node = place->node;
    place->is_diverted |= node && node->copy;
    place->is_special |= is_special(node ? node : place->folder);
    return !error && node && place->wants_folder && !S_ISDIR(node->type) ? ENOTDIR : error;
}

void view_put(struct view *view, const struct lookup *place, struct node *node)
{
    struct node *folder = place->folder;
    if (!folder->entries)
        folder->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_insert(folder->entries, g_strdup(place->name), node);
    folder->listing = 0;
    view->differs = true;
    if (!node)
        return;
    node->parent = folder;
    g_free(node->name);
    node->name = g_strdup(place->name);
    if (!node->origin)
        node->device = folder->device;
}

static int fail_to_copy(struct view *view, const struct node *node)
{
    const char *cause = g_strerror(errno);
    return view_fail(view, "%s cannot be copied into %s: %s (see TMPDIR)",
                     node->origin ? node->origin : "a file", g_get_tmp_dir(), cause);
}

static int name_copy(struct view *view, struct node *node)
{
    if (!node->copy && !(node->copy = store_name(view->store)))
        return fail_to_copy(view, node);
    g_hash_table_insert(view->by_path, node->copy, node);
    view->differs = true;
    return 0;
}

struct node *view_add(struct view *view, mode_t type)
{
    struct node *node = node_new(view, type);
    return name_copy(view, node) ? NULL : node;
}

int view_make_copy(struct view *view, struct node *node, const struct stat *status,
                   const char *source)
{
    if (name_copy(view, node))
        return EIO;
    int result = S_ISDIR(node->type)   ? mkdir(node->copy, S_IRWXU)
                 : S_ISLNK(node->type) ? symlink(source, node->copy)
                                       : mknod(node->copy, node->type | S_IRWXU, status->st_rdev);
    if (result != 0 || (S_ISREG(node->type) && truncate(node->copy, status->st_size) != 0))
        return fail_to_copy(view, node);
    for (nlink_t i = 1; S_ISREG(node->type) && i < MIN(status->st_nlink, LINK_LIMIT); i++)
        node_add_name(node);
    store_imitate(node->copy, status);
    node->unfilled = S_ISREG(node->type) ? status->st_size : 0;
    node->source = g_strdup(source);
    node->copied_time = status->st_mtim;
    return 0;
}

int view_own(struct view *view, struct lookup *place)
{
    struct node *node = place->node;
    struct stat status;
    if (node->copy)
        return 0;
    if (lstat(node->origin, &status) != 0)
        return errno;
    g_autofree char *text = S_ISLNK(node->type) ? g_file_read_link(node->origin, NULL) : NULL;
    int error = view_make_copy(view, node, &status, text ? text : node->origin);
    if (!error && !node->is_removed)
        view_log(view, (struct change){CHANGE_ALTER, node, place_path(place)});
    return error;
}

int view_fill(struct view *view, struct node *node, off_t wanted)
{
    off_t bytes = smaller(node->unfilled, wanted);
    struct stat status;
    node->unfilled = 0;
    if (bytes <= 0 || stat(node->copy, &status) != 0)
        return 0;
    if (!node->source) {
        g_autofree char *path = node_path(node);
        return view_fail(view, "what %s held before the first run was too large to keep", path);
    }
    /* Fortran opens even its input for writing, so a large copy often stays as it was made. */
    if (bytes >= SPARED_BYTES && wanted == INT64_MAX && !node->was_opened && node->extra_links == 0)
        node->spare = store_spare_name(view->store, node->source);
    bool is_spared = node->spare && rename(node->spare, node->copy) == 0;
    chmod(node->copy, S_IRWXU);
    int file = open(node->copy, O_WRONLY | O_CLOEXEC);
    bool filled = is_spared || (file >= 0 && store_copy(file, 0, node->source, 0, bytes));
    node->is_rewritten |= !filled;
    int error = filled ? 0 : fail_to_copy(view, node);
    close(file);
    store_imitate(node->copy, &status);
    return error;
}

char *view_keep_program(struct view *view, const char *file, const char *path)
{
    g_autofree char *root = store_keep_program(view->store, file, path);
    if (!root)
        return NULL;
    g_hash_table_insert(view->by_path, (char *)g_intern_string(root), view_node_at(view, "/"));
    return g_strconcat(root, path, NULL);
}

void view_log(struct view *view, struct change change)
{
    g_array_append_val(view->changes, change);
}
