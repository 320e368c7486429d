#include "core/common/rule_names.h"

#include <string.h>

const char *const *list_of_fields(const char **list, const void *fields, size_t bytes)
{
    memcpy(list, fields, bytes);
    for (size_t i = 0; i < bytes / sizeof *list; i++)
        list[i] = list[i] ? list[i] : "";
    return list;
}
