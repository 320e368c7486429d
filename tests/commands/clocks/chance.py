import os, random, socket, subprocess, time

early = (time.time(), os.getpid(), random.random())
from mpi4py import MPI

assert early[1] == os.getpid() and socket.gethostname() == MPI.Get_processor_name()
start = time.monotonic()
time.sleep(1000)
assert 1000 <= time.monotonic() - start < 1000.1
child = subprocess.Popen(["sleep", "0.05"])
assert child.wait(timeout=0.2) == 0
for each in early + (time.time() // 10, hash("text"), os.urandom(8).hex(), child.pid):
    print(each)
