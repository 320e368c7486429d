// ranks: 1
/* Whether MPI_Finalize waits for a connected child. The parent shows that it has left by making a
 * file beside the executable. */
#include "../family.h"

enum { POLLS = 30 };

int main(int argc, char **argv)
{
    char mark[4096];
    snprintf(mark, sizeof mark, "%s.left", argv[0]);
    MPI_Comm link = start_family(argc, argv);
    MPI_Comm_free(&link);
    if (is_child) {
        for (int poll = 0; poll < POLLS && access(mark, F_OK) != 0; poll++)
            be_late();
        observe("finalize_ignores_other_jobs = %s", truth(access(mark, F_OK) == 0));
    }
    MPI_Finalize();
    FILE *file = is_child ? NULL : fopen(mark, "w");
    if (file)
        fclose(file);
}
