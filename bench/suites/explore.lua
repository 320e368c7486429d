-- Exploration beside Mc SimGrid, which Debian does not package. Its times were measured on two
-- cores from a source build (12a63c78, reduction odpor, infinite buffering). They are scaled to
-- this machine by SMPI's time for the ping-pong workload, which was 2.2 s there.
local json = require("dkjson")
local measure = require("measure")
local shell = require("shell")

local SMPI_PINGPONG_THERE = 2.2
local cases = {
  { "races", "fan-in", ranks = 8, matchings = 5040, peer = 7.4 },
  { "races", "triples", ranks = 30, matchings = 1024, peer = 4.6 },
  { "races", "farm 6", ranks = 4, matchings = 4374, peer = 7.7 },
  { "races", "ring 200", ranks = 16, matchings = 1, peer = 0.83 },
  { "patterns", "halo 50 64", ranks = 16, matchings = 1 },
  { "patterns", "allreduce 50", ranks = 8, matchings = 1 },
  { "patterns", "gather-any 3", ranks = 4, matchings = 216 },
}

local ranks, arguments =
  shell.read(measure.sources .. "/workloads.tsv"):match("\npingpong\t(%d+)\t([^\n]*)")
local smpi = measure.compile({ "smpicc" }, "patterns.c", "smpi")
local scale = measure.seconds(measure.smpi(ranks, smpi .. " " .. arguments)) / SMPI_PINGPONG_THERE

local row = measure.table(("Exploration; Mc SimGrid's times are scaled by %.2f"):format(scale),
  { "program", "ranks", "runs", "mpisim", "Mc SimGrid", "ratio" })
local ratios = {}
for _, case in ipairs(cases) do
  local name = table.concat(case, " ")
  if measure.wanted(name) then
    local program = measure.compile({ measure.mpisim, "cc" }, case[1] .. ".c", "mpisim")
    local seconds, output =
      measure.seconds(measure.ours("explore --json -", case.ranks, program .. " " .. case[2]))
    local report = json.decode(output:match("{.*"))
    local runs = report.runs
    assert(report.proved and runs <= case.matchings, ("%s took %d runs"):format(name, runs))
    local peer = case.peer and case.peer * scale
    ratios[#ratios + 1] = peer and peer / seconds
    row(name, case.ranks, runs, measure.time(seconds), peer and measure.time(peer) or "over 45 s",
      peer and measure.ratio(peer / seconds) or "")
  end
end
if #ratios > 0 then
  row("geometric mean", "", "", "", "", measure.ratio(measure.geometric_mean(ratios)))
end
