/* cache_folder.h: the user's private folders for results that can be made again. */
#ifndef MPISIM_CACHE_FOLDER_H
#define MPISIM_CACHE_FOLDER_H

#include <glib.h>

/* The path of the folder for one kind of result, such as "programs", which is made if need be.
 * It is in the user's cache, or else among the temporary files. */
char *cache_folder_require(const char *kind, GError **error);

/* Marks an entry as used. */
void cache_folder_touch(const char *path);

/* Removes the entries that have long been unused. It looks once a day at most. */
void cache_folder_prune(const char *folder);

/* An entry is named by a digest of a description of all that it depends on. */
void cache_describe_text(GString *description, const char *text);
void cache_describe_file(GString *description, const char *path);
char *cache_digest(const GString *description);

#endif
