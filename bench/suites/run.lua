-- `mpisim run`, with its default checks, beside SMPI.
local measure = require("measure")
local shell = require("shell")

---@param source string
---@param file string
---@param options? string for mpisim
local function compare(source, file, options)
  local verb = options and "run " .. options or "run"
  local ours = measure.compile({ measure.mpisim, "cc" }, source, "mpisim")
  local theirs = measure.compile({ "smpicc" }, source, "smpi")
  local row = measure.table("Runs of " .. file .. (options and " with " .. options or ""),
    { "workload", "ranks", "mpisim", "SMPI", "ratio", "checksum of both" })
  local ratios = {}
  local workloads = assert(shell.read(measure.sources .. "/" .. file))
  for name, ranks, arguments in workloads:gmatch("\n([^\t]+)\t(%d+)\t([^\n]+)") do
    if measure.wanted(name) then
      local time, output = measure.seconds(measure.ours(verb, ranks, ours .. " " .. arguments))
      local peer = measure.smpi(ranks, theirs .. " " .. arguments)
      local peer_time, peer_output = measure.seconds(peer)
      local checksum = output:match("checksum (%S+)")
      assert(checksum == peer_output:match("checksum (%S+)"), name .. ": checksums differ")
      table.insert(ratios, peer_time / time)
      row(name, ranks, measure.time(time), measure.time(peer_time), measure.ratio(peer_time / time),
        checksum)
    end
  end
  if #ratios > 0 then
    row("geometric mean", "", "", "", measure.ratio(measure.geometric_mean(ratios)), "")
  end
end

compare("patterns.c", "workloads.tsv")
compare("patterns.c", "other-sizes.tsv")
compare("groups.c", "groups.tsv")
compare("patterns.c", "workloads.tsv", "--network flows")
