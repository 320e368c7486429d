subdir('compile')

cli_sources = files(
  'command.c',
  'debugger.c',
  'explain.c',
  'explore.c',
  'input.c',
  'launch.c',
  'main.c',
  'merge.c',
  'replay.c',
  'run.c',
  'schedule_command.c',
  'staging.c',
  'step.c',
)
cli_needs = [checker, models, scenarios, programs]
