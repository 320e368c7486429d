/* data.c: derived datatypes and file access, for any MPI. Usage: data WORKLOAD ROUNDS SIZE
 * Rank 0 prints a checksum, which every MPI must agree on. */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct particle {
    double position[3];
    char kind;
    int id;
};

static int rank, ranks, rounds, size;
static double *values;

static MPI_Datatype committed(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

/* Ranks 0 and 1 send `count` elements back and forth. Frees the type. */
static void exchange(int count, MPI_Datatype type)
{
    for (int round = 0; round < rounds && rank < 2; round++) {
        if (round % 2 == rank)
            MPI_Send(values, count, type, 1 - rank, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(values, count, type, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Type_free(&type);
}

static void vector(void)
{
    MPI_Datatype type;
    MPI_Type_vector(size, 1, 4, MPI_DOUBLE, &type);
    exchange(1, committed(type));
}

static void indexed(void)
{
    int *lengths = calloc((size_t)size, sizeof(int)), *places = calloc((size_t)size, sizeof(int));
    for (int i = 0; i < size; i++) {
        lengths[i] = 1 + i % 3;
        places[i] = 4 * i;
    }
    MPI_Datatype type;
    MPI_Type_indexed(size, lengths, places, MPI_DOUBLE, &type);
    free(lengths);
    free(places);
    exchange(1, committed(type));
}

static void structs(void)
{
    MPI_Aint places[] = {0, offsetof(struct particle, kind), offsetof(struct particle, id)};
    MPI_Datatype type;
    MPI_Type_create_struct(3, (int[]){3, 1, 1}, places,
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR, MPI_INT}, &type);
    exchange(size, committed(type));
}

static MPI_File open_scratch(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data.scratch",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    return file;
}

/* Each rank writes its rounds through the view, and reads the first one back, shifted by one. */
static void write_and_read(MPI_File file, MPI_Offset start, MPI_Datatype filetype)
{
    MPI_File_set_view(file, start, MPI_DOUBLE, filetype, "native", MPI_INFO_NULL);
    for (int round = 0; round < rounds; round++)
        MPI_File_write_all(file, values, size, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, values + 1, size, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void file_blocks(void)
{
    write_and_read(open_scratch(), (MPI_Offset)rank * rounds * size * 8, MPI_DOUBLE);
}

static void file_strided(void)
{
    MPI_Datatype type;
    MPI_Type_create_resized(MPI_DOUBLE, 0, 8L * ranks, &type);
    write_and_read(open_scratch(), 8L * rank, committed(type));
    MPI_Type_free(&type);
}

static const struct {
    const char *name;
    void (*run)(void);
} workloads[] = {{"vector", vector},
                 {"indexed", indexed},
                 {"structs", structs},
                 {"file-blocks", file_blocks},
                 {"file-strided", file_strided}};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc != 4)
        MPI_Abort(MPI_COMM_WORLD, 2);
    rounds = (int)strtol(argv[2], NULL, 10);
    size = (int)strtol(argv[3], NULL, 10);
    values = calloc(4 * (size_t)size, sizeof *values);
    for (int i = 0; i < 4 * size; i++)
        values[i] = i % 1000 + rank;
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (strcmp(argv[1], workloads[i].name) == 0)
            workloads[i].run();

    double mine = 0, sum;
    for (int i = 0; i < 4 * size; i++)
        mine += values[i];
    MPI_Reduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("checksum %.0f\n", sum);
    free(values);
    MPI_Finalize();
}
