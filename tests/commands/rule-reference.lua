local harness = require("harness")

local list = harness.mpisim("explain")
harness.equal(list.status, 0)
harness.contains(list.stdout, "\n  error   invalid-tag\n")
harness.lacks(harness.mpisim("explain leak").stdout, "invalid-tag")

local rule = harness.mpisim("explain Invalid-Tag").stdout
harness.contains(rule, "error[invalid-tag], of class argument\nMPI 5.0, section ")
local wrong, right = rule:match("\nWrong(.*)\nRight:(.*)")
harness.contains(wrong, "MPI_Init")
harness.lacks(wrong, "// right")
harness.contains(right, "MPI_Init")
harness.lacks(right, "// wrong")

local unknown = harness.mpisim("explain no-such-thing")
harness.equal(unknown.status, 2)
harness.contains(unknown.stderr, "no rule is called 'no-such-thing'")

harness.matches_file(harness.mpisim("explain --markdown").stdout,
  harness.root .. "/docs/reference/rules.md")
