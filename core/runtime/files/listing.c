#include "core/runtime/files/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Real positions are small, or hashes of 63 bits. */
enum { FIRST_POSITION = 1 << 30, DOT_ENTRIES = 2 };

static void add_entry(struct view *view, const char *name, ino_t inode, unsigned char type)
{
    size_t bytes =
        (offsetof(struct dirent64, d_name) + strlen(name) + sizeof inode) & -sizeof inode;
    struct dirent64 entry = {inode, FIRST_POSITION + view->listings->len + 1, bytes, type};
    g_strlcpy(entry.d_name, name, sizeof entry.d_name);
    g_ptr_array_add(view->listings, g_memdup2(&entry, bytes));
}

static void add_node(struct view *view, const char *name, const struct node *node)
{
    struct stat status;
    if (node && lstat(node_file(node), &status) == 0)
        add_entry(view, name, status.st_ino, IFTODT(node->type));
}

/* Returns the index of the folder's first entry. */
static guint list(struct view *view, struct node *folder)
{
    if (folder->listing > 0)
        return folder->listing - 1;
    folder->listing = view->listings->len + 1;
    add_node(view, ".", folder);
    add_node(view, "..", folder->parent ? folder->parent : folder);
    DIR *real = folder->origin && !folder->is_store ? opendir(folder->origin) : NULL;
    for (const struct dirent *entry; real && (entry = readdir(real));)
        if (!g_strv_contains(ARGUMENTS(".", ".."), entry->d_name) &&
            !(folder->entries && g_hash_table_contains(folder->entries, entry->d_name)))
            add_entry(view, entry->d_name, entry->d_ino, entry->d_type);
    if (real)
        closedir(real);
    g_autoptr(GList) names = folder->entries ? g_hash_table_get_keys(folder->entries) : NULL;
    names = g_list_sort(names, (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name; name = name->next)
        add_node(view, name->data, g_hash_table_lookup(folder->entries, name->data));
    g_ptr_array_add(view->listings, NULL);
    return folder->listing - 1;
}

bool listing_is_empty(struct view *view, struct node *folder)
{
    guint index = list(view, folder) + DOT_ENTRIES;
    return index >= view->listings->len || !view->listings->pdata[index];
}

int listing_read(struct view *view, struct file_call *call)
{
    struct node *folder = call->place.node;
    if (!S_ISDIR(folder->type) || (!folder->entries && !folder->copy && !folder->is_store))
        return CALLER_PROCEEDS;
    int descriptor = (int)call->caller->data.args[0];
    g_autofree char *facts = g_strdup_printf("fdinfo/%d", descriptor);
    int64_t position = caller_number(call->caller, facts, "pos:", 10);
    int64_t index = position == 0 ? list(view, folder) : position - FIRST_POSITION;
    /* It began before the folder changed, and may go on as it began. */
    if (index < 0 || index >= view->listings->len)
        return CALLER_PROCEEDS;

    g_autoptr(GByteArray) entries = g_byte_array_new();
    const struct dirent64 *entry;
    while ((entry = view->listings->pdata[index]) &&
           entries->len + entry->d_reclen <= call->values[1]) {
        g_byte_array_append(entries, (const guint8 *)entry, entry->d_reclen);
        index++;
    }
    if (entries->len == 0)
        return entry ? EINVAL : 0;
    int error = caller_write(call->caller, call->values[0], entries->data, entries->len);
    int moved = error ? -1 : open(node_file(folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (moved < 0)
        return error ? error : errno;
    lseek(moved, FIRST_POSITION + index, SEEK_SET);
    error = caller_replace_file(call->caller, moved, descriptor,
                                (int)caller_number(call->caller, facts, "flags:", 8));
    return error ? error : caller_return(call->caller, entries->len);
}
