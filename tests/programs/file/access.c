// ranks: 3
// expect: clean
// Every way to place an access, with views, representations and the legal ways to share bytes.
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { RANKS = 3 };
static int rank;

static MPI_File open_file(const char *name, int mode)
{
    MPI_File file;
    assert(MPI_File_open(MPI_COMM_WORLD, name, mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    return file;
}

static MPI_File scratch(void)
{
    return open_file("scratch",
                     MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE);
}

static void publish(MPI_File file)
{
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(file);
}

static void expect_contents(const char *name, const void *expected, size_t size)
{
    char found[256];
    FILE *stream = fopen(name, "rb");
    assert(fread(found, 1, sizeof found, stream) == size && memcmp(found, expected, size) == 0);
    fclose(stream);
}

static int count_of(MPI_Status *status, MPI_Datatype type)
{
    int count;
    MPI_Get_count(status, type, &count);
    return count;
}

static void interleaved_views(void)
{
    MPI_File file = open_file("letters", MPI_MODE_CREATE | MPI_MODE_RDWR);
    MPI_Datatype mine;
    MPI_Type_create_resized(MPI_CHAR, 0, RANKS, &mine);
    MPI_Type_commit(&mine);
    MPI_File_set_view(file, rank, MPI_CHAR, mine, "native", MPI_INFO_NULL);

    char letters[] = {'a' + rank, 'A' + rank, '0' + rank}, back[12] = {0};
    MPI_Request request;
    MPI_Status status;
    MPI_File_write_all(file, letters, 2, MPI_CHAR, &status);
    MPI_File_iwrite_all(file, letters + 2, rank < 2, MPI_CHAR, &request);
    MPI_Wait(&request, &status);
    publish(file);
    expect_contents("letters", "abcABC01", 8);

    MPI_Offset end, byte;
    MPI_File_seek(file, 0, MPI_SEEK_END);
    MPI_File_get_position(file, &end);
    MPI_File_get_byte_offset(file, end, &byte);
    assert(end == (rank < 2 ? 3 : 2) && byte == rank + RANKS * end);
    MPI_File_read_at_all_begin(file, 1, back, 4, mine);
    MPI_File_read_at_all_end(file, back, &status);
    assert(count_of(&status, mine) == end - 1 && back[0] == letters[1]);
    assert(back[RANKS] == (rank < 2 ? letters[2] : 0));
    MPI_Type_free(&mine);
    MPI_File_close(&file);
}

static void shared_pointer(void)
{
    MPI_File file = open_file("letters", MPI_MODE_WRONLY | MPI_MODE_APPEND);
    MPI_File_write_ordered(file, "xyz", rank + 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_write_shared(file, "!", 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_seek_shared(file, -2, MPI_SEEK_CUR);
    MPI_Offset position;
    MPI_File_get_position_shared(file, &position);
    publish(file);
    MPI_File_set_size(file, position + 1);
    MPI_File_close(&file);
    expect_contents("letters", "abcABC01xxyxyz!!", 16);

    char letter;
    file = open_file("letters", MPI_MODE_RDONLY | MPI_MODE_SEQUENTIAL);
    MPI_File_read_ordered(file, &letter, 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
    MPI_File_read_ordered_begin(file, &letter, 1, MPI_CHAR);
    MPI_File_read_ordered_end(file, &letter, MPI_STATUS_IGNORE);
    assert(letter == 'A' + rank);
    MPI_File_close(&file);
}

static void external32(void)
{
    MPI_File file = scratch();
    long values[2] = {-1 - rank, 0};
    MPI_Status status;
    MPI_File_set_view(file, 1, MPI_LONG, MPI_LONG, "external32", MPI_INFO_NULL);
    MPI_File_write_at(file, rank, values, 1, MPI_LONG, &status);
    publish(file);
    expect_contents("scratch", "\0\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff\xfd", 13);
    MPI_File_read_at(file, 2, values, 2, MPI_LONG, &status);
    assert(count_of(&status, MPI_LONG) == 1 && values[0] == -3);
    MPI_File_close(&file);
}

static int one_digit(MPI_Datatype type, MPI_Aint *extent, void *state)
{
    *extent = 1;
    return MPI_SUCCESS;
}

static int write_digits(void *ints, MPI_Datatype type, int count, void *text, MPI_Offset first,
                        void *state)
{
    for (int i = 0; i < count; i++)
        ((char *)text)[i] = '0' + ((int *)ints)[first + i];
    return MPI_SUCCESS;
}

static int read_digits(void *ints, MPI_Datatype type, int count, void *text, MPI_Offset first,
                       void *state)
{
    for (int i = 0; i < count; i++)
        ((int *)ints)[first + i] = ((char *)text)[i] - '0';
    return MPI_SUCCESS;
}

static void own_representation(void)
{
    MPI_Register_datarep("digits", read_digits, write_digits, one_digit, NULL);
    MPI_File file = scratch();
    int pair[] = {rank, 9 - rank};
    MPI_Aint extent;
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "digits", MPI_INFO_NULL);
    MPI_File_get_type_extent(file, MPI_2INT, &extent);
    MPI_File_write_ordered(file, pair, 1, MPI_2INT, MPI_STATUS_IGNORE);
    publish(file);
    expect_contents("scratch", "091827", 6);
    MPI_File_read_at(file, 3, pair, 2, MPI_INT, MPI_STATUS_IGNORE);
    assert(extent == 2 && pair[0] == 8 && pair[1] == 2);
    MPI_File_close(&file);
}

static void atomic_mode(void)
{
    MPI_File file = scratch();
    int values[] = {rank, rank};
    MPI_File_set_atomicity(file, 1);
    MPI_File_write_at(file, 0, values, 2, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, values, 2, MPI_INT, MPI_STATUS_IGNORE);
    assert(values[0] == values[1]);
    MPI_File_close(&file);
}

/* Each rank opens the file by itself, after the one before it has closed it. */
static void relay(void)
{
    MPI_File file;
    int count = 0;
    MPI_Recv(NULL, 0, MPI_INT, rank > 0 ? rank - 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    MPI_File_open(MPI_COMM_SELF, "count", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_read_at(file, 0, &count, 1, MPI_INT, MPI_STATUS_IGNORE);
    assert(count++ == rank);
    MPI_File_write_at(file, 0, &count, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Send(NULL, 0, MPI_INT, rank < RANKS - 1 ? rank + 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    interleaved_views();
    shared_pointer();
    external32();
    own_representation();
    atomic_mode();
    relay();
    MPI_Finalize();
}
