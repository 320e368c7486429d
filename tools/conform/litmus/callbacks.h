/* Attributes whose values are names, with a delete callback that lists them. */
#ifndef LITMUS_CALLBACKS_H
#define LITMUS_CALLBACKS_H

#include "litmus.h"

static char deleted[64];

static inline int note_deletion(MPI_Comm comm, int key, void *name, void *extra)
{
    strncat(deleted, name, sizeof deleted - strlen(deleted) - 1);
    return MPI_SUCCESS;
}

/* The key is freed at once, and so lives just as long as its attribute. */
static inline void on_deletion(MPI_Comm comm, MPI_Comm_delete_attr_function *callback, void *value)
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, callback, &key, NULL);
    MPI_Comm_set_attr(comm, key, value);
    MPI_Comm_free_keyval(&key);
}

static inline const char *value_of(MPI_Comm comm, int key)
{
    char *name;
    int found;
    MPI_Comm_get_attr(comm, key, &name, &found);
    return found ? name : "none";
}

#endif
