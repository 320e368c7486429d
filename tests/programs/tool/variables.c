// ranks: 1
// expect: clean
// MPI_T's variables tell the truth, its errors are only returned, and the ABI describes itself.
#include <assert.h>
#include <mpi.h>
#include <string.h>

static MPI_T_pvar_session session;

static MPI_T_pvar_handle watch(const char *name, int class)
{
    int index, count;
    MPI_T_pvar_handle handle;
    assert(MPI_T_pvar_get_index(name, class, &index) == MPI_SUCCESS);
    MPI_T_pvar_handle_alloc(session, index, NULL, &handle, &count);
    return handle;
}

static unsigned long long value_of(MPI_T_pvar_handle handle)
{
    unsigned long long value;
    assert(MPI_T_pvar_read(session, handle, &value) == MPI_SUCCESS);
    return value;
}

static void control_variables(void)
{
    int index, count, value, length = 7;
    char name[7];
    MPI_T_cvar_handle handle;
    MPI_T_cvar_get_index("mpisim_tag_ub", &index);
    MPI_T_cvar_get_info(index, name, &length, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    assert(strcmp(name, "mpisim") == 0);
    MPI_T_cvar_handle_alloc(index, NULL, &handle, &count);
    MPI_T_cvar_read(handle, &value);
    assert(value == (1 << 28) - 1 && MPI_T_cvar_write(handle, &value) == MPI_T_ERR_CVAR_SET_NEVER);
    MPI_T_cvar_handle stale = handle;
    MPI_T_cvar_handle_free(&handle);
    assert(MPI_T_cvar_read(stale, &value) == MPI_T_ERR_INVALID_HANDLE);
}

static void performance_variables(void)
{
    MPI_T_pvar_session_create(&session);
    MPI_T_pvar_handle comms = watch("mpisim_live_communicators", MPI_T_PVAR_CLASS_LEVEL);
    MPI_T_pvar_handle written = watch("mpisim_file_bytes_written", MPI_T_PVAR_CLASS_AGGREGATE);
    assert(MPI_T_pvar_start(session, comms) == MPI_T_ERR_PVAR_NO_STARTSTOP);

    MPI_Comm copy;
    MPI_File file;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_File_open(copy, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write(file, "before", 6, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES);
    MPI_File_write(file, "in", 2, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_T_pvar_stop(session, written);
    MPI_File_write(file, "after", 5, MPI_CHAR, MPI_STATUS_IGNORE);
    assert(value_of(comms) == 1 && value_of(written) == 2);
    MPI_File_close(&file);
    MPI_Comm_free(&copy);
    MPI_T_pvar_reset(session, written);
    assert(value_of(comms) == 0 && value_of(written) == 0);
    MPI_T_pvar_session_free(&session);
}

static void expect_property(MPI_Info info, const char *key, const char *expected)
{
    char value[8];
    int length = sizeof value, found;
    MPI_Info_get_string(info, key, &length, value, &found);
    assert(found && strcmp(value, expected) == 0);
    MPI_Info_free(&info);
}

static void abi(void)
{
    int major, minor, yes, no, known;
    MPI_Info info;
    MPI_Abi_get_version(&major, &minor);
    MPI_Abi_get_fortran_booleans(sizeof yes, &yes, &no, &known);
    assert(major == 1 && known && yes == 1 && no == 0);
    MPI_Abi_get_info(&info);
    expect_property(info, "mpi_offset_size", "8");
    MPI_Abi_get_fortran_info(&info);
    assert(MPI_Abi_set_fortran_info(info) == MPI_SUCCESS);
    expect_property(info, "mpi_real16_supported", "true");
}

int main(int argc, char **argv)
{
    int count, provided;
    assert(MPI_T_cvar_get_num(&count) == MPI_T_ERR_NOT_INITIALIZED);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    control_variables();
    abi();
    MPI_Init(&argc, &argv);
    performance_variables();
    MPI_Finalize();
    assert(MPI_T_event_get_num(&count) == MPI_SUCCESS && count == 0);
    assert(MPI_T_finalize() == MPI_SUCCESS && MPI_T_finalize() == MPI_T_ERR_NOT_INITIALIZED);
}
