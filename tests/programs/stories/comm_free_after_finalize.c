// ranks: 2
// mode: run
// expect: lifecycle
// An object that owns a communicator is destroyed after MPI_Finalize, and its destructor calls MPI.
#include <mpi.h>
#include <stdio.h>

struct tree {
    MPI_Comm comm;
    int leaves;
};

static void tree_build(struct tree *tree, int local_leaves)
{
    MPI_Comm_dup(MPI_COMM_WORLD, &tree->comm);
    MPI_Allreduce(&local_leaves, &tree->leaves, 1, MPI_INT, MPI_SUM, tree->comm);
}

static void tree_destroy(struct tree *tree)
{
    MPI_Comm_free(&tree->comm); // here
}

int main(int argc, char **argv)
{
    struct tree tree;
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    tree_build(&tree, 4);
    int bad = tree.leaves != 4 * size;
    MPI_Finalize();
    tree_destroy(&tree);
    if (bad)
        fprintf(stderr, "wrong result: leaves miscounted\n");
    return bad;
}
