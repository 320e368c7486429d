-- What --watch-memory costs on two ranks, in processor time.
local measure = require("measure")

local plain = measure.compile({ measure.mpisim, "cc" }, "watched.c", "plain")
local watched = measure.compile({ measure.mpisim, "cc", "--watch-memory" }, "watched.c", "watched")

local row = measure.table("Watching memory",
  { "workload, size, rounds", "plain", "watched", "ratio" })
for _, arguments in ipairs({
  "rows 500 400", "columns 500 400", "window 500 400",
  "scattered 50000 30", "scattered 500000 3", "scattered 5000000 3",
}) do
  if measure.wanted(arguments) then
    local time, output =
      measure.processor_seconds(measure.ours("run", 2, plain .. " " .. arguments))
    local watched_time, watched_output =
      measure.processor_seconds(measure.ours("run", 2, watched .. " " .. arguments))
    assert(output == watched_output, arguments .. ": the checksums differ")
    row(arguments, measure.time(time), measure.time(watched_time),
      measure.ratio(watched_time / time))
  end
end
