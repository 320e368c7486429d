#!/usr/bin/env bash
# A tie that a library's own reduction function leaves open is a gap, and no warning.
grep -v '// right' "$ROOT/tests/rules/op-keeps-either-value.c" >bids.c
mpisim cc -g0 -s -shared -fPIC -Dmain=bid bids.c -o libbids.so
echo 'int bid(int, char **); int main(int argc, char **argv) { bid(argc, argv); }' >main.c
mpisim cc main.c -o main -L. -lbids -Wl,-rpath,"$PWD"
mpisim run -n 2 --json report.json ./main
jq -e '.findings == [] and any(.gaps[]; .what | contains("reduction function keeps"))' report.json
