#!/bin/bash
# Writes a page for each test of tests/browser/page.js, which opens them in Chromium.
cp "$ROOT"/examples/{swap,race}.c "$ROOT"/tests/commands/reports/{story,long,ring,scenes}.c .
cp "$ROOT/tests/commands/reports/markup.c" '<i>a&b.c'

exits_with() {
    local status=0
    mpisim "${@:2}" || status=$?
    [ $status = "$1" ]
}

exits_with 1 run -n 4 --model strict --html deadlock.html swap.c
exits_with 1 run -n 7 --html ring.html ring.c
exits_with 0 run -n 256 --html wide.html ring.c safe
mpisim cc -g -pthread -o scenes scenes.c
exits_with 1 run -n 2 --html loops.html ./scenes loops
exits_with 1 explore -n 4 --keep-going --html several.html ./scenes several
exits_with 0 run -n 2 --html callback.html ./scenes callback
exits_with 1 run -n 2 --html window.html ./scenes window
exits_with 0 run -n 2 --html threads.html ./scenes threads
exits_with 0 run -n 3 --html timed.html ./scenes timed
exits_with 1 explore -n 3 --html race.html race.c
exits_with 0 run -n 3 --html story.html story.c
exits_with 1 run -n 2 --html markup.html '<i>a&b.c'
echo 'int main(void) { return }' > broken.c
exits_with 2 run -n 1 --html uncompiled.html broken.c
exits_with 2 run -n 1 --html idle.html true
head -c 100000 race.html > cut.html

# The browser would see the same pages as without the sanitizers.
[ -z "${SANITIZED-}" ] || exit 0
exits_with 0 run -n 1 --html large.html long.c
node "$ROOT/tests/browser/page.js"
