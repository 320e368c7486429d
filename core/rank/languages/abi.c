/* abi.c: the calls about the Fortran side of the standard ABI (MPI 5.0, 20.4).
 * Its properties are fixed: they are gfortran's defaults. */
#include "core/common/basic.h"
#include "core/rank/attribute/info.h"
#include "core/rank/call/check.h"
#include "impl.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { KEY_BYTES = 64, WIDEST_LOGICAL = 16 };

static const MPI_Datatype fortran_types[] = {MPI_LOGICAL, MPI_INTEGER, MPI_REAL,
                                             MPI_DOUBLE_PRECISION};
static const MPI_Datatype optional_types[] = {
    MPI_LOGICAL1, MPI_LOGICAL2,  MPI_LOGICAL4,  MPI_LOGICAL8,       MPI_LOGICAL16,
    MPI_INTEGER1, MPI_INTEGER2,  MPI_INTEGER4,  MPI_INTEGER8,       MPI_INTEGER16,
    MPI_REAL2,    MPI_REAL4,     MPI_REAL8,     MPI_REAL16,         MPI_COMPLEX4,
    MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32, MPI_DOUBLE_COMPLEX,
};

static const unsigned char fortran_true[WIDEST_LOGICAL] = {1}, fortran_false[WIDEST_LOGICAL];

/* Such as "mpi_real_size". */
static const char *key_for(char key[KEY_BYTES], MPI_Datatype type, const char *property)
{
    snprintf(key, KEY_BYTES, "%s_%s", basic_name(abi_value(type)), property);
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower(*letter);
    return key;
}

int impl_abi_get_fortran_info(MPI_Info *info)
{
    struct info *properties = info_new();
    char key[KEY_BYTES];
    for (size_t i = 0; i < COUNT_OF(fortran_types); i++)
        info_put(properties, key_for(key, fortran_types[i], "size"),
                 DECIMAL(datatype_predefined(fortran_types[i])->size));
    for (size_t i = 0; i < COUNT_OF(optional_types); i++)
        info_put(properties, key_for(key, optional_types[i], "supported"), "true");
    *info = object_publish(&properties->object);
    return MPI_SUCCESS;
}

int impl_abi_set_fortran_info(struct info *info)
{
    char key[KEY_BYTES];
    for (size_t i = 0; i < COUNT_OF(fortran_types); i++) {
        const char *given = info_value(info, key_for(key, fortran_types[i], "size"));
        if (given && strcmp(given, DECIMAL(datatype_predefined(fortran_types[i])->size)) != 0)
            return call_fault(RULE_FORTRAN_ABI_DIFFERS, .argument = key);
    }
    return MPI_SUCCESS;
}

static int check_booleans(int size, const void *logical_true, const void *logical_false)
{
    if (size < 1 || size > WIDEST_LOGICAL || (size & (size - 1)) != 0)
        return call_fault(RULE_FORTRAN_ABI_DIFFERS, .argument = "logical_size");
    int error = check_pointer(logical_true, "logical_true");
    return error ? error : check_pointer(logical_false, "logical_false");
}

int impl_abi_get_fortran_booleans(int logical_size, void *logical_true, void *logical_false,
                                  int *is_set)
{
    int error = check_booleans(logical_size, logical_true, logical_false);
    if (error)
        return error;
    memcpy(logical_true, fortran_true, (size_t)logical_size);
    memcpy(logical_false, fortran_false, (size_t)logical_size);
    *is_set = true;
    return MPI_SUCCESS;
}

int impl_abi_set_fortran_booleans(int logical_size, void *logical_true, void *logical_false)
{
    int error = check_booleans(logical_size, logical_true, logical_false);
    if (error)
        return error;
    if (memcmp(logical_true, fortran_true, (size_t)logical_size) != 0)
        return call_fault(RULE_FORTRAN_ABI_DIFFERS, .argument = "logical_true");
    if (memcmp(logical_false, fortran_false, (size_t)logical_size) != 0)
        return call_fault(RULE_FORTRAN_ABI_DIFFERS, .argument = "logical_false");
    return MPI_SUCCESS;
}
