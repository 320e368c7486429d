#!/usr/bin/env bash
# Jobs and shards divide the work without changing the result, and a signal keeps what was found.
mpisim cc "$ROOT/tests/commands/data/choices.c" -o app

status_of() {
    "$@" >out.txt 2>err.txt && echo 0 || echo $?
}

for jobs in 1 3; do
    [ "$(status_of mpisim explore --jobs $jobs --json $jobs.json -n 6 ./app forbidden_order 43521)" = 1 ]
    cat out.txt err.txt app.schedule >$jobs.txt
done
cmp 1.json 3.json
cmp 1.txt 3.txt

[ "$(status_of "$ROOT/recipes/explore-parallel" 3 -n 5 ./app quiet)" = 0 ]
grep -q 'no error in all 24 matchings' err.txt
[ "$(status_of "$ROOT/recipes/explore-parallel" 3 -n 5 ./app forbidden_order 4321)" = 1 ]

for shard in 1 2 3; do
    mpisim explore --shard $shard/3 --json part-$shard.json -n 5 ./app order >out.txt 2>err.txt
done
mpisim merge --json whole.json part-*.json 2>err.txt
jq -e '.verdict == "clean" and .runs == 24 and .outcomes.count == 24' whole.json
[ "$(status_of mpisim merge --json whole.json part-1.json part-3.json)" = 3 ]
jq -e '.verdict == "inconclusive" and .cut_short == "shard 2 of 3 is missing"' whole.json
[ "$(status_of mpisim merge part-1.json part-1.json part-3.json)" = 2 ]
mpisim explore --shard 2/3 --json other.json -n 5 ./app quiet 2>err.txt
[ "$(status_of mpisim merge part-1.json other.json part-3.json)" = 2 ]
[ "$(status_of mpisim merge 1.txt)" = 2 ]

rm app.schedule
set -m
mpisim explore --keep-going --json stopped.json -n 12 ./app forbidden_order 345678901 >out.txt 2>err.txt &
until [ -e app.schedule ]; do sleep 0.05; done
kill -INT $!
wait $! || [ $? = 130 ]
jq -e '.findings[0].rule == "rank-aborted" and (.complete | not)' stopped.json
