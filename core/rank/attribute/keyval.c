#include "core/rank/attribute/keyval.h"

#include "core/rank/call/fact.h"
#include "core/rank/call/memory.h"
#include "core/rank/call/site.h"
#include "impl.h"

#include <stdlib.h>

/* All handles are pointers, so the callbacks of communicators have the others' types too. */
static int copy_in_c(const struct attribute_callback *callback, intptr_t *copy, int *keep)
{
    return ((MPI_Comm_copy_attr_function *)callback->function)(
        callback->handle, callback->keyval, callback->extra_state, as_pointer(callback->value),
        copy, keep);
}

static int delete_in_c(const struct attribute_callback *callback)
{
    return ((MPI_Comm_delete_attr_function *)callback->function)(
        callback->handle, callback->keyval, as_pointer(callback->value), callback->extra_state);
}

static const struct attribute_adapter c_adapter = {ATTRIBUTE_POINTER, copy_in_c, delete_in_c};

static struct keyval *find(int number)
{
    return (struct keyval *)object_find(as_pointer(number), OBJECT_KEYVAL);
}

void mpisim_keyval_adapt(int keyval, const struct attribute_adapter *adapter)
{
    struct call call;
    call_begin_quietly(&call);
    struct keyval *key = find(keyval);
    if (key)
        key->adapter = adapter;
    call_end(&call, MPI_SUCCESS);
}

bool keyval_is_predefined(int number, enum object_kind target)
{
    if (target == OBJECT_WIN)
        return number >= MPI_WIN_BASE && number <= MPI_WIN_MODEL;
    return target == OBJECT_COMM && number >= MPI_TAG_UB && number <= MPI_UNIVERSE_SIZE;
}

int keyval_resolve(int number, enum object_kind target, struct keyval **result)
{
    *result = find(number);
    if (*result && (*result)->target == target)
        return MPI_SUCCESS;
    if (*result)
        return call_fault_with(RULE_KEYVAL_OF_OTHER_KIND, .made = (*result)->object.made_at,
                               .made_for = object_type_name((*result)->target),
                               .used_on = object_type_name(target));
    if (keyval_is_predefined(number, target))
        return call_fault(RULE_PREDEFINED_ATTRIBUTE_CHANGED);
    return call_fault(RULE_INVALID_KEYVAL,
                      .key = number == MPI_KEYVAL_INVALID ? "MPI_KEYVAL_INVALID" : "a number",
                      .kind = object_type_name(target));
}

static void end_if_unused(struct keyval *keyval)
{
    if (keyval->freed_at && keyval->attribute_count == 0)
        object_unpublish(&keyval->object);
}

void keyval_use(struct keyval *keyval)
{
    keyval->attribute_count++;
}

void keyval_drop(struct keyval *keyval)
{
    keyval->attribute_count--;
    end_if_unused(keyval);
}

bool keyval_copies_plainly(const struct keyval *keyval)
{
    return keyval->copy == (any_function *)MPI_COMM_DUP_FN;
}

static struct attribute_callback callback_of(const struct keyval *keyval, any_function *function,
                                             const struct object *object, intptr_t value)
{
    return (struct attribute_callback){function,
                                       object->kind,
                                       object_handle(object),
                                       (int)keyval->object.handle,
                                       keyval->extra_state,
                                       value};
}

site_id keyval_callback_site(const struct keyval *keyval, any_function *function)
{
    /* A site holds a return address, which lies just after the code that it stands for. */
    return keyval->adapter->interpreted ? keyval->object.made_at
                                        : site_of_address((const char *)function + 1);
}

static int judge_result(const struct keyval *keyval, any_function *function, const char *role,
                        int result)
{
    if (result != MPI_SUCCESS)
        call_fault_with(RULE_CALLBACK_FAILED, .callback = keyval_callback_site(keyval, function),
                        .role = role, .code = DECIMAL(result));
    return result;
}

int keyval_copy(const struct keyval *keyval, const struct object *object, intptr_t *value,
                int *keep)
{
    struct attribute_callback callback = callback_of(keyval, keyval->copy, object, *value);
    fact_tell(FACT_COPY_CALLBACK, object, &keyval->object);
    return judge_result(keyval, keyval->copy, "copy",
                        keyval->adapter->copy(&callback, value, keep));
}

int keyval_delete(const struct keyval *keyval, const struct object *object, intptr_t value)
{
    struct attribute_callback callback = callback_of(keyval, keyval->delete, object, value);
    fact_tell(FACT_DELETE_CALLBACK, object, &keyval->object);
    return judge_result(keyval, keyval->delete, "delete", keyval->adapter->delete (&callback));
}

static void destroy(struct object *object)
{
    free(object);
}

int impl_object_create_keyval(enum object_kind target, any_function *copy, any_function *delete,
                              int *number, void *extra_state)
{
    struct keyval *keyval = memory_new(1, sizeof *keyval);
    *keyval = (struct keyval){.target = target, copy, delete, extra_state, &c_adapter};
    object_init(&keyval->object, OBJECT_KEYVAL, destroy);
    object_publish(&keyval->object);
    *number = (int)keyval->object.handle;
    return MPI_SUCCESS;
}

int impl_object_free_keyval(enum object_kind target, int *number)
{
    struct keyval *keyval;
    int error = keyval_resolve(*number, target, &keyval);
    if (error)
        return error;
    *number = MPI_KEYVAL_INVALID;
    if (keyval->freed_at)
        return call_fault_with(RULE_KEYVAL_FREED_TWICE, .freed = keyval->freed_at);
    keyval->freed_at = call_site();
    end_if_unused(keyval);
    return MPI_SUCCESS;
}
