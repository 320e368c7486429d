/* base.h: the few names that every part shares. */
#ifndef MPISIM_BASE_H
#define MPISIM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Virtual time, in nanoseconds since the run began. */
typedef int64_t vtime;
#define VTIME_NEVER INT64_MAX
#define VTIME_SECOND INT64_C(1000000000)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* Marks a symbol that libmpisim shows to programs and to the ABI libraries. */
#define EXPORT __attribute__((visibility("default")))

/* The cheapest kind of thread-local storage; use it only for a word or two. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* For a function that a correct run hardly calls. Paths that lead to it are moved out of the way.
 */
#define SELDOM __attribute__((cold))

/* For a large static array of libmpisim. Kept apart, it leaves the small variables on a page or
 * two, and every page that a rank touches costs it a fault. */
#define BULKY __attribute__((section(".bss.bulky")))

/* A NULL-terminated list of strings that lasts for the enclosing block. */
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_ARGUMENTS ((const char *const[]){NULL})

enum { DECIMAL_BYTES = 24 };
#define DECIMAL(number) decimal_write((char[DECIMAL_BYTES]){0}, (number))
const char *decimal_write(char text[DECIMAL_BYTES], int64_t number);

/* The radix is 10 or 16. Returns the end of the text, which takes at most DECIMAL_BYTES. */
char *digits_write(char *text, uint64_t number, unsigned radix);

/* For handles and attribute values, which are numbers in the shape of pointers. */
static inline void *as_pointer(intptr_t number)
{
    return (void *)number; /* NOLINT(performance-no-int-to-ptr) */
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

#endif
