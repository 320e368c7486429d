#!/usr/bin/env bash
# A mistake is found however much lies round it, and what is not checked is reported as a gap.
# shellcheck source=tests/commands/faults/checks.bash
source "$ROOT/tests/commands/faults/checks.bash"
source=$ROOT/tests/commands/forgetting/late.c
mpisim cc -g "$source" -o plain
mpisim cc -g --watch-memory "$source" -o watched

# finds RULE PROGRAM FUNCTION [CASE]
finds() {
    expect '0|1' "\[$1\]" mpisim run -n 2 "./$2" "$3" "${4:-any}" wrong
    expect 0 'no error' mpisim run -n 2 --strict --json report.json "./$2" "$3" "${4:-any}" right
    grep -q '"gaps": *\[\]' report.json || fail "$*: there is a gap"
}

# leaves_gap TEXT ARGUMENT...
leaves_gap() {
    expect 0 "no error" mpisim run -n 2 --json report.json "${@:2}"
    grep -q "$1" report.json || fail "${*:2}: there is no gap '$1'"
}

epochs=(fence lock)
[ -z "${SANITIZED:-}" ] || epochs=(lock)
for epoch in "${epochs[@]}"; do
    for case in put get fetch accumulate strided; do
        finds buffer-changed plain "$epoch" $case
    done
    finds buffer-accessed watched "$epoch" get
    finds rma-conflict plain "$epoch" get-then-put
done
finds buffer-changed plain lock request
for case in send receive collective; do
    finds buffer-changed plain long_buffer $case
done
finds buffer-accessed watched long_buffer receive
finds buffer-accessed watched shared_buffer
finds buffer-in-use watched columns
finds file-access-conflict plain file
finds filetype-out-of-order plain view
finds unpack-type-mismatch plain packed
finds freed-handle plain handle
finds buffer-too-small plain heap
finds buffer-too-small plain stack
finds struct-layout-differs plain fields

leaves_gap 'calls up the stack' ./plain stack deeper right
leaves_gap 'lies in another window too' ./plain two_windows any right
leaves_gap 'messages fill little' ./plain sparse any right
leaves_gap 'only the first 256 fields' ./plain fields more right
expect 0 'no error' mpisim explore -n 1 --json report.json ./plain many_complete any right
grep -q 'only the first 32 could be chosen' report.json || fail 'a choice is left out in silence'

mpisim cc -g -shared -fPIC -Dmain=library_main "$source" -o liblate.so
echo 'int library_main(int, char **); int main(int n, char **v) { library_main(n, v); }' >main.c
mpisim cc --watch-memory main.c ./liblate.so -o mixed
leaves_gap 'loads and stores of liblate.so were not watched' ./mixed columns any right
