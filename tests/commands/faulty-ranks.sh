#!/usr/bin/env bash
# Whatever a rank does, the run ends with a clear report, the right status, and nothing left behind.
# shellcheck source=tests/commands/faults/checks.bash
source "$ROOT/tests/commands/faults/checks.bash"
source=$ROOT/tests/commands/faults/misbehave.c
mpisim cc -D_FORTIFY_SOURCE=0 "$source" -o ápp
loop=misbehave.c:$(grep -n 'the loop' "$source" | cut -d: -f1)

commands=(run explore)
[ -z "${SANITIZED:-}" ] || commands=(explore)
for command in "${commands[@]}"; do
    expect 1 'rank 1 crashed with SIGKILL' mpisim "$command" -n 2 ./ápp kill
    for deed in overflow wild-result wild-array; do
        expect 1 'rank 1 crashed with SIGSEGV' mpisim "$command" -n 2 ./ápp $deed
    done
    expect 1 'misbehave.c:.*in send_half_mapped' mpisim "$command" -n 2 ./ápp half-mapped
    expect 1 'misbehave.c:.*in misbehave' mpisim "$command" -n 2 ./ápp wild-buffer
    expect 1 'invalid-handle' mpisim "$command" -n 2 ./ápp wild-handle
    expect 1 'exit-without-finalize' mpisim "$command" -n 2 ./ápp exec
    for deed in fork close orphans; do
        expect 0 'no errors' mpisim "$command" -n 2 ./ápp $deed
    done
    expect 3 "$loop" mpisim "$command" -n 2 --max-time 1.5 ./ápp spin
done
expect 3 "$loop" mpisim explore -n 4 --jobs 2 --max-time 3 ./ápp spin
expect 2 'rank 1: a process that it made by fork' mpisim run -n 2 ./ápp fork-and-call
expect 3 'waiting for rank 1' mpisim run -n 2 --max-time 1 ./ápp stop
expect 3 'lasted 0.5 s' mpisim run -n 2 --notice-after 0.5 --max-time 1.5 sh -c './ápp spin; true'
grep -q "$loop" errors || fail "the rank under a script was not found"

# A file size limit is also the limit of the shared memory.
expect 2 'fill the run.s shared memory' limited -f 16384 mpisim run -n 2 ./ápp flood 100000
expect 2 'raise .ulimit -f' limited -f 100 mpisim run -n 2 ./ápp nothing

# Output is passed on, and not kept.
if can_limit_memory; then
    OUTPUT=/dev/null expect 0 'no errors' limited -v 400000 mpisim run -n 2 ./ápp print 1024
    OUTPUT=/dev/null expect 0 'no errors' limited -v 600000 mpisim explore -n 2 ./ápp print 512
fi
