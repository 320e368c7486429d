// ranks: 1
// standard: 9.5
// rule: MPI_LASTUSEDCODE covers the error classes that the program adds
#include "../litmus.h"

int main(int argc, char **argv)
{
    int added, *last, found;
    start(argc, argv);
    MPI_Add_error_class(&added);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &found);
    observe("covered: %s", yes_no(found && *last >= added && *last >= MPI_ERR_LASTCODE));
    finish();
}
