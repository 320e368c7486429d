#!/usr/bin/env bash
# Signals, streams that close or fill, and many copies at once.
# shellcheck source=tests/commands/faults/checks.bash
source "$ROOT/tests/commands/faults/checks.bash"
mpisim cc "$ROOT/tests/commands/faults/misbehave.c" -o ápp

# interrupt SIGNAL TARGET COMMAND...: once a rank spins, signals mpisim, or with "-" its group.
interrupt() {
    # A pipe, since the files that an explored run writes are its own.
    rm -f ready
    mkfifo ready
    exec 4<>ready
    setsid "${@:3}" 4<&- &
    read -r -t 60 -u 4
    sleep 0.4
    kill "-$1" -- "$2$!"
    local status=0
    wait $! || status=$?
    [ "$1" != KILL ] || await no_process_is_here
    return $status
}

expect 130 'in spin' interrupt INT - mpisim run -n 2 --json report.json ./ápp spin
[ "$(jq -r .verdict report.json)" = inconclusive ]
expect 143 'in spin' interrupt TERM '' mpisim explore -n 2 ./ápp spin
expect 129 'rank 1 of job 1' interrupt HUP '' mpisim run -n 2 ./ápp spawn spin
expect 130 'interrupted by SIGINT' interrupt INT - mpisim explore -n 4 --jobs 2 ./ápp spin
expect 137 '' interrupt KILL '' mpisim explore -n 4 --jobs 2 ./ápp spin
expect 137 '' interrupt KILL - mpisim run -n 2 sh -c './ápp spawn spin; true'

# The compiler is killed too, while it has temporary files.
printf '#!/bin/sh\nmktemp >ready\nsleep 60\n' >slow-cc
chmod +x slow-cc
MPISIM_CC=./slow-cc expect 137 '' interrupt KILL - mpisim run -n 3 "$ROOT/examples/race.c"

closed_early() {
    "$@" | head -c 10
    return "${PIPESTATUS[0]}"
}
expect 141 'could not be written' closed_early mpisim run -n 2 ./ápp print -1

# Nobody reads the output, and still a signal ends the run. Under AddressSanitizer the actors are
# threads, and the signal need not go to the one that writes.
if ! ldd "$BUILD/mpisim" | grep -q libasan; then
    mkfifo unread
    exec 3<>unread
    OUTPUT=unread expect 143 SIGTERM \
        timeout --preserve-status -k 20 1 mpisim run -n 2 ./ápp print -1
    exec 3<&-
fi

OUTPUT=/dev/full expect 2 'could not be written' mpisim run -n 2 ./ápp print 1
OUTPUT=/dev/full expect 2 'could not be written' mpisim compare -n 2 ./ápp nothing
OUTPUT=/dev/full expect 2 'could not be written' mpisim explain deadlock
expect 2 'No space left' mpisim run -n 2 --json /dev/full ./ápp nothing
expect 2 'No space left' mpisim run -n 2 --save /dev/full ./ápp nothing
expect 2 'one of the inputs' mpisim run -n 2 --save ./ápp ./ápp nothing

# A schedule that does not fit leaves the old one as it was, and no part of itself.
mkdir kept
echo old >kept/run.schedule
head -c 3000000 /dev/zero >input
cat >read.c <<'END'
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    while (getchar() != EOF)
        continue;
    MPI_Finalize();
}
END
mpisim cc read.c -o read
expect 2 'too large' limited -f 2048 sh -c 'mpisim run -n 1 --save kept/run.schedule ./read <input'
[ "$(ls -A kept)" = run.schedule ]
[ "$(cat kept/run.schedule)" = old ]

# They share one empty cache and one report.
cp "$ROOT/examples/race.c" "ráce \$(it).c"
copies=()
for copy in {1..20}; do
    XDG_CACHE_HOME=$PWD/cache mpisim run -n 3 --json same.json "ráce \$(it).c" >"copy-$copy" 2>&1 &
    copies+=($!)
done
for copy in {1..20}; do
    wait "${copies[copy - 1]}"
    cmp copy-1 "copy-$copy"
done
[ "$(jq -r .verdict same.json)" = clean ]
[ "$(stat -c %a cache/mpisim/programs)" = 700 ]
nothing_is_left "20 copies"

# A name in Latin-1 is no UTF-8.
latin=$(printf 'sw\xe4p.c')
cp "$ROOT/examples/swap.c" "$latin"
expect 1 'deadlock' mpisim run -n 2 --json r.json --html r.html --suppress "file=*x?$latin" "$latin"

# shellcheck disable=SC2016 # the rank's shell expands it
expect 2 '' mpisim run -n 1 sh -c 'stat -L -c %a ${MPISIM_CHANNEL% *}'
[ "$(cat output)" = 600 ]
