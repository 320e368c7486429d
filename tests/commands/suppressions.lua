local harness = require("harness")
local equal, contains = harness.equal, harness.contains

local examples = harness.quote(harness.root)
harness.run(("cp %s/docs/course/attributes.c %s/examples/swap.c ."):format(examples, examples))

local function run_with(text)
  harness.write("known.txt", text)
  return harness.report("run -n 1 --strict --suppressions known.txt attributes.c")
end

equal(select(2, run_with("mpisim-suppressions 1\n")).status, 1)

local plain = "mpisim-suppressions 1\n# old code\nrule=communicator-not-freed function=main\n"
local report, result = run_with(plain)
equal(report.verdict, "clean")
equal(result.stderr, "mpisim: no errors in 1 run of 1 rank (1 suppressed)\n")

local saved_otherwise = {
  "\xEF\xBB\xBF" .. plain:gsub("\n", "\r\n\r\n"), plain:upper():sub(1, -2),
  "\xFF\xFE" .. plain:gsub(".", "%0\0"), "  communicator-not-freed  # why",
}
for _, text in ipairs(saved_otherwise) do equal(select(2, run_with(text)).stderr, result.stderr) end

local mistakes = {
  ["mpisim-suppressions 3"] = "known.txt:1: this mpisim reads versions 1 to 2",
  ["limit=0"] = "known.txt:1: limit takes a number",
  ["\nrule=no-such-rule"] = "known.txt:2: no rule fits",
  ["\n\nfunktion=main"] = "known.txt:3: 'funktion' is not a key",
  ["file='a.c"] = "known.txt:1: expected KEY=PATTERN",
  ["file="] = "known.txt:1: file has no pattern",
  ["file=a\0"] = "known.txt:1: this is not a text file",
  [("#"):rep(5 << 20)] = "larger than the limit of 4 MiB",
}
for text, message in pairs(mistakes) do
  report, result = run_with(text)
  equal(result.status, 2)
  equal(report.verdict, "inconclusive")
  contains(result.stderr, message)
end

-- To hide the fault that stopped a run does not make the run clean.
report, result = harness.report("run -n 2 --model strict --suppress deadlock swap.c")
equal(report.verdict, "inconclusive")
equal(result.status, 3)
contains(result.stderr, "checked: lifecycle, ")
