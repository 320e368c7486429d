/* object.h: what all MPI objects have in common, and the handles that name them.
 * A handle is a number below 2^31, so it is its own Fortran value. Those below HANDLE_FIRST_USER
 * are the standard ABI's predefined ones. A freed handle stays invalid for a long time. */
#ifndef MPISIM_OBJECT_H
#define MPISIM_OBJECT_H

#include "core/rank/call/object_kind.h"
#include "core/wire/entry.h"

enum { HANDLE_FIRST_USER = 4096 };

/* The first member, named `object`, of struct comm, group, datatype, op, request, message, info,
 * errhandler, win, file, session and keyval. */
struct object {
    enum object_kind kind;
    uint32_t handle; /* 0 while the program has no name for it */
    int references;
    site_id made_at;
    call_id made_in;
    bool restricted; /* object_resolve must ask lifecycle_admit_object before it is used */
    bool may_remain; /* it is no leak, or has been reported as one */
    void (*destroy)(struct object *object); /* frees the whole struct; NULL if it is static */
    struct session *session;                /* NULL in the World Model, or if it belongs to none */
    struct errhandler *errhandler;          /* of a comm, win, file or session */
    struct attribute *attributes;           /* of a comm, win or datatype */
    char *name;                             /* owned; NULL if it has none */
};

/* Starts an object with one reference and no handle. */
void object_init(struct object *object, enum object_kind kind, void (*destroy)(struct object *));

/* Gives it a handle, made by the current call. The handle takes over one reference. */
void *object_publish(struct object *object);

/* Ends the handle, and drops its reference. */
void object_unpublish(struct object *object);

/* Makes `handle`, a constant of mpi.h, name this object. */
void object_predefine(struct object *object, enum object_kind kind, const void *handle);

void object_retain(struct object *object);
void object_release(struct object *object);

/* The handle as the program sees it; it converts to any of MPI's handle types. */
static inline void *object_handle(const struct object *object)
{
    return as_pointer(object->handle);
}

static inline bool object_is_predefined(const struct object *object)
{
    return object->handle != 0 && object->handle < HANDLE_FIRST_USER;
}

/* The live object of that kind, or NULL for anything else. */
struct object *object_find(const void *handle, enum object_kind kind);

/* object_find that reports a null, freed, wrong or garbage handle in the named argument.
 * Returns MPI_SUCCESS or the kind's error class. `result` points to a pointer to the struct. */
int object_resolve(const void *handle, enum object_kind kind, const char *argument, void *result);

/* The same for a call that frees the object, which must not be a predefined one. */
int object_resolve_to_free(const void *handle, enum object_kind kind, const char *argument,
                           void *result);

/* The C type of that kind's handles and its null handle: "MPI_Comm" and "MPI_COMM_NULL". */
const char *object_type_name(enum object_kind kind);
const char *object_null_name(enum object_kind kind);

/* Visits the published objects of a kind. Start with `*cursor` at 0; NULL follows the last. */
struct object *object_next(enum object_kind kind, uint32_t *cursor);

/* How many handles of that kind the program holds. */
uint32_t object_count(enum object_kind kind);

#endif
