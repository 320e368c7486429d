/* schedule_name.h: the names that mpisim chooses for schedules, so that no file is lost to one. */
#ifndef MPISIM_SCHEDULE_NAME_H
#define MPISIM_SCHEDULE_NAME_H

#define SCHEDULE_EXTENSION ".schedule"

/* The caller frees each result. */

/* After the program, or after its script if it is an interpreter that was found on the PATH. */
char *schedule_name_of(char *const *argv);

/* Puts `suffix` before the extension. */
char *schedule_name_with(const char *name, const char *suffix);

/* What schedule->finding holds for a finding of that identity. NULL gives NULL. */
char *schedule_mark(const char *identity);

/* `usual`, or else the first name with a number added, that holds nothing or an unedited schedule
 * with that mark. `mark` may be NULL, which none has. */
char *schedule_free_name(const char *usual, const char *mark);

#endif
