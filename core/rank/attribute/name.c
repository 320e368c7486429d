/* name.c: the names of communicators, datatypes and windows (MPI 5.0, 7.8). */
#include "core/rank/attribute/text.h"
#include "core/rank/call/fact.h"
#include "core/rank/call/memory.h"
#include "impl.h"

#include <stdlib.h>

/* A long name is cut, and trailing spaces do not count. */
static int set(struct object *object, const char *given)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length = text_give(name, sizeof name, given);
    while (length > 0 && name[length - 1] == ' ')
        name[--length] = '\0';
    free(object->name);
    object->name = memory_copy_text(name);
    fact_tell(FACT_NAMED, object, NULL);
    return MPI_SUCCESS;
}

static int get(const struct object *object, const char *null_name, char *name, int *length)
{
    const char *text = object ? object->name : null_name;
    *length = text_give(name, MPI_MAX_OBJECT_NAME, text ? text : "");
    return MPI_SUCCESS;
}

int impl_comm_set_name(struct comm *comm, const char *name)
{
    return set((struct object *)comm, name);
}

int impl_comm_get_name(struct comm *comm, char *name, int *resultlen)
{
    return get((struct object *)comm, "MPI_COMM_NULL", name, resultlen);
}

int impl_type_set_name(struct datatype *datatype, const char *name)
{
    return set((struct object *)datatype, name);
}

int impl_type_get_name(struct datatype *datatype, char *name, int *resultlen)
{
    return get((struct object *)datatype, "MPI_DATATYPE_NULL", name, resultlen);
}

int impl_win_set_name(struct win *win, const char *name)
{
    return set((struct object *)win, name);
}

int impl_win_get_name(struct win *win, char *name, int *resultlen)
{
    return get((struct object *)win, "MPI_WIN_NULL", name, resultlen);
}
