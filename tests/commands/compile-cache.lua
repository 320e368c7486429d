-- A source is compiled again exactly when something that it depends on has changed.
local harness = require("harness")

harness.run("mkdir 'é b'")
harness.write("é b/word $.h", '#define WORD "one"\n')
harness.write("é b/app.c", [[
#include "word $.h"
#include <mpi.h>
#include <stdio.h>
#warning "shown only if the compilation fails"
#ifndef MORE
#define MORE ""
#endif
int main(void)
{
    MPI_Init(NULL, NULL);
    puts(WORD MORE);
    return MPI_Finalize();
}
]])
harness.write("counting-cc",
  '#!/bin/sh\n[ "$1" = --version ] || printf x >>compilations\nexec gcc "$@"\n')
harness.run("chmod +x counting-cc")

local RUN = "XDG_CACHE_HOME=$PWD/cache MPISIM_CC=./counting-cc mpisim run -n 1 'é b/app.c'"

local function expect(command, output, compilations)
  local result = harness.run(command)
  harness.equal(result.stdout, output)
  harness.equal(#harness.read("compilations"), compilations)
  return result
end

local first = expect(("for i in 1 2 3 4 5 6; do %s & done; wait"):format(RUN), ("one\n"):rep(6), 1)
harness.lacks(first.stderr, "shown only")
harness.equal(harness.run("stat -c %a cache/mpisim/programs").stdout, "700\n")

harness.run([[cp -p 'é b/word $.h' old && sed -i s/one/two/ é*/*.h && touch -r old é*/*.h]])
expect(RUN, "two\n", 2)
expect(RUN, "two\n", 2)
expect([[MPISIM_CFLAGS="-DMORE='\" more\"'" ]] .. RUN, "two more\n", 3)

harness.write("é b/word $.h", "#define WORD nonsense\n")
local broken = expect(RUN, "", 4)
harness.equal(broken.status, 2)
harness.contains(broken.stderr, "nonsense")
harness.equal(harness.run("ls -d cache/mpisim/programs/*.new").stdout, "")

-- Fortran follows its include files, and ignores a module file that another build left behind.
harness.write("stale.f90", "module sizes\ninteger, parameter :: tag = 0\nend module\n")
harness.run("gfortran -fsyntax-only stale.f90")
harness.write("app.f90", [[
module sizes
  include 'tag.inc'
end module
use sizes
use mpi_f08
call MPI_Init()
call MPI_Send(0, 1, MPI_INTEGER, MPI_PROC_NULL, tag, MPI_COMM_SELF)
call MPI_Finalize()
end
]])
for _, tag in ipairs({ "-7", "-8" }) do
  harness.write("tag.inc", "integer, parameter :: tag = " .. tag .. "\n")
  local result = harness.mpisim("run -n 1 app.f90")
  harness.contains(result.stderr, "given " .. tag)
  harness.contains(result.stderr, "--> app.f90:7")
  harness.contains(result.stderr, "| call MPI_Send")
end

harness.write("notes.txt", "")
for program, reason in pairs({ ["gone.c"] = "No such file", ["notes.txt"] = "neither executable",
  ["./cache"] = "not a regular file" }) do
  local result = harness.mpisim({ "run", "-n", "1", program })
  harness.equal(result.status, 2)
  harness.contains(result.stderr, reason)
end
