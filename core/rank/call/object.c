#include "core/rank/call/object.h"

#include "core/rank/call/call.h"
#include "core/rank/call/fact.h"
#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/process/session.h"

#include <stdlib.h>
#include <string.h>

/* A user's handle is kind, generation and index, from the high bits down. Freed indices queue up
 * before they are used again, and for far longer once they have had every generation. */
enum { INDEX_BITS = 22, GENERATION_BITS = 5, KIND_SHIFT = INDEX_BITS + GENERATION_BITS };
enum { INDEX_LIMIT = 1 << INDEX_BITS, GENERATIONS = 1 << GENERATION_BITS };
enum { RESTING_CELLS = 128, SPENT_CELLS = 1 << 19 };

struct cell {
    struct object *object;
    uint32_t handle; /* the last one given out */
    site_id freed_at;
    uint32_t next_free;
};

struct cell_queue {
    uint32_t first, last, count;
};

struct handle_table {
    struct cell *cells;
    uint32_t size, capacity, live;
    struct cell_queue resting, spent;
    bool repeats; /* some handle has been given out twice */
};

static struct handle_table tables[OBJECT_KINDS];
BULKY static struct object *predefined[HANDLE_FIRST_USER];

static const struct {
    const char *type, *null_name;
    const void *null;
    int error;
} kinds[OBJECT_KINDS] = {
    [OBJECT_COMM] = {"MPI_Comm", "MPI_COMM_NULL", MPI_COMM_NULL, MPI_ERR_COMM},
    [OBJECT_GROUP] = {"MPI_Group", "MPI_GROUP_NULL", MPI_GROUP_NULL, MPI_ERR_GROUP},
    [OBJECT_DATATYPE] = {"MPI_Datatype", "MPI_DATATYPE_NULL", MPI_DATATYPE_NULL, MPI_ERR_TYPE},
    [OBJECT_OP] = {"MPI_Op", "MPI_OP_NULL", MPI_OP_NULL, MPI_ERR_OP},
    [OBJECT_REQUEST] = {"MPI_Request", "MPI_REQUEST_NULL", MPI_REQUEST_NULL, MPI_ERR_REQUEST},
    [OBJECT_MESSAGE] = {"MPI_Message", "MPI_MESSAGE_NULL", MPI_MESSAGE_NULL, MPI_ERR_REQUEST},
    [OBJECT_INFO] = {"MPI_Info", "MPI_INFO_NULL", MPI_INFO_NULL, MPI_ERR_INFO},
    [OBJECT_ERRHANDLER] = {"MPI_Errhandler", "MPI_ERRHANDLER_NULL", MPI_ERRHANDLER_NULL,
                           MPI_ERR_ERRHANDLER},
    [OBJECT_WIN] = {"MPI_Win", "MPI_WIN_NULL", MPI_WIN_NULL, MPI_ERR_WIN},
    [OBJECT_FILE] = {"MPI_File", "MPI_FILE_NULL", MPI_FILE_NULL, MPI_ERR_FILE},
    [OBJECT_SESSION] = {"MPI_Session", "MPI_SESSION_NULL", MPI_SESSION_NULL, MPI_ERR_SESSION},
    [OBJECT_KEYVAL] = {"keyval", "MPI_KEYVAL_INVALID", NULL, MPI_ERR_KEYVAL},
};

void object_init(struct object *object, enum object_kind kind, void (*destroy)(struct object *))
{
    *object = (struct object){.kind = kind, .references = 1, .destroy = destroy};
}

static uint32_t next_generation(const struct cell *cell)
{
    return ((cell->handle >> INDEX_BITS) + 1) % GENERATIONS;
}

static struct cell *reuse_cell(struct handle_table *table, struct cell_queue *queue,
                               enum object_kind kind)
{
    struct cell *cell = &table->cells[queue->first];
    queue->first = cell->next_free;
    queue->count--;
    cell->handle =
        kind << KIND_SHIFT | next_generation(cell) << INDEX_BITS | cell->handle % INDEX_LIMIT;
    return cell;
}

static struct cell *take_cell(struct handle_table *table, enum object_kind kind)
{
    bool is_full = table->size == INDEX_LIMIT;
    if (table->resting.count > (is_full ? 0 : RESTING_CELLS))
        return reuse_cell(table, &table->resting, kind);
    if (table->spent.count > (is_full ? 0 : SPENT_CELLS)) {
        if (!table->repeats)
            call_gap("so many %s handles were made that their values repeat from here on, and the "
                     "use of one that was freed long before may go unnoticed",
                     kinds[kind].type);
        table->repeats = true;
        return reuse_cell(table, &table->spent, kind);
    }
    if (is_full)
        call_unsupported("the program holds over 4 million MPI objects of one kind");
    if (table->size == table->capacity) {
        table->capacity = 2 * table->capacity + 8;
        table->cells = memory_resize(table->cells, table->capacity, sizeof *table->cells);
    }
    table->cells[table->size] = (struct cell){.handle = kind << KIND_SHIFT | table->size};
    return &table->cells[table->size++];
}

void *object_publish(struct object *object)
{
    struct handle_table *table = &tables[object->kind];
    struct cell *cell = take_cell(table, object->kind);
    table->live++;
    cell->object = object;
    object->handle = cell->handle;
    object->made_at = call_site();
    object->made_in = call_identify();
    fact_tell(FACT_MADE, object, NULL);
    return object_handle(object);
}

void object_unpublish(struct object *object)
{
    struct handle_table *table = &tables[object->kind];
    uint32_t index = object->handle % INDEX_LIMIT;
    fact_tell(FACT_FREED, object, NULL);
    struct cell_queue *queue =
        next_generation(&table->cells[index]) == 0 ? &table->spent : &table->resting;
    if (queue->count++ == 0)
        queue->first = index;
    else
        table->cells[queue->last].next_free = index;
    queue->last = index;
    table->live--;
    table->cells[index].object = NULL;
    table->cells[index].freed_at = call_site();
    object->handle = 0;
    object_release(object);
}

void object_predefine(struct object *object, enum object_kind kind, const void *handle)
{
    object->kind = kind;
    object->handle = (uint32_t)(uintptr_t)handle;
    object->references = (int)larger(object->references, 1);
    predefined[object->handle] = object;
}

void object_retain(struct object *object)
{
    object->references++;
}

void object_release(struct object *object)
{
    if (--object->references > 0 || !object->destroy)
        return;
    free(object->name);
    if (object->errhandler)
        object_release((struct object *)object->errhandler);
    object->destroy(object);
}

/* The cell that a user's handle of any kind and generation points at, or NULL. */
static const struct cell *cell_of(uintptr_t value)
{
    uintptr_t kind = value >> KIND_SHIFT;
    if (kind == 0 || kind >= OBJECT_KINDS || value % INDEX_LIMIT >= tables[kind].size)
        return NULL;
    return &tables[kind].cells[value % INDEX_LIMIT];
}

static struct object *find_any(const void *handle)
{
    uintptr_t value = (uintptr_t)handle;
    if (value < HANDLE_FIRST_USER)
        return predefined[value];
    const struct cell *cell = cell_of(value);
    return cell && cell->handle == value ? cell->object : NULL;
}

struct object *object_find(const void *handle, enum object_kind kind)
{
    struct object *object = find_any(handle);
    return object && object->kind == kind ? object : NULL;
}

static void report_bad_handle(const void *handle, enum object_kind kind, const char *argument)
{
    uintptr_t value = (uintptr_t)handle;
    const struct cell *cell = cell_of(value);
    const struct object *other = find_any(handle);
    if (handle == kinds[kind].null)
        call_fault(RULE_NULL_HANDLE, .argument = argument, .constant = kinds[kind].null_name);
    else if (cell && value >> KIND_SHIFT == kind)
        call_fault_with(RULE_FREED_HANDLE, .freed = cell->handle == value ? cell->freed_at : 0,
                        .argument = argument, .type = kinds[kind].type);
    else
        call_fault(RULE_INVALID_HANDLE, .argument = argument, .type = kinds[kind].type,
                   .actual_type = other ? kinds[other->kind].type : "");
}

int object_resolve(const void *handle, enum object_kind kind, const char *argument, void *result)
{
    struct object *object = object_find(handle, kind);
    memcpy(result, &object, sizeof(void *));
    if (object && tables[OBJECT_SESSION].live > 0)
        session_check_argument(object);
    if (object)
        return object->restricted ? lifecycle_admit_object(object) : MPI_SUCCESS;
    report_bad_handle(handle, kind, argument);
    return kinds[kind].error;
}

int object_resolve_to_free(const void *handle, enum object_kind kind, const char *argument,
                           void *result)
{
    int error = object_resolve(handle, kind, argument, result);
    if (error || (uintptr_t)handle >= HANDLE_FIRST_USER)
        return error;
    call_fault(RULE_PREDEFINED_OBJECT_FREED, .type = kinds[kind].type);
    return kinds[kind].error;
}

const char *object_type_name(enum object_kind kind)
{
    return kinds[kind].type;
}

const char *object_null_name(enum object_kind kind)
{
    return kinds[kind].null_name;
}

struct object *object_next(enum object_kind kind, uint32_t *cursor)
{
    while (*cursor < tables[kind].size) {
        struct object *object = tables[kind].cells[(*cursor)++].object;
        if (object)
            return object;
    }
    return NULL;
}

uint32_t object_count(enum object_kind kind)
{
    return tables[kind].live;
}
