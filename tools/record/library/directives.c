#include "tools/record/library/directives.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

struct plan_header *plan;
static struct directive *first, *end;

void directives_open(const char *folder, int rank)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, PLAN_NAME_FORMAT, folder, rank);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return;
    void *mapped =
        mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped == MAP_FAILED)
        return;
    plan = mapped;
    plan->moved_at = plan_clock();
    first = (struct directive *)(plan + 1);
    end = first + plan->count;
}

struct directive *directives_find(struct name name, enum action action)
{
    uint64_t key = directive_key(&(struct directive){
        (uint8_t)name.call, (uint8_t)smaller(name.thread, UINT8_MAX), action, .nth = name.nth});
    struct directive *low = first, *high = end;
    while (low < high) {
        struct directive *middle = low + (high - low) / 2;
        if (directive_key(middle) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && directive_key(low) == key ? low : NULL;
}

struct directive *directives_next(struct directive *directive)
{
    struct directive *next = directive + 1;
    return next < end && directive_key(next) == directive_key(directive) ? next : NULL;
}
