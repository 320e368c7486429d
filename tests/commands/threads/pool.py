"""Threads that start before MPI, share the interpreter's lock, and wait with a time limit."""
import concurrent.futures
import threading
import time

early = threading.Thread(target=time.sleep, args=(100,))
early.start()

from mpi4py import MPI

world = MPI.COMM_WORLD
other = 1 - world.rank


def exchange(tag):
    for step in range(3):
        print(world.rank, tag, world.sendrecv(step, other, tag, None, other, tag), time.time())


with concurrent.futures.ThreadPoolExecutor(3) as pool:
    list(pool.map(exchange, range(3)))
assert not threading.Event().wait(1000) and not early.is_alive()
