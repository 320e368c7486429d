#include "core/rank/tool/tool.h"

#include "core/rank/call/memory.h"
#include "impl.h"

static int opened;
static struct tool_handle *handles;
static uintptr_t last_number = (uintptr_t)MPI_T_PVAR_ALL_HANDLES;

static const struct tool_item categories[CATEGORIES] = {
    [CATEGORY_MODEL] = {"mpisim_model", "The habits of the modelled MPI library"},
    [CATEGORY_OBJECTS] = {"mpisim_objects", "The handles that this process holds"},
    [CATEGORY_FILES] = {"mpisim_files", "Access to files"},
    [CATEGORY_TIME] = {"mpisim_time", "The simulated clock"},
};
static const struct tool_table category_table = {categories, CATEGORIES, sizeof *categories};

int tool_check_open(void)
{
    return opened > 0 ? MPI_SUCCESS : MPI_T_ERR_NOT_INITIALIZED;
}

int impl_t_init_thread(int required, int *provided)
{
    if (!provided)
        return MPI_T_ERR_INVALID;
    *provided = required;
    opened++;
    return MPI_SUCCESS;
}

int impl_t_finalize(void)
{
    int error = tool_check_open();
    if (!error && --opened == 0)
        while (handles)
            tool_handle_free(handles);
    return error;
}

static const struct tool_item *row(const struct tool_table *table, int index)
{
    return (const void *)((const char *)table->rows + (size_t)index * table->size);
}

int tool_count(const struct tool_table *table, int *count)
{
    int error = tool_check_open();
    if (error || !count)
        return error ? error : MPI_T_ERR_INVALID;
    *count = table->count;
    return MPI_SUCCESS;
}

int tool_item_at(const struct tool_table *table, int index, void *item)
{
    int error = tool_check_open();
    if (error || index < 0 || index >= table->count)
        return error ? error : MPI_T_ERR_INVALID_INDEX;
    memcpy(item, &(const void *){row(table, index)}, sizeof(void *));
    return MPI_SUCCESS;
}

int tool_index_of(const struct tool_table *table, const char *name, int *index)
{
    int error = tool_check_open();
    if (error || !name || !index)
        return error ? error : MPI_T_ERR_INVALID;
    for (int i = 0; i < table->count; i++) {
        if (strcmp(row(table, i)->name, name) == 0) {
            *index = i;
            return MPI_SUCCESS;
        }
    }
    return MPI_T_ERR_INVALID_NAME;
}

void tool_give_text(const char *text, char *buffer, int *length)
{
    if (!length)
        return;
    int64_t kept = (int64_t)strlen(text);
    if (buffer && *length > 0) {
        kept = smaller(kept, *length - 1);
        memcpy(buffer, text, (size_t)kept);
        buffer[kept] = '\0';
    }
    *length = (int)kept + 1;
}

struct tool_handle *tool_handle_new(enum tool_handle_kind kind, void *name)
{
    struct tool_handle *handle = memory_new(1, sizeof *handle);
    handle->number = ++last_number;
    handle->kind = kind;
    HASH_ADD(hh, handles, number, sizeof handle->number, handle);
    memcpy(name, &handle->number, sizeof handle->number);
    return handle;
}

int tool_handle_find(const void *name, enum tool_handle_kind kind, struct tool_handle **handle)
{
    int error = tool_check_open();
    if (error)
        return error;
    uintptr_t number = (uintptr_t)name;
    HASH_FIND(hh, handles, &number, sizeof number, *handle);
    if (*handle && (*handle)->kind == kind)
        return MPI_SUCCESS;
    return kind == HANDLE_SESSION ? MPI_T_ERR_INVALID_SESSION : MPI_T_ERR_INVALID_HANDLE;
}

void tool_handle_free(struct tool_handle *handle)
{
    HASH_DEL(handles, handle);
    free(handle);
}

/* Returns how many of the table's rows are in the category, and lists the first `room`. */
static int list_members(const struct tool_table *table, int category, int room, int *indices)
{
    int count = 0;
    for (int i = 0; i < table->count; i++) {
        if ((int)row(table, i)->category != category)
            continue;
        if (count < room)
            indices[count] = i;
        count++;
    }
    return count;
}

static int check_category(int index)
{
    const struct tool_item *category;
    return tool_item_at(&category_table, index, &category);
}

static int give_members(const struct tool_table *table, int category, int room, int *indices)
{
    int error = check_category(category);
    if (error || (room > 0 && !indices))
        return error ? error : MPI_T_ERR_INVALID;
    list_members(table, category, room, indices);
    return MPI_SUCCESS;
}

int impl_t_category_get_num(int *num_cat)
{
    return tool_count(&category_table, num_cat);
}

int impl_t_category_get_index(const char *name, int *cat_index)
{
    return tool_index_of(&category_table, name, cat_index);
}

int impl_t_category_get_info(int cat_index, char *name, int *name_len, char *desc, int *desc_len,
                             int *num_cvars, int *num_pvars, int *num_categories)
{
    int error = check_category(cat_index);
    if (error)
        return error;
    tool_give_text(categories[cat_index].name, name, name_len);
    tool_give_text(categories[cat_index].description, desc, desc_len);
    TOOL_GIVE(num_cvars, list_members(&control_table, cat_index, 0, NULL));
    TOOL_GIVE(num_pvars, list_members(&performance_table, cat_index, 0, NULL));
    TOOL_GIVE(num_categories, 0);
    return MPI_SUCCESS;
}

int impl_t_category_get_cvars(int cat_index, int len, int *indices)
{
    return give_members(&control_table, cat_index, len, indices);
}

int impl_t_category_get_pvars(int cat_index, int len, int *indices)
{
    return give_members(&performance_table, cat_index, len, indices);
}

/* Categories hold neither other categories nor events, and never change. */

int impl_t_category_get_categories(int cat_index, int len, int *indices)
{
    return check_category(cat_index);
}

int impl_t_category_get_events(int cat_index, int len, int *indices)
{
    return check_category(cat_index);
}

int impl_t_category_get_num_events(int cat_index, int *num_events)
{
    int error = check_category(cat_index);
    return error ? error : impl_t_event_get_num(num_events);
}

int impl_t_category_changed(int *update_number)
{
    return tool_count(&category_table, update_number);
}
