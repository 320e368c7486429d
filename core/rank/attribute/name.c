/* name.c: the names of communicators, datatypes and windows (MPI 5.0, 7.8). */
#include "core/rank/attribute/text.h"
#include "core/rank/call/fact.h"
#include "core/rank/call/memory.h"
#include "impl.h"

#include <stdlib.h>

/* A long name is cut, and trailing spaces do not count. */
int impl_object_set_name(enum object_kind kind, struct object *object, const char *given)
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

int impl_object_get_name(enum object_kind kind, struct object *object, char *name, int *length)
{
    const char *text = object ? object->name : object_null_name(kind);
    *length = text_give(name, MPI_MAX_OBJECT_NAME, text ? text : "");
    return MPI_SUCCESS;
}
