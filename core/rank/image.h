/* image.h: puts a forked process's private memory back as it was, without a page fault.
 * After a fork, the first write to each page faults and makes it the process's own. So the pages
 * that can differ are those that /proc/self/pagemap calls its own, and that list can only grow
 * when the count of faults does. The process must keep its mappings, and have one thread. */
#ifndef MPISIM_IMAGE_H
#define MPISIM_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

struct image;

/* NULL if the process is too large, or the system does not tell enough. */
struct image *image_new(void);

/* Zeroed memory that is never put back. */
enum { IMAGE_SPARE_BYTES = 1 << 18 };
void *image_spare(struct image *image);

bool image_take(struct image *image);

/* Call it on a stack in the spare memory. After a failure the process can only exit. */
bool image_restore(struct image *image);

#endif
