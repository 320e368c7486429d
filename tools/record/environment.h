/* environment.h: gets the recorder into the ranks that a launcher starts. */
#ifndef MPISIM_RECORD_ENVIRONMENT_H
#define MPISIM_RECORD_ENVIRONMENT_H

#include <glib.h>

struct recording_command {
    GStrv argv, environment;
};

/* The user's command, changed so that its ranks preload the recorder and write logs in `folder`,
 * which is an absolute path. */
struct recording_command recording_command_new(char *const *argv, const char *folder);
void recording_command_clear(struct recording_command *command);

#endif
