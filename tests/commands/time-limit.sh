#!/usr/bin/env bash
# --max-time ends any work, and the cut gives no finding.
cat >endless.c <<'END'
#include <mpi.h>

int main(void)
{
    MPI_Request requests[2000];
    MPI_Init(NULL, NULL);
    for (int i = 0; i < 2000; i++)
        MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]);
    for (;;)
        MPI_Barrier(MPI_COMM_WORLD);
}
END
mpisim cc endless.c -o endless

is_cut() {
    local status=0
    mpisim "$1" --max-time 0.3 --json report.json "${@:2}" </dev/null || status=$?
    [ "$status" = 3 ]
    jq -e '.cut_short == "--max-time was reached"' report.json
    jq -e '[.findings[] | select(.rule != "rank-outside-mpi")] == []' report.json
}

is_cut run --save cut.schedule -n 2 ./endless
is_cut replay cut.schedule
is_cut explore -n 2 ./endless
is_cut compare -n 2 ./endless

printf '#!/bin/sh\nsleep 600\n' >slow-cc
chmod +x slow-cc
MPISIM_CC=./slow-cc is_cut run --no-watch-memory -n 2 endless.c

# One instruction of Lua that never ends.
cat >pattern.lua <<'END'
local text = ("a"):rep(40)
string.find(text, ("a?"):rep(40) .. text .. "b")
END
is_cut run -n 2 --model ./pattern.lua ./endless
status=0
mpisim run -n 2 --scenario pattern.lua ./endless 2>errors || status=$?
[ "$status" = 2 ]
grep 'pattern.lua:2: the script computes too long' errors
