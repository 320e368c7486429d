local harness = require("harness")
local equal, contains, mpisim = harness.equal, harness.contains, harness.mpisim

harness.write("echo.c", [[
#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int i = 1; i < argc; i++)
        printf("[%s]", argv[i]);
    return MPI_Finalize();
}
]])

-- Options stop at the program.
equal(mpisim("explore -n1 -j2 echo.c -n4 -j8").stdout, "[-n4][-j8]")
equal(mpisim("run -np 1 echo.c -np 2 --json x -- --help é").stdout,
  "[-np][2][--json][x][--][--help][é]")
equal(mpisim("run --ranks=2 -- echo.c a").stdout, "[a][a]")

local mistakes = {
  [""] = "Usage: mpisim COMMAND",
  ["rnu"] = "'rnu' is not a command",
  ["run -n 2"] = "name a program",
  ["run echo.c"] = "how many ranks",
  ["run -n 0 echo.c"] = "how many ranks",
  ["run -n two echo.c"] = "two",
  ["run -n 1 --jsno x echo.c"] = "unknown option --jsno",
  ["run -n 1 --json no/folder echo.c"] = "cannot write no/folder",
  ["run -n 1 --json . echo.c"] = "cannot write .",
  ["run -n 1 --json x --sarif ./x echo.c"] = "two reports would be written",
  ["run -n 1 --html echo.c echo.c"] = "will not write over echo.c",
  ["run -n 1 --json link echo.c"] = "will not write over link",
  ["run -n 1 --json data echo.c data"] = "will not write over data",
  ["run -n 1 --json /dev/full echo.c"] = "No space left",
  ["run -n 1 echo.c a >/dev/full"] = "could not be written",
  ["run -n 1 true"] = "never called",
}
harness.run("ln -s echo.c link; echo input >data")
for arguments, message in pairs(mistakes) do
  local result = mpisim(arguments)
  equal(result.status, 2)
  contains(result.stderr, message)
end
contains(harness.read("echo.c"), "MPI_Init")
equal(harness.read("data"), "input\n")

contains(mpisim("run -n 1 --json - echo.c").stdout, '"verdict": "clean"')
harness.check(mpisim("--version").stdout:match("^mpisim %d+%.%d+%.%d+\n$"), "no version")
contains(mpisim("help run").stdout, "Examples:\n  mpisim run -n 4 app.c")
contains(harness.read(harness.build .. "/mpisim.1"), "\n.SS explore\n")

local function completions(line)
  return harness.run({ "bash", "-c", [[
    . "$ROOT/tools/cli/completion.bash"
    COMP_WORDS=($0) COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _mpisim mpisim "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo -n "${COMPREPLY[@]}"]], line }).stdout
end
equal(completions("mpisim expl"), "explore explain")
equal(completions("mpisim run --sar"), "--sarif")
equal(completions("mpisim explain invalid-ta"), "invalid-tag")
