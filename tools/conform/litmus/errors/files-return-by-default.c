// ranks: 1
// standard: 14.7
// rule: errors of file calls are returned unless the program asks otherwise
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_File file;
    start(argc, argv);
    int code =
        MPI_File_open(MPI_COMM_SELF, "no-such-litmus-file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    observe("opening a missing file failed: %s", yes_no(code != MPI_SUCCESS));
    finish();
}
