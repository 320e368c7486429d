#!/usr/bin/env bash
# A schedule replaces only its own earlier self, and says so if it lacks its input.
mpisim cc -g "$ROOT/examples/swap.c" -o app
finds() {
    status=0
    mpisim "$@" 2>report || status=$?
    [ "$status" = 1 ]
}

finds run -n 2 --save mine.schedule ./app
cp mine.schedule app.schedule
finds run -n 2 ./app
finds run -n 2 ./app
cmp mine.schedule app.schedule
[ "$(echo app*.schedule)" = 'app-2.schedule app.schedule' ]

sed -i 's/^ranks 2/ranks 3/' app-2.schedule
finds run -n 2 ./app
grep 'replay app-3.schedule' report

long() {
    head -c 70000000 /dev/zero | "$@"
}
# shellcheck disable=SC2016 # the rank's shell expands it
long finds run -n 2 sh -c '[ "$MPISIM_RANK" = 1 ] || [ "$(wc -c)" = 70000000 ] && exec ./app'
grep -x input-too-long sh.schedule
long finds replay sh.schedule
grep 'error\[deadlock' report
