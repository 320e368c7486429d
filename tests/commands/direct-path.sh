#!/usr/bin/env bash
# With a processor for each rank, receives foresee their replies. That changes no byte.
mpisim cc -O2 "$ROOT/tests/commands/data/rally.c" -o rally
run() {
    "$@" run -n 2 --json report.json ./rally 2>&1
    cat report.json
}
run taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" mpisim >relayed
grep -q '"clean"' relayed
for _ in 1 2 3 4 5; do
    run mpisim | diff - relayed
done
