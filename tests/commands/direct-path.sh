#!/usr/bin/env bash
# Forked ranks foresee their replies, with a processor each or not. That changes no byte.
one_processor=$(taskset -cp $$ | grep -o '[0-9]*$')
outcome() {
    "$@" 2>&1
    grep -E '"(verdict|virtual_time)"' report.json
}

# compare RANKS PROGRAM...: under env, ranks are not forked, and so wait for every reply.
compare() {
    local run=(mpisim run -n "$1" --json report.json)
    outcome "${run[@]}" env "${@:2}" >relayed
    grep -q '"clean"' relayed
    outcome taskset -c "$one_processor" "${run[@]}" "${@:2}" | diff - relayed
    outcome "${run[@]}" "${@:2}" | diff - relayed
}

for program in rally mingle sequel; do
    mpisim cc -O2 -pthread "$ROOT/tests/commands/data/$program.c" -o $program
done
compare 2 ./rally
compare 6 ./rally
compare 2 ./sequel
sizes=(1 2 3 5 12)
[ -z "${SANITIZED:-}" ] || sizes=(3)
for ranks in "${sizes[@]}"; do
    compare "$ranks" ./mingle "$ranks"
done
