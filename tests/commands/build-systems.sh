#!/bin/bash
# CMake, Meson, Autoconf and pkg-config find mpisim, and their tests then run under it.
home=$(mpisim cc -showme:home)
cat >app.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    int size;
    MPI_Comm copy;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    printf("%d %s\n", size, getenv("WORD") ? getenv("WORD") : "ranks");
    return MPI_Finalize();
}
END
printf 'use mpi_f08\ncall MPI_Init()\ncall MPI_Finalize()\nend\n' >app.f90

watches_malloc() {
    readelf --dynamic "$1" | grep -q libmpisim.so
}

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(app C Fortran)
set(MPI_DETERMINE_LIBRARY_VERSION TRUE)
find_package(MPI 5.0 REQUIRED)
if(NOT MPI_C_LIBRARY_VERSION_STRING MATCHES "^mpisim [0-9]"
   OR NOT MPI_Fortran_LIBRARY_VERSION_STRING MATCHES "^ *mpisim [0-9]")
  message(FATAL_ERROR "no version")
endif()
enable_testing()
add_executable(app app.c)
add_executable(fortran_app app.f90)
target_link_libraries(app MPI::MPI_C)
target_link_libraries(fortran_app MPI::MPI_Fortran)
add_test(NAME parallel COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:app>)
add_test(NAME serial COMMAND fortran_app)
END
cmake -B by-cmake -G Ninja -DMPI_HOME="$home" -DCMAKE_BUILD_TYPE=Debug
cmake --build by-cmake
watches_malloc by-cmake/app
MPISIM_OPTIONS='' ctest --test-dir by-cmake
if MPISIM_OPTIONS='run --strict' ctest --test-dir by-cmake --output-on-failure >log; then exit 1; fi
grep 'app.c:10' log
grep '1 tests failed out of 2' log

cat >meson.build <<'END'
project('app', 'c')
executable('app', 'app.c', dependencies: dependency('mpi', language: 'c'))
END
PATH=$home/bin:$PATH PKG_CONFIG_PATH=$home/pkgconfig meson setup by-meson
ninja -C by-meson
watches_malloc by-meson/app
"$home/bin/mpirun" --oversubscribe --mca btl self -np 2 -x WORD=set -wdir by-meson app >output
test "$(cat output)" = $'2 set\n2 set'

cat >configure.ac <<'END'
AC_INIT([app], [1])
AC_PROG_CC([mpicc])
AC_CHECK_FUNC([MPI_Isendrecv], [], [AC_MSG_ERROR([no MPI 4])])
AC_OUTPUT
END
autoconf
PATH=$home/bin:$PATH ./configure

eval "$("$home/bin/mpicxx" -show -x c++ -o shown app.c)"
test "$("$home/bin/mpiexec" ./shown)" = '1 ranks'
