-- Every format, for a program whose name, source, communicator and output are full of markup.
local harness = require("harness")
local equal, contains, lacks = harness.equal, harness.contains, harness.lacks

local NAME = "<i> é&\27.c"
harness.run({ "cp", harness.root .. "/tests/commands/reports/markup.c", NAME })

local function run(options)
  return harness.report(("run -n 2 --junit out.xml --sarif out.sarif --perfetto out.trace "
    .. "--html out.html --trace --account %s %s"):format(options, harness.quote(NAME)))
end

local report, result = run("")
equal(result.status, 1)
equal(report.version, 1)
equal(report.verdict, "findings")
equal(report.runs, 1)
harness.check(report.virtual_time > 0, "no time passed")
local fault, leak = table.unpack(report.findings)
equal(("%s %s %s %d"):format(fault.rule, fault.class, fault.severity, fault.count),
  "invalid-tag argument error 1")
local place = fault.locations[1]
equal(("%d %s %s:%d"):format(place.rank, place.call, place.file, place.line),
  "0 MPI_Send " .. NAME .. ":16")
equal(leak.severity, "warning")
contains(report.account.alive[1].what, 'MPI_Comm "<img src=x>&')

lacks(result.stderr, "\27")
contains(result.stderr, "--> <i> é&\\x1b.c:16")
contains(result.stderr, 'rank 1: has printed "</script><img src=x>"')

local function xpath(expression)
  local answer = harness.run({ "xmllint", "--nonet", "--xpath", expression, "out.xml" })
  equal(answer.stderr, "")
  return (answer.stdout:gsub("\n$", ""))
end
equal(xpath("concat(//testsuite/@tests, count(//testcase), //@failures, //failure/@type)"),
  "331invalid-tag")
contains(xpath("string(//testcase[3]/system-out)"), "</script><img src=x> ]]> <!--")

local sarif = harness.read_json("out.sarif").runs[1]
equal(sarif.tool.driver.rules[1].id, sarif.results[1].ruleId)
equal(sarif.results[2].level, "warning")
local physical = sarif.results[1].locations[1].physicalLocation
equal(physical.artifactLocation.uri, "%3Ci%3E%20%C3%A9%26%1B.c")
equal(physical.region.startLine, 16)
equal(physical.region.endLine, 16)
equal(physical.region.startColumn, 9)
harness.check(physical.region.endColumn > 9, "the region is empty")

lacks(harness.read("out.html"), "<img")
contains(harness.read_json("out.trace").traceEvents[2].args.name, "rank 0")

local function everything()
  return harness.run("cat out.* report.json").stdout
end
local first = everything()
equal(select(2, run("")).stderr, result.stderr)
harness.check(everything() == first, "a second run gave other files")

contains(first, fault.help)
local _, for_exam = run("--no-fixes --strict")
lacks(everything() .. for_exam.stderr, fault.help)
lacks(for_exam.stderr, "mpisim explain")
equal(xpath("count(//failure)"), "2")

-- Colour needs a terminal, which script(1) supplies.
local function on_terminal(variables)
  local command = ("env -u NO_COLOR TERM=xterm %s mpisim run -n 2 *.c"):format(variables)
  return harness.run({ "script", "-qc", command, "/dev/null" }).stdout
end
contains(on_terminal(""), "\27[1;31merror[invalid-tag]")
lacks(on_terminal("NO_COLOR=1"), "\27")

-- In a Perfetto trace, each message is a flow from one slice to another.
equal(harness.mpisim({ "run", "-n", 4, "--perfetto", "heat.trace",
  harness.root .. "/examples/heat.c", 2 }).status, 0)
local sent, arrived = {}, 0
for _, event in ipairs(harness.read_json("heat.trace").traceEvents) do
  if event.flow_out then sent[event.bind_id] = event.ts end
  if event.flow_in then
    harness.check(sent[event.bind_id] <= event.ts, "a message arrives before it is sent")
    arrived = arrived + 1
  end
end
equal(arrived, 4 * 2 * 4)

-- An expectation that is not met fails the run, so it is a result. It rules no schedule out.
harness.write("idle.lua", "ranks(1, function() end)\nexpect { rule = 'deadlock' }\n")
local unmet = harness.mpisim("explore --sarif unmet.sarif idle.lua")
equal(unmet.status, 1)
harness.lacks(unmet.stderr, "bound:")
local result_of_unmet = harness.read_json("unmet.sarif").runs[1].results[1]
equal(result_of_unmet.ruleId, "expectation")
equal(result_of_unmet.locations[1].physicalLocation.artifactLocation.uri, "idle.lua")
