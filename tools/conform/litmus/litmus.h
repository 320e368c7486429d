/* What the litmus programs share. They only say what they see, in lines that begin with "litmus".
 * Their argument, if any, is a seed that varies their timing. */
#ifndef LITMUS_H
#define LITMUS_H

#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGE = 1 << 18 }; /* so many ints are beyond the usual eager limits */

static const char *role = "rank";
static int rank;
static unsigned seed;

#define observe(...) observe_at(__LINE__, __VA_ARGS__)
#define finish() finish_at(__LINE__)

static inline void observe_at(int line, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("litmus line %d: %s %d: %s\n", line, role, rank, text);
    fflush(stdout);
}

static inline const char *yes_no(int flag)
{
    return flag ? "yes" : "no";
}

static inline const char *truth(int flag)
{
    return flag ? "true" : "false";
}

/* Until a program is ready, a failure means that the library lacks what it last said it needs. */
static inline void needs(const char *what)
{
    printf("litmus needs: %s\n", what);
    fflush(stdout);
}

static inline void ready(void)
{
    puts("litmus ready");
    fflush(stdout);
}

/* Shakes the timing by up to 8 ms. */
static inline void dawdle(void)
{
    if (seed && rand() % 2)
        usleep(rand() % 8000);
}

/* Lets the others get as far as they can. No verdict depends on this being long enough. */
static inline void be_late(void)
{
    usleep(50000);
}

static inline void initialize(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    seed = argc > 1 ? atoi(argv[1]) : 0;
    srand(seed << 8 | rank);
}

static inline void start(int argc, char **argv)
{
    initialize(argc, argv);
    ready();
    dawdle();
}

/* Only rank 0 is promised to return from MPI_Finalize. */
static inline void finish_at(int line)
{
    MPI_Finalize();
    if (rank == 0)
        observe_at(line, "MPI_Finalize returned");
}

#endif
