#!/usr/bin/env bash
# Loops round MPI_Win_sync.

# One that polls a shared window for a transfer takes the same virtual time in every run.
mpisim cc "$ROOT/tests/programs/one_sided/every_flavor.c" -o flavors
mpisim run -n 4 --json first.json ./flavors
for _ in {1..4}; do
    mpisim run -n 4 --json next.json ./flavors
    cmp first.json next.json
done

# How often a loop calls MPI_Win_sync differs between schedules, and yet it can be explored.
[ -z "${SANITIZED:-}" ] || exit 0
mpisim cc "$ROOT/tests/programs/one_sided/atomic_order.c" -o queue
status=0
mpisim explore -n 2 --max-runs 60 ./queue 2>explored || status=$?
[ "$status" = 3 ]
grep -q 'no errors in 60 runs' explored
