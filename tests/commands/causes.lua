-- Findings lead to their cause, say what the calls work on, and give advice that fits.
local harness = require("harness")
local equal, contains, lacks = harness.equal, harness.contains, harness.lacks

harness.run({ "cp", "-r", harness.root .. "/tests/commands/causes/.", "." })
equal(harness.mpisim("cc cases.c -o cases").status, 0)

--- The comments at the ends of the lines in the stacks of the locations that `counts` accepts.
local function marks(finding, counts)
  local found = {}
  for _, location in ipairs(finding.locations) do
    for _, frame in ipairs(counts(location) and location.backtrace or {}) do
      local lines = {}
      for line in (frame.line > 0 and harness.read(frame.path) or ""):gmatch("(.-)\n") do
        lines[#lines + 1] = line
      end
      found[#found + 1] = (lines[frame.line] or ""):match("%S +[/#!-]+ ([%l ]+)$")
    end
  end
  table.sort(found)
  return table.concat(found, ", ")
end

local function is_parting(location) return location.parting end
local function is_any() return true end

--- Runs a program with one error of that rule. Returns it, and its words in one line.
local function only_error(command, rule)
  local findings = harness.report("run " .. command).findings
  equal(findings[1].rule, rule)
  harness.check(not findings[2] or findings[2].severity ~= "error", "there is a second error")
  local finding = findings[1]
  return finding, table.concat({ finding.message, finding.help, table.unpack(finding.notes) }, "; ")
end

local function case(name, rule) return only_error("-n 3 ./cases " .. name, rule) end
local function words(name, rule) return select(2, case(name, rule)) end

-- Collectives out of step.
equal(#harness.report("run -n 3 ./cases share_by_two_paths").findings, 0)
equal(marks(case("extra_in_loop", "deadlock"), is_parting), "extra, usual")
equal(marks(case("extra_then_counts_differ", "collective-count-mismatch"), is_parting),
  "one more, paired with it")
equal(marks(case("root_runs_ahead", "collective-not-entered"), is_parting), "ahead, behind")
equal(marks(case("extra_then_abort", "rank-aborted"), is_parting), "spoils, spoilt")
for _, name in ipairs({ "back_in_step", "roots_take_turns" }) do
  local finding = case(name, "deadlock")
  contains(finding.message, "not every member calls MPI_Barrier")
  for _, location in ipairs(finding.locations) do equal(location.parting, nil) end
end
equal(marks(only_error("-n 3 extra.f90", "collective-mismatch"), is_parting), "extra, usual")
equal(marks(only_error("extra.lua", "deadlock"), is_parting), "extra, usual")
local explored = harness.report("explore -n 3 ./cases extra_in_loop").findings[1]
equal(marks(explored, is_parting), "extra, usual")

-- The cause comes first.
for name, mark in pairs({ dup_left_out = "dup", spawn_left_out = "spawn" }) do
  local finding, text = case(name, "collective-not-entered")
  equal(marks(finding, is_any), mark)
  contains(text, "as a result: deadlock: ranks 0-2")
end
equal(marks(case("broadcast_left_out", "deadlock"), is_any), "passed")
contains(words("refused_collective", "negative-count"), "as a result: rank")
for name, mark in pairs({ receive_cancelled = "cancel", send_cancelled = "withdraw" }) do
  local finding = case(name, "deadlock")
  equal(marks(finding, is_any), mark)
  contains(finding.message, "ranks 0-2 can never go on, after the cancel")
end

-- What the calls work on.
local text = words("truncated", "message-truncated")
contains(text, "receives up to 4 bytes into `value` from rank 0 (2 in the communicator) with tag 7")
contains(text, "sends 16 bytes of `cells` to rank 2 (0 in the communicator) with tag 7")
contains(text, 'the communicator is "reversed", made by MPI_Comm_split at cases.c:')
text = words("other_communicator", "deadlock")
contains(text, "uses the communicator made by MPI_Comm_dup at cases.c:")
contains(text, "uses MPI_COMM_WORLD")
contains(words("fence_left_out", "deadlock"), 'uses the window "halo"')
for name, noun in pairs({ window_calls_differ = "window", file_calls_differ = "file" }) do
  local result = harness.mpisim("run -n 3 ./cases " .. name)
  contains(result.stderr, "on the same " .. noun)
  lacks(result.stderr, "communicator")
end

-- Displacements that have wrapped. The sanitizer reserves the addresses below the heap, so under it
-- some of these seem to be mapped.
local sanitized = os.getenv("SANITIZED")
for name, rule in pairs({
  alltoallw = "displacement-outside-buffer",
  datatype = not sanitized and "displacement-outside-buffer" or nil,
  window = "rma-out-of-bounds", file = "invalid-file-position",
}) do
  text = words("wraps_in_" .. name, rule)
  contains(text, "turns 2160000000 into -2134967296")
  lacks(text, "pointer")
end
contains(words("wraps_in_target", "rma-out-of-bounds"), "begins at byte -2134967296")
if not sanitized then
  text = select(2, only_error("-n 2 wraps.f90", "displacement-outside-buffer"))
  contains(text, "in Fortran it is displs(2)")
  contains(text, "MPI_ADDRESS_KIND")
end
lacks(words("freed", "buffer-freed"), "array section")

-- Python's own lines.
for name, mark in pairs({ dropped = "replaced", collected = "collect", crashed = "crash" }) do
  local finding = only_error("-n 2 /usr/bin/python3 cases.py " .. name,
    name == "crashed" and "rank-crashed" or "buffer-freed")
  equal(marks(finding, is_any), mark)
  equal(finding.locations[1].file, "cases.py")
  if name ~= "crashed" then contains(finding.help, "Python frees") end
  for _, frame in ipairs(finding.locations[1].backtrace) do
    lacks(frame.module or "", "python3")
  end
end
