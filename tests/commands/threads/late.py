"""In one late round, the program counts on a helper's shorter sleep to end first."""
import threading
import time

from mpi4py import MPI


def sign(order, who, seconds):
    time.sleep(seconds)
    order.append(who)


for step in range(30):
    signed = []
    helper = threading.Thread(target=sign, args=(signed, "helper", 0.001))
    helper.start()
    sign(signed, "main", 0.004)
    helper.join()
    if step == 23 and signed[0] == "main":
        MPI.COMM_WORLD.Abort(1)
    MPI.COMM_WORLD.Barrier()
