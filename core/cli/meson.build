subdir('compile')

cli_sources = files(
  'command.c',
  'compare.c',
  'conform.c',
  'director_writer.c',
  'debugger.c',
  'explain.c',
  'explore.c',
  'guardian.c',
  'input.c',
  'invocation.c',
  'launch.c',
  'lua_program.c',
  'main.c',
  'merge.c',
  'record.c',
  'replay.c',
  'run.c',
  'schedule_command.c',
  'schedule_name.c',
  'staging.c',
  'step.c',
)
cli_needs = [checker, models, scenarios, programs, recording]
