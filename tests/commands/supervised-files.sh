#!/usr/bin/env bash
# shellcheck disable=SC2016 # the ranks' shells expand these
# That mpisim hears of a program's file calls makes no correct program fail.
# shellcheck source=tests/commands/faults/checks.bash
source "$ROOT/tests/commands/faults/checks.bash"
mpisim cc "$ROOT/tests/commands/data/race.c" -o race

if [ "$(uname -m)" = x86_64 ]; then
    mpisim run -n 1 "$ROOT/tests/commands/data/handlers.c"
    mpisim explore -n 1 "$ROOT/tests/commands/data/handlers.c"
fi

# Parallel runs would meet at a real file's lock.
touch lock
mpisim explore -n 4 --jobs 2 ./race 'flock -n lock sleep 0.05'

# Where file calls cannot be heard, a plain run works, and nothing is run twice.
unheard() {
    rm -f log
    "$@" 'mpisim run -n 3 ./race "echo once >>log"'
    "$@" 'mpisim run -n 2 ./race "echo unconfirmed >>log"; test $? = 3'
    "$@" 'mpisim explore -n 3 ./race "echo never >>log"; test $? = 2'
    [ "$(xargs <log)" = 'once unconfirmed' ]
}
unheard mpisim run -n 1 ./race
if setarch --uname-2.6 true; then
    unheard setarch --uname-2.6 sh -c
fi

# A process with another root moves its own folder, and not ours of that name.
if unshare -r true; then
    mkdir -p precious "jail$PWD/precious"
    cat >jailed.c <<'END'
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv) { return chroot("jail") || rename(argv[1], argv[2]); }
END
    cc jailed.c -o jailed
    mpisim run -n 1 ./race 'unshare -r ./jailed "$PWD/precious" "$PWD/moved"'
    [ -d precious ]
    [ -d "jail$PWD/moved" ]
fi

# A large copy serves the next run if it is unchanged, and only then.
cat >bump.c <<'END'
#include <fcntl.h>
#include <sys/mman.h>
int main(void) { return ++*(char *)mmap(0, 1, 3, MAP_SHARED, open("large", O_RDWR), 0) != '2'; }
END
cc bump.c -o bump
for folder in "$PWD" /dev/shm; do
    seq 300000 >large
    TMPDIR=$folder mpisim explore -n 4 --jobs 1 ./race 'stat -c "%i %w" - <>large' 2>errors
    [ "$(grep -c -e outcomes -e nondeterministic errors)" = 0 ]
    TMPDIR=$folder mpisim explore -n 4 --jobs 1 ./race ./bump
    TMPDIR=$folder mpisim explore -n 4 --jobs 1 ./race 'read -r n <large && test $n = 2 &&
        printf 3 1<>large'
    [ "$(head -1 large)" = 3 ]
done

# A program that the run has written has its lines.
expect 1 'race.c:14' mpisim explore -n 1 sh -c 'cp race written && ./written false'

# A script that the run has copied or moved finds what lies beside it.
mkdir -p case/inner
echo beside >case/data
printf '#!/bin/sh\ncd "${0%%/*}/.." && cat data >>log && test "$(wc -l <log)" = 1\n' >case/inner/all
chmod +x case/inner/all
mpisim explore -n 3 ./race 'cp -r case copy && copy/inner/all && mv case moved && moved/inner/all'
[ "$(cat copy/log moved/log | xargs)" = 'beside beside' ]

# A second run would wait for ever for a named pipe, unless the program itself feeds it.
mkfifo pipe
mpisim explore -n 3 ./race 'echo own >pipe & cat pipe'
echo once >pipe &
expect 2 'pipe cannot be read twice' mpisim explore -n 3 ./race 'cat pipe'
echo once >pipe &
expect 3 'pipe cannot be read twice' mpisim run -n 2 ./race 'cat pipe'

# A job that clears its temporary folder does not reach its own copies there.
mkdir temporary
TMPDIR=$PWD/temporary mpisim explore -n 3 ./race 'echo kept >result && mktemp && rm -r "$TMPDIR"/*'
[ "$(cat result)$(ls -A temporary)" = kept ]
