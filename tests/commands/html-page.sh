#!/bin/bash
# Writes a page for each test of tests/browser/page.js, which opens them in Chromium.
cp "$ROOT"/examples/{swap,race}.c "$ROOT"/tests/commands/reports/{story,long}.c .
cp "$ROOT/tests/commands/reports/markup.c" '<i>a&b.c'

exits_with() {
    local status=0
    mpisim "${@:2}" || status=$?
    [ $status = "$1" ]
}

exits_with 1 run -n 4 --model strict --html deadlock.html swap.c
exits_with 1 run -n 4 --html hidden.html swap.c
exits_with 1 explore -n 4 --html unhidden.html swap.c
exits_with 1 explore -n 3 --html race.html race.c
exits_with 0 run -n 3 --html story.html story.c
exits_with 1 run -n 2 --html markup.html '<i>a&b.c'
exits_with 0 run -n 1 --html large.html long.c
exits_with 2 run -n 1 --html failure.html missing.c
node "$ROOT/tests/browser/page.js"
