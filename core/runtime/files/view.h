/* view.h: the file system as one run sees it: the real files, under that run's own changes.
 * A node stands for a file, and is made when a path first leads to it. A folder's node lists only
 * the entries that differ from the real ones, so a rename copies nothing. No function here changes
 * a real file. Those that return an int return 0 or an errno. */
#ifndef MPISIM_VIEW_H
#define MPISIM_VIEW_H

#include "core/runtime/files/store.h"

#include <limits.h>

struct node {
    char *origin; /* the real file that it began as, or NULL */
    char *copy;   /* the run's own file in the store, or NULL while the real one serves */
    mode_t type;
    dev_t device;
    struct node *parent; /* with `name`, where it was last put */
    char *name;
    GHashTable *entries; /* names to nodes, or to NULL for those removed; or NULL */
    int extra_links;     /* that the run has made */
    bool has_real_links, is_removed, was_opened;
    bool is_store; /* of any mpisim: it seems empty, since a run may clear its temporary folder */

    /* The copy's first `unfilled` bytes are a hole until somebody needs them from `source`. */
    off_t unfilled;
    char *source; /* NULL if they are lost */
    char *spare;  /* where the store keeps the copy for the next run if it stays so; or NULL */

    struct timespec copied_time; /* when the real file had last changed, as it was copied */
    bool is_rewritten;           /* its time of change does not tell whether it has changed */
    GArray *readers;             /* the threads that have opened the real file, or NULL */
    guint listing;               /* see listing.h: 0 if the folder has changed since its last */
};

/* Where a path leads. */
struct lookup {
    struct node *folder; /* NULL if the path ends in no name */
    char name[NAME_MAX + 1];
    struct node *node; /* NULL if nothing has that name */
    bool is_diverted;  /* the kernel would come to another result */
    bool is_special;   /* a pipe, a deleted file, or a part of /proc, /sys or /dev */
    bool wants_folder; /* the path ends in a slash */
};

enum change_kind { CHANGE_MAKE, CHANGE_ALTER, CHANGE_LINK, CHANGE_RENAME, CHANGE_REMOVE };

struct change {
    enum change_kind kind;
    const struct node *node;
    char *path, *target; /* as they were named then */
    unsigned flags;      /* of a rename */
};

struct view {
    struct store *store;
    GPtrArray *nodes;
    GHashTable *by_path;     /* by origin and by copy */
    GHashTable *by_identity; /* those with real links */
    GArray *changes;         /* in order */
    bool differs;            /* from the real files */
    GPtrArray *listings;     /* see listing.h */
    char *failure;           /* why the run could not be given what it asked for, or NULL */
};

struct view *view_new(struct store *store);
void view_free(struct view *view);

/* Sets view->failure unless it is set, and returns EIO. */
int view_fail(struct view *view, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The node that the kernel knows by that absolute path without links, or NULL. */
struct node *view_node_at(struct view *view, const char *real_path);

/* The node behind a link of /proc, such as a thread's descriptor; NULL if it has no name. */
struct node *view_node_behind(struct view *view, const char *link);

/* Follows `path` from `start`, as that thread would. `start` is ignored for an absolute path. */
int view_find(struct view *view, pid_t thread, struct node *start, const char *path, bool follows,
              struct lookup *place);

/* Where the node's metadata is, and once it is filled, its contents. */
const char *node_file(const struct node *node);

/* Paths as the run would name them, which the caller frees. */
char *node_path(const struct node *node);
char *place_path(const struct lookup *place);

/* Keep the count of a node's links. Only a node that has a copy can get more. */
int node_add_name(struct node *node);
void node_drop_name(struct node *node);

/* Makes the name lead to `node`, or to nothing. */
void view_put(struct view *view, const struct lookup *place, struct node *node);

/* A node in no folder yet, for a file that the caller makes at its `copy`. NULL on failure. */
struct node *view_add(struct view *view, mode_t type);

/* Makes node->copy after `status`. `source` holds its contents, or for a link is its text. */
int view_make_copy(struct view *view, struct node *node, const struct stat *status,
                   const char *source);

/* Gives the place's node a copy, unless it has one. Until view_fill it may only be appended to. */
int view_own(struct view *view, struct lookup *place);

/* Fills the copy, of which no more than `wanted` bytes will stay. */
int view_fill(struct view *view, struct node *node, off_t wanted);

/* The real path by which to execute `file`, which the run knows as `path`; or NULL. In this view,
 * its folder is that of `path`, so a script finds what lies beside it. The caller frees it. */
char *view_keep_program(struct view *view, const char *file, const char *path);

/* Notes a change for commit.h, and takes its paths. */
void view_log(struct view *view, struct change change);

#endif
