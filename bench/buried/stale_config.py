# ranks: 8
# A new configuration goes to each worker by way of a relay, and the tasks go straight. One task
# needs the new configuration, and may overtake it.
import sys
import time

from mpi4py import MPI

comm = MPI.COMM_WORLD
fixed = len(sys.argv) > 1
RELAY, ROUNDS, CHANGE_AT = 1, 60, 47
workers = range(2, comm.size)

version = 0
for turn in range(ROUNDS):
    changes = turn == CHANGE_AT
    if comm.rank == 0:
        if changes:
            comm.send({"version": 1}, RELAY)
            time.sleep(0.05)
        for worker in workers:
            comm.send({"task": turn, "needs": int(changes and worker == 5)}, worker)
        total = sum(comm.recv(source=MPI.ANY_SOURCE) for _ in workers)
    elif comm.rank == RELAY and changes:
        config = comm.recv(source=0)
        for worker in workers:
            comm.send(config, worker)
    elif comm.rank != RELAY:
        for source in [RELAY, 0] if changes else [0]:
            message = comm.recv(source=source if fixed else MPI.ANY_SOURCE)
            version = message.get("version", version)
            if message.get("needs", 0) > version:
                comm.Abort(1)
        comm.send(turn, 0)
