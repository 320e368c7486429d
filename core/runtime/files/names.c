#include "core/runtime/files/names.h"

#include "core/runtime/files/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static int check_changeable(const struct lookup *place)
{
    if (!place->folder)
        return EBUSY;
    if (place->folder->is_removed)
        return ENOENT;
    return access(node_file(place->folder), W_OK | X_OK) == 0 ? 0 : errno;
}

static int check_free(const struct lookup *place)
{
    return place->node ? EEXIST : check_changeable(place);
}

int names_make(struct view *view, struct file_call *call, mode_t mode, const char *text)
{
    struct lookup *place = &call->place;
    int error = check_free(place);
    if (error || (place->wants_folder && !S_ISDIR(mode)))
        return error ? error : ENOENT;
    mode &= ~((mode_t)caller_number(call->caller, "status", "Umask:", 8) & ACCESSPERMS);
    struct stat status = {.st_mode = mode,
                          .st_uid = (uid_t)-1,
                          .st_gid = (gid_t)-1,
                          .st_atim.tv_nsec = UTIME_NOW,
                          .st_mtim.tv_nsec = UTIME_NOW};
    struct node *node = view_add(view, mode & S_IFMT);
    if (!node || (!S_ISSOCK(mode) && view_make_copy(view, node, &status, text)))
        return EIO;
    view_put(view, place, node);
    view_log(view, (struct change){CHANGE_MAKE, node, place_path(place)});
    place->node = node;
    return 0;
}

static void log_pair(struct view *view, enum change_kind kind, const struct file_call *call)
{
    view_log(view, (struct change){kind, call->place.node, place_path(&call->place),
                                   place_path(&call->target), (unsigned)call->flags});
}

int names_link(struct view *view, struct file_call *call)
{
    struct node *node = call->place.node;
    int error = check_free(&call->target);
    if (error || S_ISDIR(node->type))
        return error ? error : EPERM;
    if (node->parent->device != call->target.folder->device)
        return EXDEV;
    if ((error = view_own(view, &call->place)) || (error = node_add_name(node)))
        return error;
    log_pair(view, CHANGE_LINK, call);
    view_put(view, &call->target, node);
    return 0;
}

static int check_removable(struct view *view, struct node *node, bool as_folder)
{
    if (S_ISDIR(node->type) != as_folder)
        return as_folder ? ENOTDIR : EISDIR;
    return as_folder && !listing_is_empty(view, node) ? ENOTEMPTY : 0;
}

static bool contains(const struct node *outer, const struct node *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

int names_rename(struct view *view, struct file_call *call)
{
    const struct lookup *from = &call->place, *to = &call->target;
    bool swaps = call->flags & RENAME_EXCHANGE;
    int error;
    if ((error = check_changeable(from)) || (error = check_changeable(to)))
        return error;
    if (from->folder->device != to->folder->device)
        return EXDEV;
    if (to->node ? call->flags & RENAME_NOREPLACE : swaps)
        return to->node ? EEXIST : ENOENT;
    if (from->node == to->node)
        return 0;
    if (contains(from->node, to->folder) || (swaps && contains(to->node, from->folder)))
        return EINVAL;
    if (to->wants_folder && !S_ISDIR(from->node->type))
        return ENOTDIR;
    if (to->node && !swaps && (error = check_removable(view, to->node, S_ISDIR(from->node->type))))
        return error;
    log_pair(view, CHANGE_RENAME, call);
    if (to->node && !swaps)
        node_drop_name(to->node);
    view_put(view, from, swaps ? to->node : NULL);
    view_put(view, to, from->node);
    return 0;
}

int names_remove(struct view *view, struct file_call *call)
{
    const struct lookup *place = &call->place;
    int error;
    if ((error = check_changeable(place)) ||
        (error = check_removable(view, place->node, call->flags & AT_REMOVEDIR)))
        return error;
    if (!place->node->is_store)
        view_log(view, (struct change){CHANGE_REMOVE, place->node, place_path(place)});
    node_drop_name(place->node);
    view_put(view, place, NULL);
    return 0;
}
