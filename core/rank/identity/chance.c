#include "core/rank/identity/chance.h"

#include "core/common/hash.h"
#include "core/rank/call/next.h"
#include "core/rank/process/role.h"
#include "core/rank/transport/link.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { DESCRIPTOR_LIMIT = 4096, ENTROPY_LIMIT = 256 };

static uint64_t draws;
static bool has_descriptors;
BULKY static bool is_taken_over[DESCRIPTOR_LIMIT];

static void fill(void *buffer, size_t bytes)
{
    uint64_t stream = hash_mix(link_settings()->seed, (uint64_t)getpid());
    for (size_t at = 0; at < bytes; at += sizeof stream) {
        uint64_t drawn = hash_mix(stream, draws++);
        memcpy((char *)buffer + at, &drawn, (size_t)smaller((int64_t)(bytes - at), sizeof drawn));
    }
}

uint64_t chance_draws(void)
{
    return draws;
}

bool chance_is_device(const char *path)
{
    return path && (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0) &&
           role_has_ids();
}

void chance_take_over(int descriptor)
{
    has_descriptors = true;
    if (descriptor < DESCRIPTOR_LIMIT)
        is_taken_over[descriptor] = true;
}

bool chance_read(int descriptor, void *buffer, size_t bytes)
{
    enum { MEMORY_DEVICES = 1, RANDOM = 8, URANDOM = 9 };
    if (!has_descriptors || (unsigned)descriptor >= DESCRIPTOR_LIMIT || !is_taken_over[descriptor])
        return false;
    /* The number may have been closed and given out again. */
    struct stat file;
    is_taken_over[descriptor] = fstat(descriptor, &file) == 0 && S_ISCHR(file.st_mode) &&
                                (file.st_rdev == makedev(MEMORY_DEVICES, RANDOM) ||
                                 file.st_rdev == makedev(MEMORY_DEVICES, URANDOM));
    if (is_taken_over[descriptor])
        fill(buffer, bytes);
    return is_taken_over[descriptor];
}

static ssize_t read_stream(void *descriptor, char *buffer, size_t bytes)
{
    fill(buffer, bytes);
    return (ssize_t)bytes;
}

static int close_stream(void *descriptor)
{
    return close((int)(intptr_t)descriptor);
}

FILE *chance_open_stream(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    FILE *stream = fopencookie(as_pointer(descriptor), "r",
                               (cookie_io_functions_t){.read = read_stream, .close = close_stream});
    /* C++'s streams read past the C library's, through its descriptor. */
    if (stream)
        stream->_fileno = descriptor;
    else
        close(descriptor);
    return stream;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT ssize_t getrandom(void *buffer, size_t bytes, unsigned flags)
{
    if (!role_has_ids())
        return NEXT(getrandom)(buffer, bytes, flags);
    fill(buffer, bytes);
    return (ssize_t)bytes;
}

EXPORT int getentropy(void *buffer, size_t bytes)
{
    if (!role_has_ids() || bytes > ENTROPY_LIMIT)
        return NEXT(getentropy)(buffer, bytes);
    fill(buffer, bytes);
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static long drawing(forwarded *next, const long *words)
{
    uint32_t drawn;
    /* A library that was loaded later has no next definition to offer. */
    if (next && !role_has_ids())
        return forward_call(next, words);
    while (getrandom(&drawn, sizeof drawn, 0) < 0)
        continue;
    return drawn;
}

static long drawing_below(forwarded *next, const long *words)
{
    return role_has_ids() ? (long)((uint64_t)drawing(next, words) * (uint32_t)words[0] >> 32)
                          : forward_call(next, words);
}

static long filling(forwarded *next, const long *words)
{
    return role_has_ids() ? getrandom(as_pointer(words[0]), (size_t)words[1], 0)
                          : forward_call(next, words);
}

FORWARD(arc4random, drawing)
FORWARD(arc4random_uniform, drawing_below)
FORWARD(arc4random_buf, filling)
/* GCC's std::random_device, which would ask the processor. */
FORWARD(_ZNSt13random_device9_M_getvalEv, drawing)
