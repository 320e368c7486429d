#!/usr/bin/env bash
# Private files without namespaces, as in a container; and a refusal where they cannot be had.
/usr/bin/python3 -c 'import mpi4py' 2>/dev/null || exit 77
cat >deny.c <<'END'
#include "core/wire/filter.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>

/* Runs a command without namespaces, and if the first argument is 1, without seccomp. */
int main(int argc, char **argv)
{
    const uint32_t denied = SECCOMP_RET_ERRNO | EPERM;
    struct filter filter;
    filter_begin(&filter, denied);
    filter_add_call(&filter, SYS_unshare, denied);
    filter_add_call(&filter, SYS_mount, denied);
    filter_add_call(&filter, SYS_pidfd_getfd, denied);
    filter_add_call(&filter, SYS_clone3, SECCOMP_RET_ERRNO | ENOSYS);
    filter_add_condition(&filter, (struct condition){SYS_clone, 0, HAS_ANY_OF, CLONE_NEWUSER, denied});
    if (atoi(argv[1]))
        filter_add_call(&filter, SYS_seccomp, denied);
    filter_end(&filter, SECCOMP_RET_ALLOW);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return filter_install(&filter, 0) || execvp(argv[2], argv + 2);
}
END
cc -D_GNU_SOURCE -I"$ROOT" deny.c -o deny

cat >app.py <<'END'
import mmap, os, shutil, socket, sqlite3, tempfile
from mpi4py import MPI

world = MPI.COMM_WORLD
early = open("shared", "rb", 0)
world.Barrier()
if world.rank == 0:
    with sqlite3.connect("base") as base:
        base.execute("create table results(value)")
    with tempfile.TemporaryDirectory() as folder:
        server = socket.socket(socket.AF_UNIX)
        server.bind(folder + "/socket")
        server.listen()
        socket.socket(socket.AF_UNIX).connect(folder + "/socket")
    shutil.copytree("source", "copy")
    shutil.rmtree("source")
    with open("shared", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        assert mapped[:3] == b"old"
        mapped[:3] = b"new"
world.Barrier()
assert early.read(3) == b"new"
if world.rank > 0:
    world.send(None, 0)
else:
    world.recv(), world.recv()
END
mkdir -p source/folder
echo text >source/folder/file
echo old >shared

status=0
./deny 1 mpisim explore -n 3 /usr/bin/python3 app.py 2>refusal || status=$?
[ "$status" = 2 ]
grep 'cannot be given files of their own' refusal
[ "$(cat shared source/folder/file | xargs)" = 'old text' ]

./deny 0 mpisim explore -n 3 --json report.json /usr/bin/python3 app.py
[ "$(jq -c '[.runs, .proved]' report.json)" = '[2,true]' ]
[ "$(cat shared copy/folder/file | xargs)" = 'new text' ]
[ ! -e source ]
