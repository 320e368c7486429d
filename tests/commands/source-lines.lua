-- Where a finding points: in optimised C++, in libraries, and without debug information.
local harness = require("harness")
local equal, contains = harness.equal, harness.contains

harness.run("cp " .. harness.quote(harness.root) .. "/tests/commands/reports/* .")

local function compile(arguments)
  equal(harness.mpisim(arguments).status, 0)
end

local function places(list)
  local texts = {}
  for index, place in ipairs(list) do
    texts[index] = ("%s:%d %s"):format(place.file, place.line, place["function"])
  end
  return table.concat(texts, ", ")
end

compile("c++ -O2 -DMPICH_SKIP_MPICXX inlined.cpp -o inlined")
local report, result = harness.report("run -n 1 ./inlined")
equal(places(report.findings[1].locations[1].backtrace), "inlined.cpp:11 mesh::Halo<double>::clear"
  .. ", inlined.cpp:16 mesh::Halo<double>::exchange, inlined.cpp:26 main")
contains(result.stderr, "inlined.cpp:26, in main()")

-- The user's own library: its line, and that of the program which called it.
compile("cc -shared -fPIC library.c -o libsolver.so")
compile("cc client.c -o client -L. -lsolver -Wl,-rpath,'$ORIGIN'")
equal(places(harness.report("run -n 1 ./client bad").findings[1].locations),
  "library.c:15 library_send, client.c:17 main")

-- Without its source it is a third party's, whose leaks are one finding beside the user's own.
harness.run("strip --strip-debug libsolver.so")
report, result = harness.report("run -n 1 ./client bad")
equal(places(report.findings[1].locations), "client.c:17 main")
contains(result.stderr, "inside libsolver.so, in library_send()")

report = harness.report("run -n 3 ./client")
equal(#report.findings, 2)
equal(report.findings[1].locations[1].library, "libsolver.so")
equal(report.findings[1].count, 12)
equal(places(report.findings[2].locations), "client.c:9 set_up")
equal(table.concat(report.findings[2].ranks, " "), "0 1 2")

local function suppressed_by(options)
  return harness.report("run -n 1 " .. options .. " ./client").suppressed
end
equal(suppressed_by("--suppress library=solver"), 1)
equal(suppressed_by("--suppress 'class=leak library=libsol*'"), 1)
equal(suppressed_by("--suppress function=set_up"), 1)
equal(suppressed_by("--suppress file=client.c"), 2)
equal(suppressed_by("--suppress 'class=argument file=client.c'"), 0)

harness.run("strip --strip-debug client")
result = harness.mpisim("run -n 1 ./client")
contains(result.stderr, "--> client, in set_up()")
contains(result.stderr, "compile with -g")
