#!/usr/bin/env bash
# Runs under MPICH and Open MPI are recorded, and replay with the same output.
# RECORDED_RUNS sets how many runs of the racy program each library makes.
sources=$ROOT/tests/commands/recording
runs=${RECORDED_RUNS:-2}
# shellcheck source=tests/commands/forcing/launchers.bash
source "$ROOT/tests/commands/forcing/launchers.bash"
mpich+=(-n 4) openmpi+=(-n 4)

exits_with() {
    local status=0
    "${@:2}" || status=$?
    [ "$status" = "$1" ] || { echo "status $status, not $1: ${*:2}" && cat err.txt && false; } >&2
}

# The argument is the status that is expected.
replays() {
    exits_with "$1" mpisim replay run.schedule >replayed.txt 2>err.txt
    grep -E '^(way|read| [a-z]+  )' real.txt | diff - replayed.txt
}

# Stops the recording as a user would, once the program has printed and hangs.
record_hang() {
    : >real.txt
    mpisim record --save run.schedule -- "${launcher[@]}" ./racy "$1" >real.txt 2>err.txt &
    until grep -q ^way real.txt || ! kill -0 $!; do sleep 0.1; done
    sleep 0.5
    kill -TERM $!
    exits_with 143 wait $!
}

for library in mpich openmpi; do
    declare -n launcher=$library
    "mpicc.$library" -g -w "$sources/racy.c" -o racy
    "mpifort.$library" -g "$sources/racy.f90" -o racy-fortran

    for run in $(seq "$runs"); do
        echo "$run" | mpisim record --save run.schedule -- "${launcher[@]}" ./racy >real.txt 2>err.txt
        grep -qx "read $run" real.txt
        replays 0
        grep '^way' real.txt | cut -d, -f1 | md5sum >>"$library.outcomes"
    done
    echo "$library: $runs runs replayed, with $(sort -u "$library.outcomes" | wc -l) orders of messages"

    mpisim record --save run.schedule -- "${launcher[@]}" ./racy-fortran >real.txt 2>err.txt
    for call in MPI_Recv MPI_Iprobe MPI_Irecv MPI_Waitany; do
        grep -q "^rank 0 $call 1" run.schedule
    done
    replays 0

    exits_with 1 mpisim record --save run.schedule -- "${launcher[@]}" ./racy crash >real.txt 2>err.txt
    replays 1
    grep -q SIGABRT err.txt

    for hang in send test collective stolen; do
        record_hang "$hang"
        replays 1
        grep -q 'error\[deadlock\]' err.txt
    done
    unset -n launcher
done


# Logs that were kept give the same choices later.
exits_with 1 mpisim record --save run.schedule --logs logs --timeout 2 -- "${openmpi[@]}" ./racy send \
    >real.txt 2>err.txt
grep -q 'did not end within 2 s' err.txt
mpisim record --save later.schedule --logs logs 2>err.txt
cmp run.schedule later.schedule

mpicc.mpich -w "$sources/racy.c" -o racy
mpisim record --save run.schedule -- "${mpich[@]}" ./racy well >real.txt 2>err.txt
mpisim explore --from run.schedule >replayed.txt 2>err.txt
diff real.txt replayed.txt
grep -q 'in 2 runs' err.txt

truncate --size 100 logs/rank-2-*
exits_with 2 mpisim record --save later.schedule --logs logs 2>err.txt
grep -q 'rank-2-.* is not the log of a rank' err.txt
exits_with 2 mpisim record --save none.schedule -- true 2>err.txt
grep -q 'nothing was recorded' err.txt
[ -z "$(find . -name 'none.schedule*' -o -name 'run.schedule.*')" ]
