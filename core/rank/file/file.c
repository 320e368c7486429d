/* file.c: what the calls on an open file share, and those that ask for or set its properties. */
#include "core/rank/file/file.h"

#include "core/rank/attribute/info.h"
#include "core/rank/comm/group.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct entry file_entry(const struct file *file, enum file_step_kind kind)
{
    struct entry entry = link_entry(ENTRY_FILE);
    entry.file = (struct file_step){file->comm->context, file->comm->member, kind};
    return entry;
}

void file_tell(const struct file *file, enum file_step_kind kind)
{
    struct entry entry = file_entry(file, kind);
    link_write(&entry);
}

int64_t file_move_shared(const struct file *file, enum file_step_kind kind, int64_t amount)
{
    struct entry entry = file_entry(file, kind);
    entry.file.amount = amount;
    return request_perform(&entry).bytes;
}

void file_share_view(struct file *file)
{
    if (file->has_shared_view)
        return;
    file->has_shared_view = true;
    struct entry entry = file_entry(file, FILE_SHARE_VIEW);
    entry.file.amount = file->views_set;
    entry.file.digest = view_digest(&file->view);
    link_write(&entry);
}

int file_failure(const char *name)
{
    static const struct {
        int number, class;
    } classes[] = {
        {ENOENT, MPI_ERR_NO_SUCH_FILE}, {EEXIST, MPI_ERR_FILE_EXISTS},
        {EACCES, MPI_ERR_ACCESS},       {EPERM, MPI_ERR_ACCESS},
        {EROFS, MPI_ERR_READ_ONLY},     {ENOSPC, MPI_ERR_NO_SPACE},
        {EDQUOT, MPI_ERR_QUOTA},        {ENAMETOOLONG, MPI_ERR_BAD_FILE},
        {ENOTDIR, MPI_ERR_BAD_FILE},    {EISDIR, MPI_ERR_BAD_FILE},
        {ELOOP, MPI_ERR_BAD_FILE},      {ETXTBSY, MPI_ERR_FILE_IN_USE},
    };
    int number = errno;
    call_fault(RULE_FILE_CALL_FAILED, .file = name, .cause = strerrordesc_np(number));
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (classes[i].number == number)
            return classes[i].class;
    return MPI_ERR_IO;
}

static void take_turn(const struct file *file, uint16_t flags)
{
    struct entry entry = file_entry(file, FILE_MANAGE);
    entry.file.flags = flags;
    request_perform(&entry);
}

int file_size(const struct file *file, int64_t *size)
{
    struct stat status;
    take_turn(file, 0);
    if (fstat(file->descriptor, &status) != 0)
        return file_failure(file->name);
    *size = status.st_size;
    return MPI_SUCCESS;
}

int file_check_mode(const struct file *file, unsigned uses)
{
    site_id opened = file->object.made_at;
    if (uses & USE_READS && file->mode & MPI_MODE_WRONLY)
        return call_fault_with(RULE_FILE_NOT_READABLE, .opened = opened, .file = file->name);
    if (uses & USE_WRITES && file->mode & MPI_MODE_RDONLY)
        return call_fault_with(RULE_FILE_NOT_WRITABLE, .opened = opened, .file = file->name);
    if (uses & USE_SEEKS && file->mode & MPI_MODE_SEQUENTIAL)
        return call_fault_with(RULE_FILE_IS_SEQUENTIAL, .opened = opened, .file = file->name);
    return MPI_SUCCESS;
}

int file_spread(const struct file *file, int root, int error, int64_t *value)
{
    struct {
        int64_t error, value;
    } outcome = {error, *value};
    struct payload payload = link_payload_from(&outcome, sizeof outcome);
    error = collective_spread(file->comm, root, &payload);
    if (!error && payload.bytes == sizeof outcome)
        memcpy(&outcome, payload_data(link_heap(), &payload), sizeof outcome);
    payload_release(link_heap(), &payload);
    *value = outcome.value;
    return error ? error : (int)outcome.error;
}

int file_act_once(struct file *file, const struct agreement *agreement, file_action *act,
                  int64_t *value)
{
    int error = collective_meet(file->comm, MEETING_MUST_WAIT, agreement, BLOCKING);
    if (error)
        return error;
    return file_spread(file, 0, file->comm->member == 0 ? act(file, value) : MPI_SUCCESS, value);
}

static void take_turn_to_resize(const struct file *file, int64_t size, bool truncates)
{
    take_turn(file, FILE_WRITES);
    struct stat status;
    if (file->is_device || fstat(file->descriptor, &status) != 0)
        return;
    struct file_sizes sizes = {status.st_size, truncates ? size : larger(size, status.st_size)};
    struct entry entry = file_entry(file, FILE_RESIZE);
    entry.file.flags = (truncates ? FILE_TRUNCATES : 0) | (file->atomic ? FILE_ATOMIC : 0);
    entry.payload = link_payload_from(&sizes, sizeof sizes);
    link_write(&entry);
}

static int truncate_to(struct file *file, int64_t *size)
{
    take_turn_to_resize(file, *size, true);
    return ftruncate(file->descriptor, *size) == 0 ? MPI_SUCCESS : file_failure(file->name);
}

static int allocate(struct file *file, int64_t *size)
{
    take_turn_to_resize(file, *size, false);
    errno = *size > 0 ? posix_fallocate(file->descriptor, 0, *size) : 0;
    return errno == 0 ? MPI_SUCCESS : file_failure(file->name);
}

static int resize(struct file *file, int64_t size, file_action *act)
{
    if (size < 0)
        return call_fault(RULE_INVALID_FILE_POSITION, .argument = "size", .value = DECIMAL(size));
    int error = file_check_mode(file, USE_WRITES | USE_SEEKS);
    if (error)
        return error;
    file_expect_idle(file);
    file_tell(file, FILE_ENTER_RESIZE);
    error = file_act_once(file, &(struct agreement){"size", &size, sizeof size}, act, &size);
    file_tell(file, FILE_LEAVE_RESIZE);
    return error;
}

int impl_file_set_size(struct file *fh, MPI_Offset size)
{
    return resize(fh, size, truncate_to);
}

int impl_file_preallocate(struct file *fh, MPI_Offset size)
{
    return resize(fh, size, allocate);
}

int impl_file_get_size(struct file *fh, MPI_Offset *size)
{
    return file_size(fh, size);
}

/* All ranks share one machine's page cache, so only the rules need to hear of it. */
int impl_file_sync(struct file *fh)
{
    file_expect_idle(fh);
    file_tell(fh, FILE_SYNC);
    return collective_meet(fh->comm, MEETING_MAY_WAIT, NULL, BLOCKING);
}

int impl_file_set_atomicity(struct file *fh, int flag)
{
    fh->atomic = flag != 0;
    struct agreement agreement = {"flag", &fh->atomic, sizeof fh->atomic};
    return collective_meet(fh->comm, MEETING_MAY_WAIT, &agreement, BLOCKING);
}

int impl_file_get_atomicity(struct file *fh, int *flag)
{
    *flag = fh->atomic;
    return MPI_SUCCESS;
}

int impl_file_get_amode(struct file *fh, int *amode)
{
    *amode = fh->mode;
    return MPI_SUCCESS;
}

int impl_file_get_group(struct file *fh, MPI_Group *group)
{
    *group = group_publish(group_copy(fh->comm->group));
    return MPI_SUCCESS;
}

int impl_file_set_info(struct file *fh, struct info *info)
{
    return collective_meet(fh->comm, MEETING_MAY_WAIT, NULL, BLOCKING);
}

/* Only hints that are in use may be returned (14.2.8). */
int impl_file_get_info(struct file *fh, MPI_Info *info_used)
{
    *info_used = object_publish(&info_copy(fh->hints)->object);
    return MPI_SUCCESS;
}
