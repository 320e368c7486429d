// Free memory is steady, and a stand-in for FFTW is told not to time its plans.
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysinfo.h>

static double planning_seconds = -1;

void fftw_set_timelimit(double seconds)
{
    planning_seconds = seconds;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    assert(planning_seconds == 0);
    struct sysinfo system;
    assert(sysinfo(&system) == 0 && system.freeram == system.totalram / 2);
    char text[1024] = "", line[64];
    FILE *file = fopen("/proc/meminfo", "r");
    assert(fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
    snprintf(line, sizeof line, "MemAvailable:   %8lu kB", system.freeram * system.mem_unit / 1024);
    assert(strstr(text, line));
    MPI_Finalize();
}
