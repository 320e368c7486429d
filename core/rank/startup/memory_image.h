/* memory_image.h: puts a forked process's private memory back as it was, without a page fault.
 * After a fork, the first write to each page faults and makes it the process's own. So the pages
 * that can differ are those that /proc/self/pagemap calls its own, and that list can only grow
 * when the count of faults does. The process must keep its mappings, and have one thread. */
#ifndef MPISIM_MEMORY_IMAGE_H
#define MPISIM_MEMORY_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

struct memory_image;

/* NULL if the process is too large, or the system does not tell enough. */
struct memory_image *memory_image_new(void);

/* Zeroed memory that is never put back. */
enum { MEMORY_IMAGE_SPARE_BYTES = 1 << 18 };
void *memory_image_spare(struct memory_image *memory_image);

bool memory_image_take(struct memory_image *memory_image);

/* Call it on a stack in the spare memory. After a failure the process can only exit. */
bool memory_image_restore(struct memory_image *memory_image);

#endif
