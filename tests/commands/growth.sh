#!/usr/bin/env bash
# What keeps large jobs small and quick changes no result, and loses no finding.
# shellcheck source=tests/commands/faults/checks.bash
source "$ROOT/tests/commands/faults/checks.bash"
mpisim cc -g "$ROOT/tests/commands/growth/ahead.c" -o ahead
mpisim cc -g -O1 --watch-memory "$ROOT/tests/commands/growth/jumps.c" -o jumps

# The shared memory has room for what may be ahead, and not for all that is sent.
expect 0 'no error' bash -c 'ulimit -f 204800 && exec mpisim run -n 4 ./ahead in-turn 100'
expect 0 'no error' mpisim run -n 4 ./ahead any 24
expect 1 'deadlock-without-buffering' mpisim run -n 4 ./ahead last-first 24

# finds RULE WALK ACCESS WHEN
finds() {
    expect 1 "\[$1\]" mpisim run -n 3 ./jumps "${@:2}" wrong
    expect 0 'no error' mpisim run -n 3 --strict ./jumps "${@:2}" right
}
finds rma-local-conflict scattered store early
finds rma-local-conflict scattered store late
finds rma-local-conflict scattered load late
finds rma-local-conflict backwards load late
finds rma-local-conflict forwards store early
finds buffer-accessed scattered store receive
finds buffer-accessed forwards load receive
