#include "core/runtime/launch/inherited.h"

#include "core/runtime/files/store.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static GArray *numbers, *positions;

const GArray *inherited_numbers(void)
{
    if (!numbers) {
        numbers = g_array_new(false, false, sizeof(int));
        positions = g_array_new(false, false, sizeof(off_t));
    }
    return numbers;
}

void inherited_note(void)
{
    g_autoptr(GDir) open = inherited_numbers()->len ? NULL : g_dir_open("/proc/self/fd", 0, NULL);
    for (const char *name; open && (name = g_dir_read_name(open));) {
        int number = (int)g_ascii_strtoll(name, NULL, 10);
        if (number <= STDERR_FILENO || fcntl(number, F_GETFD) != 0)
            continue;
        off_t position = larger(lseek(number, 0, SEEK_CUR), 0);
        g_array_append_val(numbers, number);
        g_array_append_val(positions, position);
    }
}

static int access_of(guint index)
{
    return fcntl(g_array_index(numbers, int, index), F_GETFL) & O_ACCMODE;
}

static char *path_of(guint index)
{
    return g_strdup_printf("/proc/self/fd/%d", g_array_index(numbers, int, index));
}

/* -1 unless it is a regular file. */
static off_t size_of(guint index)
{
    struct stat status;
    bool is_known = fstat(g_array_index(numbers, int, index), &status) == 0;
    return is_known && S_ISREG(status.st_mode) ? status.st_size : -1;
}

bool inherited_can_be_written(void)
{
    for (guint i = 0; i < inherited_numbers()->len; i++)
        if (access_of(i) != O_RDONLY)
            return true;
    return false;
}

static int substitute(guint index, enum file_use use)
{
    g_autofree char *path = path_of(index);
    int access = access_of(index);
    if (access == O_RDONLY)
        return use != FILES_REAL && size_of(index) >= 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (use != FILES_PRIVATE)
        return -1;
    return access == O_RDWR && size_of(index) >= 0 ? memfd_create("inherited", MFD_CLOEXEC)
                                                   : open("/dev/null", access | O_CLOEXEC);
}

static void close_element(void *descriptor)
{
    close(*(int *)descriptor);
}

GArray *inherited_open(enum file_use use)
{
    GArray *passed = g_array_new(false, false, sizeof(int));
    g_array_set_clear_func(passed, close_element);
    for (guint i = 0; i < inherited_numbers()->len; i++) {
        int descriptor = substitute(i, use);
        if (descriptor < 0)
            descriptor = fcntl(g_array_index(numbers, int, i), F_DUPFD_CLOEXEC, 0);
        g_array_append_val(passed, descriptor);
    }
    return passed;
}

void inherited_rewind(const GArray *passed, enum file_use use)
{
    for (guint i = 0; i < passed->len && use != FILES_REAL; i++) {
        int descriptor = g_array_index(passed, int, i);
        off_t size = size_of(i);
        if (size < 0 || (access_of(i) != O_RDONLY && use != FILES_PRIVATE))
            continue;
        g_autofree char *path = path_of(i);
        if (access_of(i) == O_RDWR && ftruncate(descriptor, 0) == 0 &&
            ftruncate(descriptor, size) == 0)
            store_copy(descriptor, 0, path, 0, size);
        lseek(descriptor, g_array_index(positions, off_t, i), SEEK_SET);
    }
}
