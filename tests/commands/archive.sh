#!/usr/bin/env bash
# The archive works from any folder, and its simulator takes no library from the system.
[ -z "${SANITIZED:-}" ] || exit 77
"$ROOT/packaging/make-archive" "$BUILD" mpisim.tar
mkdir 'my home'
tar -C 'my home' -xf mpisim.tar
rm mpisim.tar
PATH=$(echo "$PWD/my home"/*/bin):$PATH

echo 'ranks(2, function(world) print(world:allreduce(1)) end)' >sum.lua
[ "$(LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded mpisim run --platform torus sum.lua)" = $'2\n2' ]
grep -q 'calling init: .*my home.*libsimgrid' loaded.*
if grep -l 'calling init: .*my home' loaded.* | xargs grep -h 'calling init: ' |
    grep -vE 'my home|/(ld-linux[^/]*|libc\.so\.6)$'; then exit 1; fi

mkdir class
mv sum.lua class
mpisim mark -n 2 --exact class </dev/null | grep '"sum","pass"'

bin=$(mpisim cc -showme:bindir)
"$bin/mpicc" "$ROOT/examples/heat.c" -lm -o heat
"$bin/mpiexec" -n 2 ./heat
rm -r 'my home'
