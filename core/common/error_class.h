/* error_class.h: MPI's predefined error classes. */
#ifndef MPISIM_ERROR_CLASS_H
#define MPISIM_ERROR_CLASS_H

/* Such as "MPI_ERR_TAG: invalid tag", or NULL if `code` is not a predefined class. */
const char *error_class_text(int code);

#endif
