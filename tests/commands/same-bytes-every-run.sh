#!/usr/bin/env bash
# Output and report do not depend on how the host schedules the ranks. RUNS sets how often to try.
runs=${RUNS:-4}
mpisim cc "$ROOT/tests/commands/data/chatter.c" -o chatter

# The shell puts the command's name in $_, which would move the stack whose address is printed.
run() {
    "$@" run -n 6 --json report.json ./chatter >out 2>err
    "$@" run -n 6 ./chatter >joined 2>&1
    cat out err joined report.json | cksum
}
check() {
    for ((i = 0; i < runs; i++)); do
        [ "$(run "$@")" = "$first" ]
    done
}

first=$(run env -u _ mpisim)
[ "$(grep -c heard out)" = 20 ] && [ "$(grep -c 'ends round' err)" = 24 ]
[ "$(sort out err)" = "$(sort joined)" ]
check env -u _ mpisim
check taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" env -u _ mpisim

busy=()
trap 'kill "${busy[@]}"' EXIT
for _ in 1 2; do
    while :; do :; done &
    busy+=($!)
done
check env -u _ mpisim
