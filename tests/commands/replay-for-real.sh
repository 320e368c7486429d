#!/usr/bin/env bash
# A schedule's choices are forced on MPICH and Open MPI.
# shellcheck source=tests/commands/forcing/launchers.bash
source "$ROOT/tests/commands/forcing/launchers.bash"
# shellcheck source=tests/commands/faults/checks.bash
source "$ROOT/tests/commands/faults/checks.bash"
cp "$ROOT/tests/commands/forcing/choices.c" .

for seed in 1 2 3; do
    mpisim run -n 3 --seed $seed --save $seed.schedule choices.c >$seed.txt
done
[ "$(md5sum ./?.txt | cut -c1-32 | sort -u | wc -l)" = 3 ]

for library in mpich openmpi; do
    declare -n launcher=$library
    for seed in 1 2 3; do
        mpisim replay $seed.schedule --launcher "${launcher[*]}" >real.txt 2>err.txt
        diff $seed.txt real.txt
        grep 'cannot be forced: 2 .match. of MPI_Start at choices.c:' err.txt
        if grep -E 'not reached|still awaited' err.txt; then false; fi
    done
done

mpicc.mpich -w choices.c -o prebuilt
for hazard in sends broadcast; do
    expect 1 deadlock mpisim run -n 2 --json report.json ./prebuilt $hazard
    schedule=$(jq -r '.findings[0].schedule' report.json)
    expect 1 'the real run hangs' mpisim replay "$schedule" --timeout 1.5 --launcher "${mpich[*]}"
done

# These programs are correct, and go another way when they are run for real.
mpicc.mpich -w "$ROOT/tests/commands/forcing/strays.c" -o strays
for way in named:0:passed absent:3:'went another way' sleeps:3:'still going'; do
    IFS=: read -r name status words <<<"$way"
    mpisim run -n 3 --save strays.schedule ./strays "$name"
    expect "$status" "$words" mpisim replay strays.schedule --timeout $((status ? 3 : 30)) --launcher "${mpich[*]}"
done

expect 2 'did not start one job of 3 ranks' \
    mpisim replay 1.schedule --timeout 2 --launcher 'env NUMBER={n}' -- ./prebuilt
mpisim cc choices.c -o own
expect 2 'runs only under mpisim' mpisim replay 1.schedule --launcher "${mpich[*]}" -- ./own
expect 2 'with --mpicc' mpisim replay 1.schedule --launcher srun
[ -z "$(find . -name 'mpisim-scratch-*')" ]
