rank_sources += files(
  'control.c',
  'events.c',
  'performance.c',
  'tool.c',
)
