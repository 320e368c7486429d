/* These need libatomic, so they are linked only into a program that uses them. */
#include "core/watch/atomics.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier, readability-non-const-parameter) */
ATOMICS_OF_WIDTH(128, unsigned __int128)
