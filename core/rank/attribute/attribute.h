/* attribute.h: values cached on communicators, windows and datatypes (MPI 5.0, 7.7).
 * A keyval is the handle of an OBJECT_KEYVAL. Callbacks may call MPI. */
#ifndef MPISIM_ATTRIBUTE_H
#define MPISIM_ATTRIBUTE_H

#include "core/rank/call/call.h"
#include "core/rank/languages/callback.h"

/* Runs the copy callbacks of `from` for its duplicate `to`. Both need their handles. If one
 * fails, `to` is left with no attributes. */
int attribute_copy_all(struct object *from, struct object *to);

/* Runs the delete callbacks, newest first; call it before the handle ends. If one fails, that
 * attribute and the older ones stay, and the object should stay too. */
int attribute_delete_all(struct object *object);

/* For MPI_Finalize: the same, but a callback that fails does not stop the others. */
int attribute_finalize(struct object *object);

/* Sets a predefined attribute such as MPI_WIN_SIZE, which the program can only read. C sees
 * an ATTRIBUTE_POINTER itself, and a pointer to an MPI_Aint or int for the other forms. */
void attribute_predefine(struct object *object, int keyval, enum attribute_form form,
                         intptr_t value);

/* Where the attribute was set whose delete callback is the outermost one running, or 0. */
site_id attribute_being_deleted(void);

/* Lists up to `room` delete callbacks of the program's own that the object's attributes have, as
 * the sites of their code, and returns how many there are in all. */
int attribute_list_callbacks(const struct object *object, site_id sites[], int room);

#endif
