#!/usr/bin/env bash
# A stray write may go unnoticed, or harm a rank; but it never crashes or hangs the simulator.
# shellcheck source=tests/commands/faults/checks.bash
source "$ROOT/tests/commands/faults/checks.bash"
mpisim cc -O1 -I"$ROOT" "$ROOT/tests/commands/faults/scribble.c" -o scribble

damaged=0
for seed in $(seq "${FIRST_SEED:-1}" "${LAST_SEED:-16}"); do
    expect '0|1|2' '^mpisim: (no errors|[0-9]+ error|.*shared memory)' \
        limited -f 65536 mpisim run -n $((2 + seed % 2)) --max-time 30 ./scribble "$seed"
    ! grep -q 'channel-damaged' errors || damaged=$((damaged + 1))
done
[ "$damaged" -gt 0 ]

# A death at any point of a call is always reported, and as the only error.
for seed in $(seq "${FIRST_SEED:-1}" "${LAST_SEED:-8}"); do
    expect 1 'crashed with SIG(KILL|SEGV)' \
        mpisim run -n $((2 + seed % 3)) --max-time 60 ./scribble "$seed" die
    grep -q '^mpisim: 1 error' errors || fail "seed $seed: the death has led to other errors"
done
