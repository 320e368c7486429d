# Rank 1 waits for ever in the loop that the argument names, or until a deadline.
import sys
import time
from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
window = MPI.Win.Allocate(4, 4, comm=world)
seen, one = array("i", [0]), array("i", [1])
if world.rank == 1 and sys.argv[1] == "probe":
    while not world.iprobe(source=0):
        time.sleep(0.001)
elif world.rank == 1:
    end = time.monotonic() + 0.01
    while seen[0] == 0 and (sys.argv[1] == "fetch" or time.monotonic() < end):
        window.Lock(0)
        window.Fetch_and_op(one, seen, 0, op=MPI.NO_OP)
        window.Unlock(0)
window.Free()
