/* symbols.h: turns a site's addresses into functions and source lines.
 * Debug information is opened on first use, from local files only. Results are never freed. */
#ifndef MPISIM_SYMBOLS_H
#define MPISIM_SYMBOLS_H

#include "core/world/interface/site.h"

/* The strings are interned, and NULL where unknown. */
struct frame {
    const char *module;   /* the file name of the executable or library; NULL for a script */
    const char *function; /* demangled, without parameters */
    const char *mention;  /* without a function or a line: see mentions.h */
    const char *file;     /* as reports show it: relative to the current folder if inside it */
    const char *path;     /* where to read it */
    int line;             /* 0 if unknown */
    uint64_t offset;      /* in the module; tells apart places that have no line */
    bool third_party;     /* in an installed library or header, whose source is not the user's */
    bool is_shown;        /* in a diagnostic: one of the callers that the text shows */
};

/* Innermost first, with inlined calls, and without the frames of mpisim and of program start-up. */
struct backtrace {
    int count;
    int nearest; /* the innermost frame in the user's own source, or failing that the best one */
    struct frame frames[];
};

/* A NULL site has no frames. */
const struct backtrace *symbols_backtrace(const struct site *site);

/* The `nearest` frame; all zeros if there is none. */
const struct frame *symbols_frame(const struct site *site);

/* The innermost frame outside mpisim, or NULL. It reads no debug information. */
const struct site_frame *symbols_caller(const struct site *site);

/* Files are shown relative to this folder, and not the current one. Call it before any look-up. */
void symbols_show_from(const char *folder);

/* Zeroed frames; free it with g_free. */
struct backtrace *backtrace_new(int count);
const struct frame *backtrace_frame(const struct backtrace *backtrace);

/* How many frames are the call itself: they reach out to the nearest line of the program's own,
 * and to the functions that this was inlined into. */
int backtrace_call_frames(const struct backtrace *backtrace);

bool frame_is_fortran(const struct frame *frame);
bool frame_is_in_library(const struct frame *frame);

/* Of the runtime that starts OpenMP threads. */
bool frame_is_in_openmp(const struct frame *frame);

/* "halo.c:41", or the best that is known. The caller frees it. */
char *frame_describe(const struct frame *frame);

#endif
