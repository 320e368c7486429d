/* view.h: the part of a file that one rank sees: its filetype, tiled from a displacement on.
 * Offsets count the etypes in it (MPI 5.0, 14.3). */
#ifndef MPISIM_VIEW_H
#define MPISIM_VIEW_H

#include "core/rank/file/representation.h"
#include "core/rank/file/storage.h"

/* It holds all four datatypes. */
struct file_view {
    int64_t displacement;
    const struct representation *representation;
    struct datatype *etype, *filetype;               /* as the program gave them */
    struct datatype *stored_etype, *stored_filetype; /* as they lie in the file */
};

/* Checks a view whose first four fields are set, and completes it. After an error it is empty. */
int view_open(struct file_view *view, bool writable);
void view_close(struct file_view *view);

/* Equal for views that show the same bytes in the same units, however their types were made. */
uint64_t view_digest(const struct file_view *view);

/* Reports data that is not a whole number of etypes. */
int view_check_data(const struct file_view *view, struct buffer data, const char *argument);

/* Reports `bytes` from `offset` on that would lie outside any file. */
int view_check_range(const struct file_view *view, int64_t offset, int64_t bytes);

/* These need a range that passed that check. The caller frees the extents' items. */
struct runs view_extents(const struct file_view *view, int64_t offset, int64_t bytes);
int64_t view_byte_of(const struct file_view *view, int64_t offset);

/* The offset of the first etype that starts at or after the end of a file of this size. */
int64_t view_end(const struct file_view *view, int64_t size);

#endif
