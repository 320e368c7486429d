-- Programs that the vendors' own compilers have built run unchanged, however they find their MPI.
local checked = require("checked")
local example = require("checker.rules.generator.example")
local harness = require("harness")

local tests = harness.root .. "/tests/"

local function shell(command)
  local result = harness.run(command)
  harness.check(result.status == 0, "`%s` failed:\n%s", command, result.stderr)
  return result.stdout
end

local function build(compiler, source, program)
  shell(("%s -g -w %s -o %s"):format(compiler, harness.quote(source), program))
end

local function expect_refusal(program, reason)
  local result = harness.mpisim("run -n 2 " .. program)
  harness.equal(result.status, 2)
  harness.contains(result.stderr, reason)
end

for _, vendor in ipairs({ "mpich", "openmpi" }) do
  for _, name in ipairs({ "objects/attributes", "objects/topologies", "one_sided/every_flavor" }) do
    local source = ("%sprograms/%s.c"):format(tests, name)
    build("mpicc." .. vendor, source, "program")
    checked.expect_clean(checked.run(example.header(harness.read(source)), "./program"))
  end

  build(("mpicc.%s -no-pie -fno-pie"):format(vendor), tests .. "commands/prebuilt/translations.c",
    "program")
  checked.expect_clean(harness.report("run -n 2 ./program"))

  build("mpicc." .. vendor, tests .. "commands/prebuilt/small_stack.c", "program")
  checked.expect_clean(harness.report("run -n 2 ./program"))

  build(("mpicc.%s -Wl,-z,now"):format(vendor), tests .. "commands/prebuilt/extensions.c",
    "program")
  checked.expect_clean(harness.report("run -n 2 ./program"))
  expect_refusal("./program function", vendor == "mpich" and "MPIX_Comm_revoke is an extension"
    or "OMPI_Affinity_str is an extension")
  expect_refusal("./program handle", vendor == "mpich" and "MPIX_EQUAL" or "MPI_2COMPLEX")

  -- Each leaves one communicator, which must be found at its Fortran line.
  local source = tests .. "commands/prebuilt/bindings.F90"
  local leaking_line = select(2, harness.read(source):match("^.-! here"):gsub("\n", "")) + 1
  for _, binding in ipairs({ "MPIF", "MODULE", "F08" }) do
    build(("mpifort.%s -fallow-argument-mismatch -D%s"):format(vendor, binding), source, "program")
    local report = harness.report("run -n 2 ./program")
    harness.equal(#report.findings, 1)
    harness.equal(report.findings[1].locations[1].line, leaking_line)
  end
end

-- The names of MVAPICH's and Cray's libraries.
harness.write("start.c", "int MPI_Init(int *, char ***), MPI_Finalize(void);\n"
  .. "int main(void) { return MPI_Init(0, 0) || MPI_Finalize(); }\n")
harness.write("stub.c", "void MPI_Init(void) {}\nvoid MPI_Finalize(void) {}\n")
for _, soname in ipairs({ "libmpi.so.0", "libmpi_gnu_112.so.12", "libmpich_cray.so.3" }) do
  shell(("cc -shared stub.c -o stub.so -Wl,-soname,%s && cc -w start.c stub.so"):format(soname))
  checked.expect_clean(harness.report("run -n 2 ./a.out"))
end

-- RPATH, a script, and a replay of both.
local real = shell("realpath $(cc -print-file-name=libmpich.so.12)"):gsub("\n", "")
shell(("mkdir lib && ln -s %s lib/libmpich.so.12"):format(real))
build("mpicc.mpich -Wl,--disable-new-dtags,-rpath,$PWD/lib", harness.root .. "/examples/swap.c",
  "swap")
harness.write("start", '#!/bin/sh\nls >/dev/null\n./swap "$@"\n')
shell("chmod +x start")
for _, program in ipairs({ "./swap", "./start" }) do
  local report = harness.report("run -n 2 --save swap.schedule " .. program)
  harness.equal(report.findings[1].rule, "deadlock-without-buffering")
  local replayed = harness.mpisim({ "replay", report.findings[1].schedule })
  harness.contains(replayed.stderr, "error[deadlock")
end

-- A program from `mpisim cc` spawns a prebuilt one.
harness.write("family.c", [[
#include <mpi.h>
int main(int argc, char **argv) { MPI_Comm link; MPI_Init(0, 0); MPI_Comm_get_parent(&link);
  if (argc > 1) MPI_Comm_spawn(argv[1], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &link,
                               MPI_ERRCODES_IGNORE);
  MPI_Comm_disconnect(&link); MPI_Finalize(); }
]])
build("mpisim cc", "family.c", "parent")
build("mpicc.mpich", "family.c", "child")
checked.expect_clean(harness.report("run -n 1 ./parent ./child"))

-- Every C++ file that includes Open MPI's mpi.h refers to its C++ bindings.
harness.write("plain.cpp", "#include <mpi.h>\nint main() { MPI_Init(0, 0); MPI_Finalize(); }\n")
build("mpicxx.openmpi -Wl,-z,now", "plain.cpp", "plain")
checked.expect_clean(harness.report("run -n 2 ./plain"))

-- A library without source leaks at two places. That is one finding, apart from the user's own.
harness.write("library.c", [[
#include <mpi.h>
void leak(void) { MPI_Comm a; MPI_Comm_dup(MPI_COMM_SELF, &a); MPI_Comm_dup(MPI_COMM_SELF, &a); }
]])
harness.write("user.c", [[
#include <mpi.h>
void leak(void); int main(void) { MPI_Comm own; MPI_Init(0, 0);
  leak();
  MPI_Comm_dup(MPI_COMM_SELF, &own);
  leak(); MPI_Finalize(); }
]])
shell("mpicc.openmpi -shared -fPIC library.c -o libleaky.so")
shell("mpicc.openmpi -g -w user.c -L. -lleaky -Wl,-rpath,$PWD -o user")
local report, result = harness.report("run -n 1 ./user")
harness.equal(#report.findings, 2)
harness.equal(report.findings[1].count, 4)
harness.equal(report.findings[1].locations[1].line, 3)
harness.contains(result.stderr, "all such leaks inside libleaky.so")

-- Stand-ins for real libraries: one that is linked statically, and one of an unknown ABI.
harness.write("other.c", 'const char *MPI_Init(void) { return "MPII_Init_thread"; }\n')
harness.write("main.c", "void MPI_Init(void);\nint main(void) { MPI_Init(); }\n")
shell("cc -s main.c other.c -o static")
expect_refusal("./static", "linked into it statically")
shell("cc -shared -fPIC other.c -o libmpi.so.20 && cc main.c -L. -l:libmpi.so.20 "
  .. "-Wl,-rpath,$PWD -o unknown")
expect_refusal("./unknown", "whose ABI mpisim does not have")
expect_refusal("true", "never called")
