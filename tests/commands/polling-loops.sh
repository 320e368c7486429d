#!/usr/bin/env bash
# An endless poll is a deadlock, and no other loop is.
here=$ROOT/tests/commands/polling

hangs() {
    local status=0
    mpisim "$1" --max-time 60 --json report.json "${@:2}" || status=$?
    [ "$status" = 1 ]
    [ "$(jq -r '[.findings[].rule] | join(" ")' report.json)" = deadlock ]
}

mpisim cc "$here/windows.c" -o windows
if [ -n "${SANITIZED:-}" ]; then
    hangs run -n 3 ./windows sync
    mpisim run --strict -n 3 ./windows fetch 3
    exit
fi
for loop in fetch swap scan probe get sync load; do
    hangs run -n 3 ./windows $loop
    mpisim run --strict -n 3 ./windows $loop 3
done
hangs run -n 3 --ranks-per-host 3 ./windows shared
mpisim run --strict -n 3 --ranks-per-host 3 ./windows shared 3
hangs explore -n 3 ./windows get
mpisim run --strict -n 3 ./windows request 0.002
mpisim run --strict -n 2 "$here/ending.c"

! command -v gfortran || hangs run -n 3 "$here/fetch.f90"
if /usr/bin/python3 -c 'import mpi4py'; then
    hangs run -n 2 /usr/bin/python3 "$here/loops.py" probe
    hangs run -n 2 /usr/bin/python3 "$here/loops.py" fetch
    mpisim run -n 2 /usr/bin/python3 "$here/loops.py" deadline
fi
