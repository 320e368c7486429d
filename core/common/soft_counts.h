/* soft_counts.h: the process counts that a spawn's info key "soft" allows (MPI 5.0, 11.8.4). */
#ifndef MPISIM_SOFT_COUNTS_H
#define MPISIM_SOFT_COUNTS_H

/* The largest number up to `most` in a list of a, a:b and a:b:c, or 0. */
int soft_counts_largest(const char *list, int most);

#endif
