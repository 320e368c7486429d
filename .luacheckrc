std = "lua54"
max_line_length = 100
exclude_files = { "build*/" }

-- The rule table is prose, which reads best unbroken.
files["checker/rules"].max_line_length = false

-- Scenarios use the statements that scenarios/annotations declares.
stds.scenario = {
  read_globals = { "buffer", "choose", "delay", "expect", "hold", "job", "kill", "match", "model",
    "mpi", "order", "ranks", "slow", "synchronise", "synchronize" },
}
local scenarios =
  { "scenarios/*.lua", "tests/programs", "tests/rules", "tests/fuzz/seeds", "bench/*.lua",
    "tests/commands/causes/*.lua" }
for _, path in ipairs(scenarios) do
  files[path].std = "+scenario"
end
files["scenarios/annotations"].ignore = { "11.", "212" }
