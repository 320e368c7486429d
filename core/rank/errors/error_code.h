/* error_code.h: error codes, predefined and added by the program (MPI 5.0, 9.4 and 9.5).
 * Each predefined code is its own class. */
#ifndef MPISIM_ERROR_CODE_H
#define MPISIM_ERROR_CODE_H

/* Brings the attribute MPI_LASTUSEDCODE up to date. */
void error_code_publish_last(void);

#endif
