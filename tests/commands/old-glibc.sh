#!/usr/bin/env bash
# What goes into a rank needs no version of glibc after 2.28. core/common/glibc has the remedies.
count=0
for library in "$BUILD"/mpi/{lib,record}/lib*.so*; do
    [ -f "$library" ] || continue
    count=$((count + 1))
    objdump -T "$library" >symbols
    if grep -E 'GLIBC_(2\.(29|[3-9][0-9])|PRIVATE|ABI)' symbols; then
        echo "$library needs these symbols of a newer glibc" && exit 1
    fi
    # A name that only a newer glibc has must be optional.
    if grep -vE '^\S+ +w ' symbols | grep -E 'UND.* (_Fork|_dl_find_object|__libc_single_t|__rseq)'; then
        echo "$library cannot do without these" && exit 1
    fi
done
[ "$count" -ge 7 ]
