/* next.h: the C library's definitions of the functions that libmpisim stands in front of. */
#ifndef MPISIM_NEXT_H
#define MPISIM_NEXT_H

#include "core/common/base.h"

struct next_definition {
    void *_Atomic address;
    const char *symbol;
};

/* All are looked up when the library is loaded, since a look-up may allocate, takes the loader's
 * lock and clears dlerror. This serves the calls that come even earlier. */
void *next_look_up(struct next_definition *definition);
extern bool next_all_found;

#define NEXT_AS(type, symbol)                                                                      \
    __extension__({                                                                                \
        static struct next_definition next_one                                                     \
            __attribute__((section("next_definitions"), used)) = {NULL, symbol};                   \
        void *next_address = next_one.address;                                                     \
        (type *)(next_address ? next_address : next_look_up(&next_one));                           \
    })

#define NEXT(name) NEXT_AS(__typeof__(name), #name)

/* Any function whose arguments and result are integers or pointers is called in this way, on
 * x86-64 and aarch64 alike. So one wrapper serves all that differ only in their signatures. */
enum { FORWARDED_WORDS = 6 };
typedef long forwarded(long, long, long, long, long, long);

static inline long forward_call(forwarded *function, const long *words)
{
    return function(words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* Defines `name` as handler(the C library's definition, its arguments, ...). */
#define FORWARD(name, handler, ...)                                                                \
    EXPORT forwarded forward_##name __asm__(#name);                                                \
    long forward_##name(long a, long b, long c, long d, long e, long f)                            \
    {                                                                                              \
        return handler(NEXT_AS(forwarded, #name),                                                  \
                       (long[]){a, b, c, d, e, f} __VA_OPT__(, ) __VA_ARGS__);                     \
    }

#endif
