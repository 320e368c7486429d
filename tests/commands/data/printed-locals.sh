#!/usr/bin/env bash
# Runs printed-locals.c with MPISIM_CC. The fill is found in the output, and equal data is not.
source=$(dirname "$0")/printed-locals.c
mpisim run -n 1 --strict "$source" meant >/dev/null 2>errors || { cat errors && exit 1; }
for case in decimal hexadecimal real wide; do
    mpisim run -n 1 "$source" "$case" >/dev/null 2>errors || :
    line=$(grep -nF "/* $case */" "$source" | cut -d: -f1)
    { grep -qF '[depends-on-unset-memory]' errors && grep -qE "${line:+^ *$line \|}" errors; } ||
        { echo "expected a finding for $case" && cat errors && exit 1; }
done
