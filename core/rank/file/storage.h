/* storage.h: moves a packed stream to or from some extents of a real file. */
#ifndef MPISIM_STORAGE_H
#define MPISIM_STORAGE_H

#include "core/rank/datatype/runs.h"

/* These return how many bytes they moved, or -1 with errno set. A read stops at the file's end. */
int64_t storage_read(int descriptor, struct runs extents, void *stream);
int64_t storage_write(int descriptor, struct runs extents, const void *stream);

/* Extents that lie close together are moved through a buffer of this size, in one system call. */
int storage_buffer_bytes(void);
bool storage_set_buffer_bytes(int bytes);

/* Totals of this process. */
int64_t storage_bytes_read(void);
int64_t storage_bytes_written(void);

#endif
