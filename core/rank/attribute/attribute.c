#include "core/rank/attribute/attribute.h"

#include "core/rank/attribute/keyval.h"
#include "core/rank/call/check.h"
#include "core/rank/call/fact.h"
#include "core/rank/call/memory.h"
#include "core/rank/comm/construct.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <uthash.h>

struct attribute_value {
    enum attribute_form form;
    intptr_t address;
    int integer; /* what C's pointer points to in ATTRIBUTE_INTEGER */
};

/* An object's table lists them oldest first. */
struct attribute {
    int number;
    struct keyval *keyval; /* NULL if it is predefined */
    struct attribute_value value;
    site_id set_at;
    bool leaving; /* its delete callback is running */
    UT_hash_handle hh;
};

static _Thread_local enum attribute_form next_form;
static _Thread_local site_id being_deleted;

void mpisim_attribute_form(enum attribute_form form)
{
    next_form = form;
}

static enum attribute_form take_form(void)
{
    enum attribute_form form = next_form;
    next_form = ATTRIBUTE_POINTER;
    return form;
}

static struct attribute_value value_new(enum attribute_form form, intptr_t number)
{
    return (struct attribute_value){form, form == ATTRIBUTE_INTEGER ? (int)number : number,
                                    (int)number};
}

/* The table of 19.3.7. */
static intptr_t value_as(const struct attribute_value *value, enum attribute_form wanted)
{
    if (wanted == ATTRIBUTE_INTEGER)
        return value->integer;
    if (wanted == ATTRIBUTE_ADDRESS || value->form == ATTRIBUTE_POINTER)
        return value->address;
    return value->form == ATTRIBUTE_ADDRESS ? (intptr_t)&value->address : (intptr_t)&value->integer;
}

static struct attribute *find(const struct object *object, int number)
{
    struct attribute *attribute;
    HASH_FIND_INT(object->attributes, &number, attribute);
    return attribute;
}

static void store(struct object *object, int number, struct keyval *keyval,
                  struct attribute_value value)
{
    struct attribute *attribute = find(object, number);
    if (!attribute) {
        attribute = memory_new(1, sizeof *attribute);
        attribute->number = number;
        attribute->keyval = keyval;
        HASH_ADD_INT(object->attributes, number, attribute);
        if (keyval)
            keyval_use(keyval);
    }
    attribute->value = value;
    attribute->set_at = keyval && keyval->delete ? call_site() : 0;
    if (keyval)
        fact_tell(FACT_ATTRIBUTE_SET, object, &keyval->object);
}

static void discard(struct object *object, struct attribute *attribute)
{
    HASH_DEL(object->attributes, attribute);
    if (attribute->keyval) {
        fact_tell(FACT_ATTRIBUTE_GONE, object, &attribute->keyval->object);
        keyval_drop(attribute->keyval);
    }
    free(attribute);
}

static int run_delete_callback(const struct object *object, struct attribute *attribute)
{
    const struct keyval *keyval = attribute->keyval;
    if (!keyval || !keyval->delete || link_settings()->skips_delete_callbacks)
        return MPI_SUCCESS;
    site_id outer = being_deleted;
    being_deleted = outer ? outer : attribute->set_at;
    attribute->leaving = true;
    int error = keyval_delete(keyval, object, value_as(&attribute->value, keyval->adapter->form));
    attribute->leaving = false;
    being_deleted = outer;
    return error;
}

site_id attribute_being_deleted(void)
{
    return being_deleted;
}

/* Accepts NULL, and an attribute whose own callback is asking. */
static int delete_one(struct object *object, struct attribute *attribute)
{
    if (!attribute || attribute->leaving)
        return MPI_SUCCESS;
    int error = run_delete_callback(object, attribute);
    if (!error)
        discard(object, attribute);
    return error;
}

static struct attribute *newest(const struct object *object)
{
    if (!object->attributes)
        return NULL;
    const UT_hash_table *table = object->attributes->hh.tbl;
    struct attribute *attribute = ELMT_FROM_HH(table, table->tail);
    while (attribute && attribute->leaving)
        attribute = attribute->hh.prev;
    return attribute;
}

int attribute_delete_all(struct object *object)
{
    if (!object->attributes)
        return MPI_SUCCESS;
    const void *handle = object_handle(object);
    enum object_kind kind = object->kind;
    int error = MPI_SUCCESS;
    object_retain(object);
    while (!error && newest(object))
        error = delete_one(object, newest(object));
    object_release(object);

    /* A callback may have freed the object itself. */
    return error ? error : object_resolve(handle, kind, "the object to free", &object);
}

int attribute_finalize(struct object *object)
{
    int first_error = MPI_SUCCESS;
    struct attribute *attribute;
    while ((attribute = newest(object)) && attribute->keyval) {
        int error = run_delete_callback(object, attribute);
        first_error = first_error ? first_error : error;
        discard(object, attribute);
    }
    return first_error;
}

static int copy(struct object *from, struct object *to, const struct attribute *attribute)
{
    struct keyval *keyval = attribute ? attribute->keyval : NULL;
    if (!keyval || !keyval->copy)
        return MPI_SUCCESS;
    int number = attribute->number;
    if (keyval_copies_plainly(keyval)) {
        store(to, number, keyval, attribute->value);
        return MPI_SUCCESS;
    }
    intptr_t value = value_as(&attribute->value, keyval->adapter->form);
    int keep = 0;
    keyval_use(keyval);
    int error = keyval_copy(keyval, from, &value, &keep);
    if (!error && keep)
        store(to, number, keyval, value_new(keyval->adapter->form, value));
    keyval_drop(keyval);
    return error;
}

int attribute_copy_all(struct object *from, struct object *to)
{
    /* The callbacks may change the table, so go by a list of its keys. */
    int *numbers = memory_new(HASH_COUNT(from->attributes), sizeof *numbers);
    int count = 0;
    for (struct attribute *each = from->attributes; each; each = each->hh.next)
        numbers[count++] = each->number;
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++)
        error = copy(from, to, find(from, numbers[i]));
    free(numbers);
    if (error)
        attribute_finalize(to);
    return error;
}

void attribute_predefine(struct object *object, int keyval, enum attribute_form form,
                         intptr_t value)
{
    store(object, keyval, NULL, value_new(form, value));
}

int attribute_list_callbacks(const struct object *object, site_id sites[], int room)
{
    int count = 0;
    for (const struct attribute *each = object->attributes; each; each = each->hh.next) {
        if (!each->keyval || !each->keyval->delete)
            continue;
        if (count < room)
            sites[count] = keyval_callback_site(each->keyval, each->keyval->delete);
        count++;
    }
    return count;
}

int impl_object_set_attr(enum object_kind kind, struct object *object, int number, void *given)
{
    struct attribute_value value = value_new(take_form(), (intptr_t)given);
    struct keyval *keyval;
    int error = keyval_resolve(number, kind, &keyval);
    if (error)
        return error;
    keyval_use(keyval);
    error = delete_one(object, find(object, number));
    if (!error)
        store(object, number, keyval, value);
    keyval_drop(keyval);
    return error;
}

int impl_object_get_attr(enum object_kind kind, struct object *object, int number, void *result,
                         int *flag)
{
    enum attribute_form form = take_form();
    struct keyval *keyval;
    if (!keyval_is_predefined(number, kind)) {
        int error = keyval_resolve(number, kind, &keyval);
        if (error)
            return error;
    } else if (kind == OBJECT_COMM) {
        object = &comm_world()->object; /* its predefined attributes serve all communicators */
        if (number == MPI_TAG_UB)
            check_excuse_large_tags();
    }
    const struct attribute *attribute = find(object, number);
    *flag = attribute != NULL;
    if (attribute)
        *(intptr_t *)result = value_as(&attribute->value, form);
    return MPI_SUCCESS;
}

int impl_object_delete_attr(enum object_kind kind, struct object *object, int number)
{
    struct keyval *keyval;
    int error = keyval_resolve(number, kind, &keyval);
    return error ? error : delete_one(object, find(object, number));
}
