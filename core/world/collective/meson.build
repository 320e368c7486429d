world_sources += files(
  'agreement.c',
  'collective.c',
  'cost.c',
  'progress.c',
  'result.c',
  'traffic.c',
)
