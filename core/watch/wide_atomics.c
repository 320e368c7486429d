/* These need libatomic, so they are linked only into a program that uses them. */
#include "core/watch/atomics.h"

#ifdef __clang__
#pragma clang diagnostic ignored "-Watomic-alignment"
#endif

/* NOLINTNEXTLINE(bugprone-reserved-identifier, readability-non-const-parameter) */
ATOMICS_OF_WIDTH(128, unsigned __int128)
