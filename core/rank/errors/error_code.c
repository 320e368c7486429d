#include "core/rank/errors/error_code.h"

#include "core/common/error_class.h"
#include "core/rank/attribute/attribute.h"
#include "core/rank/attribute/text.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/comm/construct.h"
#include "impl.h"

#include <stdlib.h>

enum { FIRST_ADDED = MPI_ERR_LASTCODE + 1 };

struct added_code {
    bool exists;
    int class;      /* a class is its own */
    int code_count; /* of a class */
    char *text;
};

static struct added_code *added;
static int added_count, added_capacity;

static struct added_code *find(int code)
{
    bool in_table = code >= FIRST_ADDED && code - FIRST_ADDED < added_count;
    return in_table && added[code - FIRST_ADDED].exists ? &added[code - FIRST_ADDED] : NULL;
}

static bool is_added_class(int code)
{
    return find(code) && find(code)->class == code;
}

void error_code_publish_last(void)
{
    int last = FIRST_ADDED + added_count - 1;
    while (last >= FIRST_ADDED && !is_added_class(last))
        last--;
    attribute_predefine(&comm_world()->object, MPI_LASTUSEDCODE, ATTRIBUTE_INTEGER, last);
}

static int add(int class)
{
    if (added_count == added_capacity) {
        added_capacity = 2 * added_capacity + 1;
        added = memory_resize(added, added_capacity, sizeof *added);
    }
    added[added_count] = (struct added_code){true, class};
    return FIRST_ADDED + added_count++;
}

static void remove_code(struct added_code *code)
{
    code->exists = false;
    while (added_count > 0 && !added[added_count - 1].exists)
        added_count--;
}

static int refuse(const char *argument, int code)
{
    return call_fault(RULE_INVALID_ERROR_CODE, .argument = argument, .value = DECIMAL(code));
}

int impl_add_error_class(int *errorclass)
{
    *errorclass = add(FIRST_ADDED + added_count);
    error_code_publish_last();
    return MPI_SUCCESS;
}

int impl_add_error_code(int errorclass, int *errorcode)
{
    if (is_added_class(errorclass))
        find(errorclass)->code_count++;
    else if (errorclass == MPI_SUCCESS || !error_class_text(errorclass))
        return refuse("errorclass", errorclass);
    *errorcode = add(errorclass);
    return MPI_SUCCESS;
}

int impl_add_error_string(int errorcode, const char *string)
{
    struct added_code *code = find(errorcode);
    int error =
        code ? check_text(string, MPI_MAX_ERROR_STRING, "string") : refuse("errorcode", errorcode);
    if (error)
        return error;
    free(code->text);
    code->text = memory_copy_text(string);
    return MPI_SUCCESS;
}

int impl_remove_error_string(int errorcode)
{
    struct added_code *code = find(errorcode);
    if (!code || !code->text)
        return refuse("errorcode", errorcode);
    free(code->text);
    code->text = NULL;
    return MPI_SUCCESS;
}

int impl_remove_error_code(int errorcode)
{
    struct added_code *code = find(errorcode);
    if (!code || is_added_class(errorcode) || code->text)
        return refuse("errorcode", errorcode);
    remove_code(code);
    if (is_added_class(code->class))
        find(code->class)->code_count--;
    return MPI_SUCCESS;
}

int impl_remove_error_class(int errorclass)
{
    struct added_code *class = find(errorclass);
    if (!is_added_class(errorclass) || class->code_count > 0 || class->text)
        return refuse("errorclass", errorclass);
    remove_code(class);
    error_code_publish_last();
    return MPI_SUCCESS;
}

int impl_error_class(int errorcode, int *errorclass)
{
    const struct added_code *code = find(errorcode);
    if (!code && !error_class_text(errorcode))
        return refuse("errorcode", errorcode);
    *errorclass = code ? code->class : errorcode;
    return MPI_SUCCESS;
}

int impl_error_string(int errorcode, char *string, int *resultlen)
{
    const struct added_code *code = find(errorcode);
    const char *text = !code ? error_class_text(errorcode) : code->text ? code->text : "";
    if (!text)
        return refuse("errorcode", errorcode);
    *resultlen = text_give(string, MPI_MAX_ERROR_STRING, text);
    return MPI_SUCCESS;
}
