#!/usr/bin/env bash
# No way of building switches a check off. .ci/portability does the same with clang.
check() {
    bash -eu "$ROOT/tests/commands/data/stack-buffers.sh" "$@"
}
MPISIM_CC=gcc check -O2 -pipe -gsplit-dwarf
rm app.dwo
mpisim run -n 1 ./app 2>&1 | grep 'not checked: the types and sizes of variables'
[ -z "${SANITIZED:-}" ] || exit 0
ASAN_OPTIONS=detect_stack_use_after_return=1 check -O1 -fsanitize=address
cat >heap.c <<'END'
#include <mpi.h>
#include <stdlib.h>
int main(void)
{
    enum { CELLS = 1000000 };
    double *unset = malloc(CELLS * sizeof *unset), *zeroes = calloc(CELLS, sizeof *zeroes), total;
    MPI_Init(NULL, NULL);
    MPI_Allreduce(&zeroes[CELLS - 1], &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&unset[CELLS - 1], &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    free(unset);
    free(zeroes);
    MPI_Finalize();
}
END
mpisim cc -fsanitize=address heap.c -o heap
mpisim run -n 2 ./heap 2>errors || :
grep -A1 -F '[unset-value-reduced]' errors | grep heap.c:9
[ "$(grep -c heap.c:8 errors)" = 0 ]

# The hooks link beside a C++ library that comes before them, or is static.
cat >guard.cpp <<'END'
#include <cstdlib>
#include <mpi.h>
int main() { MPI_Init(0, 0); static int seed = std::rand(); return MPI_Finalize() + (seed < 0); }
END
for command in 'cc guard.cpp -lstdc++' 'c++ guard.cpp -static-libstdc++'; do
    # shellcheck disable=SC2086 # several words
    mpisim $command -O2 --watch-memory -o guard
    mpisim run -n 1 ./guard
done

# Valgrind has nothing to say of a correct program.
mpisim cc "$ROOT/tests/commands/data/stack-buffers.c" -o plain
mpisim run -n 1 -- valgrind -q --read-inline-info=no --error-exitcode=9 ./plain

flang=$(compgen -c flang | grep -E '^flang(-new)?(-[0-9]+)?$' | head -n 1) || :
[ -n "$flang" ] || exit 0
cat >module.f90 <<'END'
program sizes
  use mpi
  integer :: bytes, ierror
  real(8) :: three(3) = 0
  call MPI_Init(ierror)
  call MPI_Sizeof(three, bytes, ierror)
  call MPI_Allreduce(MPI_IN_PLACE, bytes, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  print '(i0)', bytes
  call MPI_Bcast(three, 4, MPI_REAL8, 0, MPI_COMM_WORLD, ierror)
  call MPI_Finalize(ierror)
end program
END
sed -e "s/use mpi/include 'mpif.h'/" -e 's/call MPI_Sizeof.*/bytes = 8/' module.f90 >header.f90
for source in module.f90 header.f90; do
    MPISIM_FC=$flang mpisim run -n 2 $source >output 2>errors || :
    grep -x 16 output
    grep -A1 -F '[buffer-too-small]' errors | grep "$source:9"
done
