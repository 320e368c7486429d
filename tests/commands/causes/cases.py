# Faults that Python's runtime carries out, outside any MPI call. argv[1] picks one.
import ctypes
import gc
import sys

import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD


def post(cells):
    comm.Isend(cells, dest=comm.rank)


def dropped():
    for _ in range(3):
        cells = np.ones(5000)  # replaced
        post(cells)
    for _ in range(3):
        comm.Recv(np.empty(5000), source=comm.rank)


def collected():
    gc.disable()
    cycle = [bytearray(5000)]
    cycle.append(cycle)
    post(cycle[0])
    del cycle
    gc.collect()  # collect
    comm.Recv(bytearray(5000), source=comm.rank)


def crashed():
    ctypes.CDLL(None).strlen(None)  # crash


globals()[sys.argv[1]]()
