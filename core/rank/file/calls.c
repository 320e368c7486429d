/* calls.c: MPI's thirty-odd ways to read and write a file, each as the access that it is. */
#include "core/rank/collective/internal.h"
#include "core/rank/file/access.h"
#include "core/rank/transport/link.h"
#include "impl.h"

static struct file_transfer reading(struct buffer buffer, enum positioning positioning)
{
    return (struct file_transfer){.buffer = buffer, .positioning = positioning};
}

static struct file_transfer writing(struct buffer buffer, enum positioning positioning)
{
    return (struct file_transfer){.buffer = buffer, .positioning = positioning, .writes = true};
}

static struct file_transfer at(MPI_Offset offset, struct file_transfer transfer)
{
    transfer.offset = offset;
    return transfer;
}

static struct file_transfer together(struct file_transfer transfer)
{
    transfer.collective = true;
    return transfer;
}

/* A library may do the whole of a split collective in either half (14.4.5). */
static int meet_in_half(struct file *file)
{
    return link_settings()->former.meets_once
               ? MPI_SUCCESS
               : collective_meet(file->comm, MEETING_MAY_WAIT, NULL, BLOCKING);
}

static int begin_split(struct file *file, struct file_transfer transfer)
{
    int error = access_begin(file, transfer);
    return error ? error : meet_in_half(file);
}

static int end_split(struct file *file, struct file_transfer transfer, MPI_Status *status)
{
    bool begun = file->split;
    int error = access_end(file, transfer, status);
    if (!begun || file->split)
        return error;
    int meeting_error = meet_in_half(file);
    return error ? error : meeting_error;
}

int impl_file_read(struct file *fh, struct buffer buf, struct form form)
{
    return access_perform(fh, reading(buf, AT_OWN_POINTER), form);
}

int impl_file_read_all(struct file *fh, struct buffer buf, struct form form)
{
    return access_perform(fh, together(reading(buf, AT_OWN_POINTER)), form);
}

int impl_file_read_all_begin(struct file *fh, struct buffer buf)
{
    return begin_split(fh, together(reading(buf, AT_OWN_POINTER)));
}

int impl_file_read_all_end(struct file *fh, void *buf, MPI_Status *status)
{
    return end_split(fh, reading((struct buffer){0}, AT_OWN_POINTER), status);
}

int impl_file_read_at(struct file *fh, MPI_Offset offset, struct buffer buf, struct form form)
{
    return access_perform(fh, at(offset, reading(buf, AT_OFFSET)), form);
}

int impl_file_read_at_all(struct file *fh, MPI_Offset offset, struct buffer buf, struct form form)
{
    return access_perform(fh, together(at(offset, reading(buf, AT_OFFSET))), form);
}

int impl_file_read_at_all_begin(struct file *fh, MPI_Offset offset, struct buffer buf)
{
    return begin_split(fh, together(at(offset, reading(buf, AT_OFFSET))));
}

int impl_file_read_at_all_end(struct file *fh, void *buf, MPI_Status *status)
{
    return end_split(fh, reading((struct buffer){0}, AT_OFFSET), status);
}

int impl_file_read_ordered(struct file *fh, struct buffer buf, MPI_Status *status)
{
    return access_perform(fh, together(reading(buf, IN_RANK_ORDER)),
                          (struct form){.status = status});
}

int impl_file_read_ordered_begin(struct file *fh, struct buffer buf)
{
    return begin_split(fh, together(reading(buf, IN_RANK_ORDER)));
}

int impl_file_read_ordered_end(struct file *fh, void *buf, MPI_Status *status)
{
    return end_split(fh, reading((struct buffer){0}, IN_RANK_ORDER), status);
}

int impl_file_read_shared(struct file *fh, struct buffer buf, struct form form)
{
    return access_perform(fh, reading(buf, AT_SHARED_POINTER), form);
}

int impl_file_write(struct file *fh, struct buffer buf, struct form form)
{
    return access_perform(fh, writing(buf, AT_OWN_POINTER), form);
}

int impl_file_write_all(struct file *fh, struct buffer buf, struct form form)
{
    return access_perform(fh, together(writing(buf, AT_OWN_POINTER)), form);
}

int impl_file_write_all_begin(struct file *fh, struct buffer buf)
{
    return begin_split(fh, together(writing(buf, AT_OWN_POINTER)));
}

int impl_file_write_all_end(struct file *fh, const void *buf, MPI_Status *status)
{
    return end_split(fh, writing((struct buffer){0}, AT_OWN_POINTER), status);
}

int impl_file_write_at(struct file *fh, MPI_Offset offset, struct buffer buf, struct form form)
{
    return access_perform(fh, at(offset, writing(buf, AT_OFFSET)), form);
}

int impl_file_write_at_all(struct file *fh, MPI_Offset offset, struct buffer buf, struct form form)
{
    return access_perform(fh, together(at(offset, writing(buf, AT_OFFSET))), form);
}

int impl_file_write_at_all_begin(struct file *fh, MPI_Offset offset, struct buffer buf)
{
    return begin_split(fh, together(at(offset, writing(buf, AT_OFFSET))));
}

int impl_file_write_at_all_end(struct file *fh, const void *buf, MPI_Status *status)
{
    return end_split(fh, writing((struct buffer){0}, AT_OFFSET), status);
}

int impl_file_write_ordered(struct file *fh, struct buffer buf, MPI_Status *status)
{
    return access_perform(fh, together(writing(buf, IN_RANK_ORDER)),
                          (struct form){.status = status});
}

int impl_file_write_ordered_begin(struct file *fh, struct buffer buf)
{
    return begin_split(fh, together(writing(buf, IN_RANK_ORDER)));
}

int impl_file_write_ordered_end(struct file *fh, const void *buf, MPI_Status *status)
{
    return end_split(fh, writing((struct buffer){0}, IN_RANK_ORDER), status);
}

int impl_file_write_shared(struct file *fh, struct buffer buf, struct form form)
{
    return access_perform(fh, writing(buf, AT_SHARED_POINTER), form);
}
