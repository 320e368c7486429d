// ranks: 1
// expect: clean
#include <assert.h>
#include <mpi.h>
#include <string.h>

static MPI_Comm raised_on;
static int raised;

static void remember(MPI_Comm *comm, int *error, ...)
{
    raised_on = *comm;
    raised = *error;
}

/* Infos and error codes need no MPI_Init. */
static void check_info(void)
{
    MPI_Info info, copy;
    MPI_Info_create(&info);
    MPI_Info_set(info, "a", "1");
    MPI_Info_set(info, "b", "2");
    MPI_Info_set(info, "c", "3");
    MPI_Info_set(info, "a", "again");
    MPI_Info_delete(info, "b");
    MPI_Info_dup(info, &copy);
    MPI_Info_free(&info);
    char text[MPI_MAX_INFO_KEY];
    int length = 3, found;
    MPI_Info_get_nthkey(copy, 1, text);
    assert(strcmp(text, "c") == 0);
    MPI_Info_get_string(copy, "a", &length, text, &found);
    assert(found && length == 6 && strcmp(text, "ag") == 0);
    MPI_Info_free(&copy);
}

static void check_handlers(int code)
{
    MPI_Errhandler handler;
    MPI_Comm child;
    MPI_Comm_create_errhandler(remember, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &child);
    MPI_Comm_call_errhandler(child, code);
    assert(raised_on == child && raised == code);

    MPI_Comm_get_errhandler(child, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_free(&child);
    char port[MPI_MAX_PORT_NAME];
    assert(MPI_Lookup_name("nobody", MPI_INFO_NULL, port) == MPI_ERR_NAME);
    assert(raised_on == MPI_COMM_SELF && raised == MPI_ERR_NAME);

    /* A connection that nobody accepts times out. */
    MPI_Open_port(MPI_INFO_NULL, port);
    assert(MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &child) == MPI_ERR_PORT);
    MPI_Close_port(port);
}

int main(int argc, char **argv)
{
    check_info();
    int class, code, got, length, found, *last;
    char text[MPI_MAX_ERROR_STRING];
    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "diverged");

    MPI_Init(&argc, &argv);
    MPI_Error_class(code, &got);
    MPI_Error_string(code, text, &length);
    assert(got == class && length == 8 && strcmp(text, "diverged") == 0);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &found);
    assert(found && *last == class && class > MPI_ERR_LASTCODE);
    check_handlers(code);
    MPI_Finalize();
}
