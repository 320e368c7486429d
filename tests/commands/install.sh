#!/usr/bin/env bash
# An installed mpisim runs C, Fortran and Lua from wherever it is moved, and needs neither the
# source tree nor the build folder.
meson install -C "$BUILD" --no-rebuild --quiet --destdir "$PWD/staged"
bin=$(dirname "$(find staged -type f -name mpisim -perm -u+x)")
mv "$(dirname "$bin")" 'my préfix'
prefix="$PWD/my préfix"
PATH="$prefix/$(basename "$bin"):$PATH"
export XDG_CACHE_HOME="$PWD/cache"
unset LUA_PATH

[ -z "$(find "$prefix" -xtype l -o -lname '/*')" ]
find "$prefix" -type f -perm -u+x -exec readelf --dynamic {} + >dynamic.txt
[ "$(grep -E 'R(UN)?PATH' dynamic.txt | grep -c '[:[]/')" = 0 ]
[ -s "$(find "$prefix" -name mpisim.1)" ]
diff -r "$ROOT/docs/course" "$prefix/share/mpisim/course"

bash -eu "$ROOT/tests/commands/data/three-languages.sh"

mpi=$(mpisim cc -showme:bindir)
[[ $mpi == "$prefix"/* ]]
"$mpi/mpicc" sum.c -o sum
[ "$("$mpi/mpiexec" -n 4 ./sum)" = 'C 6' ]
