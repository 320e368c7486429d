// ranks: 1
// expect: clean
// Which callbacks run, when, and in what order. Values are letters, and a copy is the next letter.
#include <assert.h>
#include <mpi.h>
#include <string.h>

static char deleted[16];

static int copy_next(MPI_Comm comm, int key, void *extra, void *in, void *out, int *keep)
{
    *(char **)out = (char *)in + 1;
    *keep = extra != NULL;
    return MPI_SUCCESS;
}

static int note(MPI_Comm comm, int key, void *value, void *extra)
{
    int finalized;
    MPI_Finalized(&finalized);
    assert(!finalized);
    strncat(deleted, value, 1);
    return MPI_SUCCESS;
}

static void expect_deleted(const char *letters)
{
    assert(strcmp(deleted, letters) == 0);
    *deleted = '\0';
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int copied, declined, plain, found, *tag_ub;
    MPI_Comm_create_keyval(copy_next, note, &copied, &copied);
    MPI_Comm_create_keyval(copy_next, note, &declined, NULL);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note, &plain, NULL);

    MPI_Comm original, copy, part;
    MPI_Comm_dup(MPI_COMM_WORLD, &original);
    MPI_Comm_set_attr(original, copied, "ab");
    MPI_Comm_set_attr(original, declined, "cd");
    MPI_Comm_set_attr(original, plain, "e");
    MPI_Comm_dup(original, &copy);
    MPI_Comm_split(original, 0, 0, &part);
    MPI_Comm_get_attr(part, MPI_TAG_UB, &tag_ub, &found);
    assert(found && *tag_ub == (1 << 28) - 1);
    MPI_Comm_free(&part);
    expect_deleted("");
    MPI_Comm_free(&copy);
    expect_deleted("eb");

    int saved = declined;
    MPI_Comm_free_keyval(&declined);
    assert(declined == MPI_KEYVAL_INVALID);
    MPI_Comm_delete_attr(original, saved);
    expect_deleted("c");
    MPI_Comm_free(&original);
    expect_deleted("ea");

    MPI_Comm_set_attr(MPI_COMM_SELF, copied, "x");
    MPI_Comm_set_attr(MPI_COMM_SELF, plain, "y");
    MPI_Comm_set_attr(MPI_COMM_SELF, copied, "z");
    expect_deleted("x");
    MPI_Comm_free_keyval(&copied);
    MPI_Comm_free_keyval(&plain);
    MPI_Finalize();
    expect_deleted("zy");
}
