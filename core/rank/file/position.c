/* position.c: the calls on a file's view, and on its individual and shared pointers. */
#include "core/rank/call/check.h"
#include "core/rank/datatype/recipe.h"
#include "core/rank/file/file.h"
#include "impl.h"

#include <string.h>

/* Sets `*byte` to where the shared pointer was. */
static int rewind_shared(struct file *file, int64_t *byte)
{
    int64_t offset = file_move_shared(file, FILE_SEEK, 0);
    int error = view_check_range(&file->view, offset, 1);
    if (!error)
        *byte = view_byte_of(&file->view, offset);
    return error;
}

/* A sequential file goes on from where it is, and only it may (14.3). */
static int check_displacement(const struct file *file, int64_t displacement)
{
    if (!(file->mode & MPI_MODE_SEQUENTIAL) && displacement < 0)
        return call_fault(RULE_INVALID_FILE_POSITION, .argument = "disp",
                          .value = DECIMAL(displacement));
    return file_check_mode(file, displacement == MPI_DISPLACEMENT_CURRENT ? 0 : USE_SEEKS);
}

static int agree_on_view(struct file *file, const struct file_view *view, int64_t *shared_byte)
{
    struct {
        int64_t extent;
        char name[MPI_MAX_DATAREP_STRING];
    } same = {view->stored_etype->extent};
    strncpy(same.name, representation_name(view->representation), sizeof same.name - 1);
    return file_act_once(file,
                         &(struct agreement){"datarep or the extent of etype", &same, sizeof same},
                         rewind_shared, shared_byte);
}

int impl_file_set_view(struct file *fh, MPI_Offset disp, struct datatype *etype,
                       struct datatype *filetype, const char *datarep, struct info *info)
{
    struct file_view view = {disp, representation_find(datarep), etype, filetype};
    if (!view.representation)
        return call_fault(RULE_UNKNOWN_DATA_REPRESENTATION, .datarep = datarep);
    int error;
    if ((error = check_displacement(fh, disp)) ||
        (error = view_open(&view, !(fh->mode & MPI_MODE_RDONLY))))
        return error;

    file_expect_idle(fh);
    int64_t shared_byte = 0;
    file_tell(fh, FILE_ENTER_VIEW);
    error = agree_on_view(fh, &view, &shared_byte);
    file_tell(fh, FILE_LEAVE_VIEW);
    if (error) {
        view_close(&view);
        return error;
    }
    if (disp == MPI_DISPLACEMENT_CURRENT)
        view.displacement = shared_byte;
    view_close(&fh->view);
    fh->view = view;
    fh->views_set++;
    fh->has_shared_view = false;
    fh->position = 0;
    return MPI_SUCCESS;
}

int impl_file_get_view(struct file *fh, MPI_Offset *disp, MPI_Datatype *etype,
                       MPI_Datatype *filetype, char *datarep)
{
    const char *name = representation_name(fh->view.representation);
    *disp = fh->view.displacement;
    *etype = recipe_hand_back(fh->view.etype);
    *filetype = recipe_hand_back(fh->view.filetype);
    memcpy(datarep, name, strlen(name) + 1);
    return MPI_SUCCESS;
}

int impl_file_get_type_extent(struct file *fh, struct datatype *datatype, MPI_Count *extent)
{
    struct datatype *stored;
    int error = representation_type(fh->view.representation, datatype, &stored);
    if (error)
        return error;
    *extent = stored->extent;
    object_release(&stored->object);
    return MPI_SUCCESS;
}

int impl_file_get_byte_offset(struct file *fh, MPI_Offset offset, MPI_Offset *disp)
{
    int error = view_check_range(&fh->view, offset, 1);
    if (!error)
        *disp = view_byte_of(&fh->view, offset);
    return error;
}

static int check_whence(const struct file *file, int whence)
{
    if (whence != MPI_SEEK_SET && whence != MPI_SEEK_CUR && whence != MPI_SEEK_END)
        return check_unknown_constant(whence, "whence");
    return file_check_mode(file, USE_SEEKS);
}

/* Moves `*pointer`, unless that is an error. */
static int seek(const struct file *file, int64_t offset, int whence, int64_t *pointer)
{
    int64_t base = whence == MPI_SEEK_CUR ? *pointer : 0;
    if (whence == MPI_SEEK_END) {
        int error = file_size(file, &base);
        if (error)
            return error;
        base = view_end(&file->view, base);
    }
    if (__builtin_add_overflow(base, offset, &offset))
        offset = INT64_MAX;
    int error = view_check_range(&file->view, offset, 0);
    if (!error)
        *pointer = offset;
    return error;
}

int impl_file_seek(struct file *fh, MPI_Offset offset, int whence)
{
    int error = check_whence(fh, whence);
    return error ? error : seek(fh, offset, whence, &fh->position);
}

int impl_file_seek_shared(struct file *fh, MPI_Offset offset, int whence)
{
    int64_t same[] = {offset, whence}, pointer = 0;
    int error;
    if ((error = check_whence(fh, whence)) ||
        (error =
             collective_meet(fh->comm, MEETING_MUST_WAIT,
                             &(struct agreement){"offset or whence", same, sizeof same}, BLOCKING)))
        return error;
    if (fh->comm->member == 0) {
        pointer = file_move_shared(fh, FILE_SEEK, 0);
        error = seek(fh, offset, whence, &pointer);
        file_move_shared(fh, FILE_SEEK, pointer);
    }
    return file_spread(fh, 0, error, &pointer);
}

int impl_file_get_position(struct file *fh, MPI_Offset *offset)
{
    *offset = fh->position;
    return file_check_mode(fh, USE_SEEKS);
}

int impl_file_get_position_shared(struct file *fh, MPI_Offset *offset)
{
    *offset = file_move_shared(fh, FILE_ADVANCE, 0);
    return file_check_mode(fh, USE_SEEKS);
}
