// ranks: 3
// expect: clean
// Seeded random views that share a file out among the ranks, against a copy of it in memory.
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 60, PIECES = 12, MOST_BYTES = 1 << 18 };

static char model[MOST_BYTES], data[MOST_BYTES];
static int model_size;

/* A tile is a row of pieces, each of which belongs to one rank. */
static struct piece {
    int start, length, owner;
} pieces[PIECES];
static int displacement, tile;

static void draw_tile(void)
{
    displacement = rand() % 50;
    tile = 0;
    for (int i = 0; i < PIECES; i++) {
        int length = rand() % 8 ? rand() % 9 : 2500;
        pieces[i] = (struct piece){tile, length + (i < 3), i < 3 ? i : rand() % 3};
        tile += pieces[i].length;
    }
}

static int byte_of(int rank, int offset)
{
    for (int base = displacement;; base += tile)
        for (int i = 0; i < PIECES; i++) {
            if (pieces[i].owner != rank)
                continue;
            if (offset < pieces[i].length)
                return base + pieces[i].start + offset;
            offset -= pieces[i].length;
        }
}

/* Returns how many bytes of a tile are the rank's. */
static int set_view(MPI_File file, int rank)
{
    int lengths[PIECES], starts[PIECES], size;
    for (int i = 0; i < PIECES; i++) {
        lengths[i] = pieces[i].owner == rank ? pieces[i].length : 0;
        starts[i] = pieces[i].start;
    }
    MPI_Datatype mine, tiled;
    MPI_Type_indexed(PIECES, lengths, starts, MPI_CHAR, &mine);
    MPI_Type_create_resized(mine, 0, tile, &tiled);
    MPI_Type_commit(&tiled);
    MPI_Type_size(tiled, &size);
    MPI_File_set_view(file, displacement, MPI_CHAR, tiled, "native", MPI_INFO_NULL);
    MPI_Type_free(&mine);
    MPI_Type_free(&tiled);
    return size;
}

static void write_shares(MPI_File file, int rank, int trial)
{
    for (int writer = 0; writer < 3; writer++) {
        int offset = rand() % 3, count = 1 + rand() % 3;
        for (int i = 0; i < PIECES; i++)
            count += pieces[i].owner == writer ? rand() % (2 * pieces[i].length + 1) : 0;
        for (int i = 0; i < count; i++) {
            int at = byte_of(writer, offset + i);
            model[at] = data[i] = (char)(trial + i);
            model_size = at < model_size ? model_size : at + 1;
        }
        if (writer == rank)
            MPI_File_write_at_all(file, offset, data, count, MPI_CHAR, MPI_STATUS_IGNORE);
    }
}

static void check_share(MPI_File file, int rank, int share)
{
    MPI_Status status;
    int count;
    MPI_File_read_at(file, 1, data, 4 * share, MPI_CHAR, &status);
    MPI_Get_count(&status, MPI_CHAR, &count);
    assert(count == 4 * share || byte_of(rank, 1 + count) >= model_size);
    for (int i = 0; i < count; i++)
        assert(byte_of(rank, 1 + i) < model_size && data[i] == model[byte_of(rank, 1 + i)]);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    srand(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        draw_tile();
        int share = set_view(file, rank);
        MPI_File_sync(file);
        write_shares(file, rank, trial);
        MPI_File_sync(file);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_File_sync(file);
        check_share(file, rank, share);
        if (trial % 4 == 3) {
            MPI_Barrier(MPI_COMM_WORLD);
            MPI_File_set_size(file, model_size = 0);
            MPI_File_sync(file);
            memset(model, 0, sizeof model);
        }
    }
    MPI_File_close(&file);
    MPI_Finalize();
}
