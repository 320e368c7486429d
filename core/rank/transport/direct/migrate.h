/* migrate.h: parts two ranks that the system keeps on one processor while another is free. */
#ifndef MPISIM_MIGRATE_H
#define MPISIM_MIGRATE_H

/* The rank has found a peer on its processor. It moves to another, ever less often. */
void migrate_if_sharing(void);

#endif
