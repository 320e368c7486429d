#!/usr/bin/env bash
# A replayed rank can be under gdb or valgrind, or be a sanitizer build.
cp "$ROOT/tests/commands/data/choices.c" app.c
mpisim cc app.c -o app
echo 21 | mpisim explore -n 3 ./app reads_input >out.txt 2>err.txt || [ $? = 1 ]

printf 'print seen\nup\nprint seen\nprint forbidden\ncontinue\n' |
    mpisim replay app.schedule --gdb 0 >gdb.txt 2>&1 || [ $? = 1 ]
grep -q 'MPI_Abort(WORLD, 7)' gdb.txt
[ "$(grep -c '= 21$' gdb.txt)" = 2 ]
grep -q 'error\[rank-aborted\]' gdb.txt
echo quit | mpisim replay app.schedule --gdb 0 >gdb.txt 2>&1 || [ $? = 3 ]
grep -q 'the debugger was left before rank 0 had ended' gdb.txt

if ldd "$BUILD/mpisim" | grep -q libasan; then
    exit 0 # valgrind cannot run a library that is itself a sanitizer build
fi
mpisim cc -fsanitize=address,undefined app.c -o sanitized
for program in ./sanitized 'valgrind -q ./app'; do
    # shellcheck disable=SC2086 # the command has several words
    mpisim replay app.schedule -- $program reads_input >out.txt 2>err.txt || [ $? = 1 ]
    grep -qx 'read 21' out.txt
    grep -q 'error\[rank-aborted\]' err.txt
done
