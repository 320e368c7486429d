subdir('compile')

cli_sources = files(
  'command.c',
  'explain.c',
  'launch.c',
  'main.c',
  'run.c',
)
cli_needs = [checker, models, scenarios, programs]
