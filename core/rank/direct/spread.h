/* spread.h: parts two ranks that the system keeps on one processor while another is free. */
#ifndef MPISIM_SPREAD_H
#define MPISIM_SPREAD_H

/* The rank has found a peer on its processor. It moves to another, ever less often. */
void spread_notice_sharing(void);

#endif
