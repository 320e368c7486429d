#include "core/rank/attribute/info.h"

#include "core/rank/attribute/text.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <errno.h>
#include <stdio.h>
#include <uthash.h>

struct info_entry {
    char *key, *value;
    site_id set_at; /* these two only if the process has threads */
    struct moment moment;
    UT_hash_handle hh;
};

static struct info environment;

static void entry_free(struct info_entry *entry)
{
    free(entry->key);
    free(entry->value);
    free(entry);
}

static void destroy(struct object *object)
{
    struct info *info = (struct info *)object;
    struct info_entry *entry = info->entries;
    HASH_CLEAR(hh, info->entries);
    for (struct info_entry *next; entry; entry = next) {
        next = entry->hh.next;
        entry_free(entry);
    }
    free(info);
}

struct info *info_new(void)
{
    struct info *info = memory_new(1, sizeof *info);
    object_init(&info->object, OBJECT_INFO, destroy);
    return info;
}

static struct info_entry *first_entry(const struct info *info)
{
    return info ? info->entries : NULL;
}

struct info *info_copy(const struct info *info)
{
    struct info *copy = info_new();
    for (const struct info_entry *entry = first_entry(info); entry; entry = entry->hh.next)
        info_put(copy, entry->key, entry->value);
    return copy;
}

static struct info_entry *find(const struct info *info, const char *key)
{
    struct info_entry *entries = first_entry(info), *entry;
    HASH_FIND_STR(entries, key, entry);
    return entry;
}

const char *info_value(const struct info *info, const char *key)
{
    const struct info_entry *entry = find(info, key);
    return entry ? entry->value : NULL;
}

bool info_is_true(const struct info *info, const char *key)
{
    const char *value = info_value(info, key);
    return value && strcmp(value, "true") == 0;
}

void info_put(struct info *info, const char *key, const char *value)
{
    struct info_entry *entry = find(info, key);
    if (!entry) {
        entry = memory_new(1, sizeof *entry);
        entry->key = memory_copy_text(key);
        HASH_ADD_STR(info->entries, key, entry);
    }
    char *old_value = entry->value;
    entry->value = memory_copy_text(value);
    free(old_value);
}

void info_update(struct info *hints, const struct info *given)
{
    for (const struct info_entry *entry = first_entry(given); entry; entry = entry->hh.next)
        if (find(hints, entry->key))
            info_put(hints, entry->key, entry->value);
}

void info_put_memory_kinds(struct info *info)
{
    info_put(info, "mpi_memory_alloc_kinds", "mpi,system");
}

static void put_environment(struct info *info)
{
    info_put(info, "command", program_invocation_short_name);
    info_put(info, "maxprocs", DECIMAL(link_identity()->job_size));
    info_put(info, "host", link_identity()->host_name);
    info_put(info, "mpi_initial_errhandler", "mpi_errors_are_fatal");
}

void info_setup(void)
{
    object_predefine(&environment.object, OBJECT_INFO, MPI_INFO_ENV);
}

void info_describe_environment(void)
{
    put_environment(&environment);
}

static void put_arguments(struct info *info, int argc, char **argv)
{
    char joined[MPI_MAX_INFO_VAL + 1] = "";
    for (int i = 1, length = 0; i < argc && length < MPI_MAX_INFO_VAL; i++)
        length +=
            snprintf(joined + length, sizeof joined - length, "%s%s", i > 1 ? " " : "", argv[i]);
    if (*joined)
        info_put(info, "argv", joined);
}

int impl_info_create_env(int argc, char **argv, MPI_Info *info)
{
    struct info *made = info_new();
    put_environment(made);
    if (argv)
        put_arguments(made, argc, argv);
    *info = object_publish(&made->object);
    return MPI_SUCCESS;
}

int impl_info_create(MPI_Info *info)
{
    *info = object_publish(&info_new()->object);
    return MPI_SUCCESS;
}

int impl_info_dup(struct info *info, MPI_Info *newinfo)
{
    *newinfo = object_publish(&info_copy(info)->object);
    return MPI_SUCCESS;
}

int impl_info_free(MPI_Info *info)
{
    struct info *freed;
    int error = object_resolve_to_free(*info, OBJECT_INFO, "info", &freed);
    if (error)
        return error;
    object_unpublish(&freed->object);
    *info = MPI_INFO_NULL;
    return MPI_SUCCESS;
}

static int check_key(const char *key)
{
    return check_text(key, MPI_MAX_INFO_KEY - 1, "key") ? MPI_ERR_INFO_KEY : MPI_SUCCESS;
}

static void put_among_threads(struct info *info, const char *key, const char *value)
{
    struct info_entry *entry = find(info, key);
    if (entry && !sync_has_seen(entry->moment) && strcmp(entry->value, value) != 0)
        call_fault_with(RULE_INFO_KEY_RACES, .other = entry->set_at, .key = key);
    info_put(info, key, value);
    entry = find(info, key);
    entry->set_at = call_site();
    entry->moment = sync_now();
}

int impl_info_set(struct info *info, const char *key, const char *value)
{
    int error = check_key(key);
    if (error)
        return error;
    if (check_text(value, MPI_MAX_INFO_VAL, "value"))
        return MPI_ERR_INFO_VALUE;
    /* Without its atomics, the order of the threads is not known. */
    if (scheduler_is_on && sync_sees_atomics() && !watch_unwatched_module(call_current()->caller))
        put_among_threads(info, key, value);
    else
        info_put(info, key, value);
    return MPI_SUCCESS;
}

int impl_info_delete(struct info *info, const char *key)
{
    int error = check_key(key);
    if (error)
        return error;
    struct info_entry *entry = find(info, key);
    if (!entry)
        return call_fault(RULE_INFO_KEY_NOT_SET, .key = key);
    HASH_DEL(info->entries, entry);
    entry_free(entry);
    info->cursor = NULL;
    return MPI_SUCCESS;
}

int impl_info_get_valuelen(struct info *info, const char *key, int *valuelen, int *flag)
{
    int error = check_key(key);
    if (error)
        return error;
    const char *value = info_value(info, key);
    *flag = value != NULL;
    if (value)
        *valuelen = (int)strlen(value);
    return MPI_SUCCESS;
}

int impl_info_get(struct info *info, const char *key, int valuelen, char *value, int *flag)
{
    int length;
    int error = check_length(valuelen, "valuelen");
    if (!error)
        error = impl_info_get_valuelen(info, key, &length, flag);
    if (!error && *flag && value)
        text_give(value, (int64_t)valuelen + 1, info_value(info, key));
    return error;
}

int impl_info_get_string(struct info *info, const char *key, int *buflen, char *value, int *flag)
{
    int length = 0;
    int error = check_length(*buflen, "buflen");
    if (!error)
        error = check_array(value, *buflen, "value");
    if (!error)
        error = impl_info_get_valuelen(info, key, &length, flag);
    if (error || !*flag)
        return error;
    text_give(value, *buflen, info_value(info, key));
    *buflen = length + 1;
    return MPI_SUCCESS;
}

int impl_info_get_nkeys(struct info *info, int *nkeys)
{
    *nkeys = (int)HASH_COUNT(info->entries);
    return MPI_SUCCESS;
}

int impl_info_get_nthkey(struct info *info, int n, char *key)
{
    int error = check_range(n, 0, (int64_t)HASH_COUNT(info->entries) - 1, "n");
    if (error)
        return error;
    if (!info->cursor) {
        info->cursor = info->entries;
        info->cursor_index = 0;
    }
    for (; info->cursor_index < n; info->cursor_index++)
        info->cursor = info->cursor->hh.next;
    for (; info->cursor_index > n; info->cursor_index--)
        info->cursor = info->cursor->hh.prev;
    text_give(key, MPI_MAX_INFO_KEY, info->cursor->key);
    return MPI_SUCCESS;
}
