#!/usr/bin/env bash
# shellcheck disable=SC2016 # the ranks' shells expand these
# Every run that mpisim adds finds the files as they were at the start. Its calls give what they
# give on the real files, and the files end as one run leaves them.
mpisim cc "$ROOT/tests/commands/data/race.c" -o race

cat >changes <<'END'
set -e
fails() { ! "$@" 2>/dev/null; }
state() { (cd .. && find . -mindepth 1 -printf '%p %y %m %l\n' -type f -printf '%p %s %n\n' \
    -size -99 -exec cksum {} + | sort); }
state
echo more >>log
echo more >>../outside/log
echo more >>long
echo new >short
printf X 1<>patched
echo both >>twin && cat other-twin
printf Y 1<>twin && truncate -s 11 twin && cat other-twin
(set -C && echo first >exclusive && fails sh -Cc 'echo again >exclusive')
mv checkpoint checkpoint.old && echo new >checkpoint
rm doomed && fails stat doomed
mkdir -p made/deep && fails mkdir made && fails rmdir made
mv tree made/moved && echo leaf >>made/moved/branch/leaf && fails ls tree
mkdir tree && ls -a tree
rm -r forest && rmdir empty
ln short made/hard && echo linked >>made/hard && cat short
ln -s ../log made/soft && cat made/soft && readlink made/soft
ln -sf short pointer && cat pointer
chmod 600 modest && touch -d @1000000000 modest && stat -c '%a %Y' modest
truncate -s 2 cut
(cd made/deep && echo here >../up && /bin/pwd -P | sed 's|.*/work/||' && ls ..)
(cd made/moved/branch && cat leaf ../../up)
printf '#!/bin/sh\necho script\n' >made/script && chmod +x made/script && made/script
cp /bin/echo made/echo && made/echo program
mkfifo made/pipe && { echo piped >made/pipe & } && cat made/pipe && wait && rm made/pipe
mkdir many && (cd many && seq 1500 | xargs touch && find . | wc -l) && rm -r many
echo nothing >/dev/null
state
END

prepare() {
    rm -rf top
    mkdir -p top/outside top/work/{tree/branch,forest/a/b,empty}
    (
        cd top/work || exit
        for name in log ../outside/log short patched twin checkpoint doomed modest cut \
            tree/branch/leaf forest/a/b/c; do
            echo "old $name" >"$name"
        done
        ln twin other-twin
        ln -s log pointer
        seq 100000 >long
    )
}

summary() {
    (cd top && find . -printf '%p %y %m %l %n\n' -type f -exec cksum {} + | grep -v schedule | sort)
    stat -c %Y top/work/modest
}

inside() {
    (cd top/work && "$@")
}

prepare
inside sh ../../changes >expected-output
summary >expected-files
check='sh ../../changes | diff - ../../expected-output'

leaves_one_run() {
    prepare
    inside "$@"
    summary | diff - expected-files
}

leaves_one_run mpisim explore -n 4 --jobs 2 ../../race "$check"
leaves_one_run mpisim compare -n 3 --models standard,mpich env ../../race "$check"

# The run that confirms a deadlock follows one that has written the real files.
confirms() {
    status=0
    "$@" 2>"$log" || status=$?
    [ "$status" = 1 ] && grep 'error\[deadlock-without-buffering' "$log"
}
log=$PWD/log
leaves_one_run confirms mpisim run -n 2 env ../../race "$check"

# A large file that is appended to is not copied, and its old size is known.
truncate -s 3G large
confirms mpisim run -n 2 ./race 'echo line >>large && test "$(stat -c %s large)" = 3221225477'
rm large

# Pipes are the same in every run, and inherited descriptors are written once.
seq 200000 | confirms mpisim run -n 2 ./race 'test "$(wc -l)" = 200000'
{ seq 3000 && sleep 0.3 && echo last; } |
    mpisim explore -n 4 --jobs 2 ./race 'test "$(wc -l)" = 3001'
named() {
    "$@" sh -c 'exec ./race "test \$(wc -l <$0) = 9"' <(seq 9)
}
named mpisim explore -n 4
named confirms mpisim run -n 2
echo first >lines
mpisim explore -n 4 ./race 'read -r line <&4 && echo "$line" >&3' 3>>written 4<lines
[ "$(cat written)" = first ]

# A run that is killed leaves the files as they were.
echo precious >checkpoint
mkfifo started
mpisim explore -n 3 ./race 'rm checkpoint && echo >started && exec sleep 60' &
read -r <started
kill -KILL $!
[ "$(cat checkpoint)" = precious ]
