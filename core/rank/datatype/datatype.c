/* datatype.c: the life of a datatype, and the questions that a program asks about one. */
#include "core/rank/attribute/attribute.h"
#include "core/rank/datatype/recipe.h"
#include "impl.h"

const char *datatype_name(const struct datatype *type)
{
    if (type->object.name && *type->object.name)
        return type->object.name;
    return type->recipe ? type->recipe->constructor : "an unnamed type";
}

int impl_type_commit(MPI_Datatype *datatype)
{
    struct datatype *type;
    int error = object_resolve(*datatype, OBJECT_DATATYPE, "datatype", &type);
    if (!error)
        type->committed = true;
    return error;
}

int impl_type_free(MPI_Datatype *datatype)
{
    struct datatype *type;
    int error = object_resolve(*datatype, OBJECT_DATATYPE, "datatype", &type);
    if (error)
        return error;
    if (type->permanent) {
        call_fault(RULE_PREDEFINED_OBJECT_FREED, .type = "MPI_Datatype");
        return MPI_ERR_TYPE;
    }
    error = attribute_delete_all(&type->object);
    if (error)
        return error;
    object_unpublish(&type->object);
    *datatype = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

int impl_type_size(struct datatype *datatype, MPI_Count *size)
{
    *size = datatype->size;
    return MPI_SUCCESS;
}

int impl_type_get_extent(struct datatype *datatype, MPI_Count *lb, MPI_Count *extent)
{
    *lb = datatype->lb;
    *extent = datatype->extent;
    return MPI_SUCCESS;
}

int impl_type_get_true_extent(struct datatype *datatype, MPI_Count *true_lb, MPI_Count *true_extent)
{
    *true_lb = datatype->true_lb;
    *true_extent = datatype->true_extent;
    return MPI_SUCCESS;
}

int impl_get_address(const void *location, MPI_Aint *address)
{
    *address = (MPI_Aint)location;
    return MPI_SUCCESS;
}
