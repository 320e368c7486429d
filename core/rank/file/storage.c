#include "core/rank/file/storage.h"

#include "core/rank/call/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Copying a gap this wide costs about as much as another system call. */
enum { WIDEST_GAP = 2048 };

static int cluster_bytes = 1 << 18;
static int64_t bytes_read, bytes_written;

int storage_buffer_bytes(void)
{
    return cluster_bytes;
}

bool storage_set_buffer_bytes(int bytes)
{
    if (bytes >= 0)
        cluster_bytes = bytes;
    return bytes >= 0;
}

int64_t storage_bytes_read(void)
{
    return bytes_read;
}

int64_t storage_bytes_written(void)
{
    return bytes_written;
}

static int64_t move_extent(int descriptor, bool writes, struct range extent, char *data)
{
    int64_t done = 0;
    while (done < range_bytes(extent)) {
        size_t left = (size_t)(range_bytes(extent) - done);
        ssize_t moved = writes ? pwrite(descriptor, data + done, left, extent.start + done)
                               : pread(descriptor, data + done, left, extent.start + done);
        if (moved == 0)
            break;
        if (moved < 0 && errno != EINTR)
            return -1;
        done += larger(moved, 0);
    }
    return done;
}

/* The extents from the first on that fit in the buffer together. */
static struct runs first_cluster(struct runs extents)
{
    const struct range *items = extents.items;
    size_t count = 1;
    for (; count < extents.count; count++) {
        int64_t gap = items[count].start - items[count - 1].end;
        if (gap < 0 || gap > WIDEST_GAP || items[count].end - items->start > cluster_bytes)
            break;
    }
    return (struct runs){extents.items, count};
}

static int64_t move_each(int descriptor, bool writes, struct runs cluster, char *stream)
{
    int64_t done = 0;
    for (size_t i = 0; i < cluster.count; i++) {
        int64_t moved = move_extent(descriptor, writes, cluster.items[i], stream + done);
        if (moved < range_bytes(cluster.items[i]))
            return moved < 0 ? -1 : done + moved;
        done += moved;
    }
    return done;
}

/* A write puts the gaps back as they were, which is safe because ranks take turns. */
static int64_t move_together(int descriptor, bool writes, struct runs cluster, char *stream)
{
    int64_t start = cluster.items->start;
    struct range whole = {start, cluster.items[cluster.count - 1].end};
    char *buffer = memory_new((size_t)range_bytes(whole), 1);
    int64_t present = move_extent(descriptor, false, whole, buffer), done = 0;
    for (size_t i = 0; present >= 0 && i < cluster.count; i++) {
        int64_t at = cluster.items[i].start - start, bytes = range_bytes(cluster.items[i]);
        if (!writes)
            bytes = larger(smaller(bytes, present - at), 0);
        memcpy(writes ? buffer + at : stream + done, writes ? stream + done : buffer + at,
               (size_t)bytes);
        done += bytes;
    }
    if (present < 0) /* the file may not be readable */
        done = move_each(descriptor, writes, cluster, stream);
    else if (writes && move_extent(descriptor, true, whole, buffer) < 0)
        done = -1;
    free(buffer);
    return done;
}

static int64_t move_all(int descriptor, bool writes, struct runs extents, char *stream)
{
    int64_t done = 0;
    while (extents.count > 0) {
        struct runs cluster = first_cluster(extents);
        int64_t moved = (cluster.count > 1 ? move_together : move_each)(descriptor, writes, cluster,
                                                                        stream + done);
        if (moved < 0)
            return -1;
        done += moved;
        for (size_t i = 0; i < cluster.count; i++)
            moved -= range_bytes(cluster.items[i]);
        if (moved < 0)
            break;
        extents = (struct runs){extents.items + cluster.count, extents.count - cluster.count};
    }
    *(writes ? &bytes_written : &bytes_read) += done;
    return done;
}

int64_t storage_read(int descriptor, struct runs extents, void *stream)
{
    return move_all(descriptor, false, extents, stream);
}

int64_t storage_write(int descriptor, struct runs extents, const void *stream)
{
    return move_all(descriptor, true, extents, (char *)stream);
}
