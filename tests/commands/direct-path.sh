#!/usr/bin/env bash
# Forked ranks foresee their replies, with a processor each or not. That changes no byte.
mpisim cc -O2 "$ROOT/tests/commands/data/rally.c" -o rally
one_processor=$(taskset -cp $$ | grep -o '[0-9]*$')
outcome() {
    "$@" 2>&1
    grep -E '"(verdict|virtual_time)"' report.json
}
for ranks in 2 6; do
    run=(mpisim run -n "$ranks" --json report.json)
    outcome "${run[@]}" env ./rally >relayed
    grep -q '"clean"' relayed
    outcome taskset -c "$one_processor" "${run[@]}" ./rally | diff - relayed
    for _ in 1 2 3; do
        outcome "${run[@]}" ./rally | diff - relayed
    done
done
