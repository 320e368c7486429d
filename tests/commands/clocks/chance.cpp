// Prints all that would differ from run to run, and checks that the ids still name processes.
#include <cassert>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <mpi.h>
#include <random>
#include <string>
#include <sys/random.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

static void signals_and_waits_work(int rank)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    sigprocmask(SIG_BLOCK, &wanted, nullptr);
    int ids[2], own = getpid(), signal;
    MPI_Allgather(&own, 1, MPI_INT, ids, 1, MPI_INT, MPI_COMM_WORLD);
    assert(kill(ids[1 - rank], SIGUSR1) == 0);
    MPI_Barrier(MPI_COMM_WORLD);
    assert(sigwait(&wanted, &signal) == 0);
    std::string id = std::to_string(own);
    assert(std::ifstream("/proc/" + id + "/status").good());
    assert(system(("test -d /proc/" + id + " && kill -USR1 " + id).c_str()) == 0);
    assert(sigwait(&wanted, &signal) == 0);

    pid_t child = fork();
    if (child == 0)
        _exit(getppid() == own && getpid() != own && sigwait(&wanted, &signal) == 0 ? 7 : 1);
    int status;
    assert(kill(child, SIGUSR1) == 0 && waitpid(child, &status, 0) == child);
    assert(WEXITSTATUS(status) == 7 && kill(child, 0) == -1);
    printf("ids %d %d %d\n", own, getppid(), child);
}

// With arguments, it makes the first file once it has its own, and keeps that until the second is.
static void own_file_is_own(const char *made, const char *awaited)
{
    std::string name = "scratch." + std::to_string(getpid());
    assert(open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0);
    assert(std::ofstream(made).good());
    while (access(awaited, F_OK) != 0)
        continue;
    assert(std::ifstream(name).good() && remove(name.c_str()) == 0);
}

int main(int argc, char **argv)
{
    int rank, length;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    char processor[MPI_MAX_PROCESSOR_NAME], host[256];
    utsname system;
    MPI_Get_processor_name(processor, &length);
    assert(gethostname(host, sizeof host) == 0 && uname(&system) == 0);
    assert(strcmp(host, processor) == 0 && strcmp(system.nodename, processor) == 0);
    signals_and_waits_work(rank);
    if (argc > 2 && rank == 0)
        own_file_is_own(argv[1], argv[2]);

    unsigned long drawn[4];
    FILE *device = fopen("/dev/urandom", "r");
    assert(fread(&drawn[0], sizeof *drawn, 1, device) == 1 && fclose(device) == 0);
    std::ifstream("/dev/urandom").read(reinterpret_cast<char *>(&drawn[1]), sizeof *drawn);
    assert(getrandom(&drawn[2], sizeof *drawn, 0) > 0 && getentropy(&drawn[3], sizeof *drawn) == 0);
    for (unsigned long each : drawn)
        printf("drawn %lx\n", each);
    printf("device %x\n", std::random_device()());
    printf("date %ld\n", long(std::chrono::system_clock::now().time_since_epoch().count()));
    return MPI_Finalize();
}
