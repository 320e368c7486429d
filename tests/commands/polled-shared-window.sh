#!/usr/bin/env bash
# A loop that polls a shared window for a transfer takes the same virtual time in every run.
mpisim cc "$ROOT/tests/programs/one_sided/every_flavor.c" -o flavors
mpisim run -n 4 --json first.json ./flavors
for _ in {1..20}; do
    mpisim run -n 4 --json next.json ./flavors
    cmp first.json next.json
done
