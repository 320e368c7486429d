#!/usr/bin/env bash
# A bound of the explorer is a gap at its line, unless the loop only waits.
source=$ROOT/tests/commands/polling/bounded.c

for kind in waits spins; do
    [ $kind = waits ] || [ -z "${SANITIZED:-}" ] || continue
    mpisim explore --json report.json -n 2 "$source" $kind
    jq -e '.proved' report.json
done
for kind in counts reads; do
    mpisim explore --json report.json -n 2 "$source" $kind
    line=$(grep -n "// $kind\$" "$source" | cut -d: -f1)
    jq -e "(.proved | not) and ([.gaps[].line] | unique) == [$line]" report.json
done
