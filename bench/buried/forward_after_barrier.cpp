// ranks: 16
// In round 87 of an Issend+Ibarrier exchange one item goes to a stale owner, who forwards it; it is
// lost (deadlock) if that rank has already entered the barrier and the new owner sees the barrier
// end before the item.
#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <deque>
#include <string>
#include <vector>

namespace
{
constexpr int Rounds = 120, StaleRound = 87, StaleSender = 3, OldOwner = 12;
struct Item {
    int owner, weight;
};
struct Parcel {
    int to;
    Item item;
};
int rank, size, phase;
bool fixed;
long held;

// Returns the items that still have to be passed on.
std::vector<Parcel> exchange(const std::vector<Parcel> &parcels)
{
    const int tag = phase++;
    std::deque<Item> buffers;
    std::vector<MPI_Request> sends;
    std::vector<Parcel> later;
    auto post = [&](const Parcel &p) {
        buffers.push_back(p.item);
        sends.emplace_back();
        MPI_Issend(&buffers.back(), 2, MPI_INT, p.to, tag, MPI_COMM_WORLD, &sends.back());
    };
    for (const Parcel &p : parcels) {
        post(p);
    }
    MPI_Request barrier = MPI_REQUEST_NULL;
    for (int entered = 0, done = 0; !done;) {
        usleep(100); // a slice of local work
        for (;;) {
            int found;
            MPI_Status status;
            MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, &status);
            if (!found)
                break;
            Item item;
            MPI_Recv(&item, 2, MPI_INT, status.MPI_SOURCE, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            if (item.owner == rank)
                held += item.weight;
            else if (fixed)
                later.push_back({item.owner, item});
            else
                post({item.owner, item});
        }
        if (entered) {
            MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
        } else {
            MPI_Testall(int(sends.size()), sends.data(), &entered, MPI_STATUSES_IGNORE);
            if (entered)
                MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
        }
    }
    MPI_Waitall(int(sends.size()), sends.data(), MPI_STATUSES_IGNORE);
    return later;
}
} // namespace

int main(int argc, char **argv)
{
    fixed = argc > 1 && std::string(argv[1]) == "fixed";
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int round = 0; round < Rounds; round++) {
        std::vector<Parcel> parcels;
        for (int k = 0; k < 2; k++) {
            int owner = (rank + 1 + (round + 5 * k) % (size - 1)) % size;
            parcels.push_back({owner, {owner, 1 + k}});
            held -= 1 + k;
        }
        if (round == StaleRound && rank == StaleSender)
            parcels[0].to = OldOwner;
        std::vector<Parcel> later = exchange(parcels);
        if (fixed && round == StaleRound)
            exchange(later);
    }
    MPI_Allreduce(MPI_IN_PLACE, &held, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (held != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    if (rank == 0)
        std::puts("no weight was lost");
    MPI_Finalize();
}
