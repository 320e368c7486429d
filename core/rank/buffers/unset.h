/* unset.h: looks for the pattern of memory that was never set, as core/wire/unset.h has it. */
#ifndef MPISIM_UNSET_H
#define MPISIM_UNSET_H

#include "core/rank/datatype/datatype.h"

/* The operand of a predefined operation, which uses every value. */
void unset_check_operand(struct buffer buffer);

/* The start of data that is only passed on. */
void unset_check_message(struct buffer buffer);

/* Leaves the pattern where the caller's next callee will have its variables. */
void unset_fill_stack(void);

#endif
