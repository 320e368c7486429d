#!/usr/bin/env bash
# Builds stack-buffers.c with MPISIM_CC and the given flags, and expects each fault at its line.
source=$(dirname "$0")/stack-buffers.c
echo "${MPISIM_CC:-} $*"
mpisim cc --watch-memory "$@" -c "$source" -o app.o
mpisim cc --watch-memory "$@" app.o -o app
mpisim run -n 1 --strict ./app 2>errors || { cat errors && exit 1; }
if grep 'not checked' errors; then exit 1; fi
for case in long:receive-count-too-large type:buffer-type-differs static:buffer-type-differs \
    twin:negative-count early:buffer-accessed returned:buffer-out-of-scope; do
    mpisim run -n 1 ./app "${case%:*}" >/dev/null 2>errors || :
    line=$(grep -nF "/* ${case%:*} */" "$source" | cut -d: -f1)
    { grep -qF "[${case#*:}]" errors && grep -qE "^ *$line \|" errors; } ||
        { echo "expected $case at line $line" && cat errors && exit 1; }
done
