/* Built with a vendor's mpicc. Each kind of value that its ABI spells otherwise goes in and out. */
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static int rank, handled;

static void messages(void)
{
    int sent[3] = {rank}, got[3], count, index, flag;
    MPI_Status statuses[2] = {{.MPI_ERROR = 12345}};
    MPI_Recv(got, 3, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, statuses);
    assert(statuses->MPI_SOURCE == MPI_PROC_NULL && statuses->MPI_TAG == MPI_ANY_TAG);
    assert(statuses->MPI_ERROR == 12345);

    /* Exactly the vendor's overhead must be enough. */
    int room = sizeof sent + MPI_BSEND_OVERHEAD;
    void *buffer = malloc(room);
    MPI_Buffer_attach(buffer, room);
    MPI_Request requests[2] = {MPI_REQUEST_NULL};
    MPI_Irecv(got, 3, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[1]);
    MPI_Bsend(sent, 3, MPI_INT, 1 - rank, 7, MPI_COMM_WORLD);
    MPI_Waitall(2, requests, statuses);
    MPI_Get_count(&statuses[1], MPI_INT, &count);
    assert(statuses[0].MPI_SOURCE == MPI_ANY_SOURCE && statuses[1].MPI_SOURCE == 1 - rank);
    assert(count == 3 && statuses[1].MPI_TAG == 7 && requests[1] == MPI_REQUEST_NULL);
    MPI_Testany(2, requests, &index, &flag, MPI_STATUS_IGNORE);
    assert(index == MPI_UNDEFINED);
    MPI_Buffer_detach(&buffer, &room);
    free(buffer);

    /* Enough for every generation of a handle, none of which may look like a constant. */
    for (int i = 0; i < 5000; i++) {
        MPI_Recv_init(got, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, requests);
        assert(*requests != MPI_REQUEST_NULL);
        assert(MPI_Request_f2c(MPI_Request_c2f(*requests)) == *requests);
        MPI_Request_free(requests);
    }
}

static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    assert(*count == 1 && *type == MPI_INT);
    *(int *)inout += *(int *)in;
}

static void collectives(void)
{
    MPI_Op op;
    int sum = rank + 1, both[2] = {rank, rank};
    MPI_Op_create(add, 1, &op);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    assert(sum == 3 && op == MPI_OP_NULL);
    MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, NULL, both, (int[]){1, 1}, (int[]){0, sizeof(int)},
                  (MPI_Datatype[]){MPI_INT, MPI_INT}, MPI_COMM_WORLD);
    assert(both[0] == 0 && both[1] == 1);
}

/* 19 is the standard ABI's MPI_DISTRIBUTE_DFLT_DARG. */
static void datatypes(void)
{
    MPI_Datatype type, element;
    int size, integers[12];
    MPI_Type_create_darray(
        2, 0, 2, (int[]){38, 5}, (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK},
        (int[]){19, MPI_DISTRIBUTE_DFLT_DARG}, (int[]){2, 1}, MPI_ORDER_FORTRAN, MPI_CHAR, &type);
    MPI_Aint lb, extent;
    MPI_Type_size(type, &size);
    MPI_Type_get_true_extent(type, &lb, &extent);
    assert(size == 19 * 5 && extent == 38 * 4 + 19);
    MPI_Type_get_contents(type, 12, 0, 1, integers, NULL, &element);
    assert(integers[5] == MPI_DISTRIBUTE_CYCLIC && integers[6] == MPI_DISTRIBUTE_BLOCK);
    assert(integers[8] == MPI_DISTRIBUTE_DFLT_DARG && integers[11] == MPI_ORDER_FORTRAN);
    assert(element == MPI_CHAR);

    char name[200] = "";
    MPI_Type_set_name(type, memset(name, 'x', sizeof name - 1));
    MPI_Type_get_name(type, name, &size);
    assert(size == MPI_MAX_OBJECT_NAME - 1 && !name[size] && name[size + 1] == 'x');
    MPI_Type_free(&type);
}

static void handle(MPI_Comm *comm, int *code, ...)
{
    assert(*comm == MPI_COMM_SELF);
    handled = *code;
}

static void errors(void)
{
    MPI_Errhandler handler;
    int class, code, *last, flag;
    MPI_Comm_create_errhandler(handle, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    MPI_Add_error_class(&class);
    MPI_Add_error_code(MPI_ERR_PENDING, &code);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &flag);
    assert(class > MPI_ERR_LASTCODE && *last == class);
    MPI_Comm_call_errhandler(MPI_COMM_SELF, code);
    MPI_Error_class(handled, &class);
    assert(handled == code && class == MPI_ERR_PENDING);
}

static int query(void *state, MPI_Status *status)
{
    status->MPI_SOURCE = MPI_PROC_NULL;
    MPI_Status_set_elements_x(status, MPI_BYTE, *(MPI_Count *)state);
    return MPI_Status_set_cancelled(status, 1);
}

static int release(void *state)
{
    return MPI_SUCCESS;
}

static int cancel(void *state, int complete)
{
    return MPI_SUCCESS;
}

static void generalized_requests(void)
{
    MPI_Request request;
    MPI_Status status;
    MPI_Count bytes = 15000000000, found;
    int cancelled;
    MPI_Grequest_start(query, release, cancel, &bytes, &request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    MPI_Get_elements_x(&status, MPI_BYTE, &found);
    MPI_Test_cancelled(&status, &cancelled);
    assert(found == bytes && cancelled && status.MPI_SOURCE == MPI_PROC_NULL);
}

static void files(void)
{
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL | MPI_MODE_DELETE_ON_CLOSE;
    int found;
    MPI_File_open(MPI_COMM_WORLD, "scratch", mode, MPI_INFO_NULL, &file);
    MPI_File_get_amode(MPI_File_f2c(MPI_File_c2f(file)), &found);
    assert(found == mode);
    assert(MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native",
                             MPI_INFO_NULL) == MPI_SUCCESS);
    MPI_File_close(&file);
    assert(file == MPI_FILE_NULL);
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    assert(level == MPI_THREAD_FUNNELED);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    messages();
    collectives();
    datatypes();
    errors();
    generalized_requests();
    files();
    MPI_Finalize();
}
