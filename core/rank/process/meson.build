rank_sources += files(
  'environment.c',
  'leaks.c',
  'lifecycle.c',
  'port.c',
  'session.c',
  'spawn.c',
)
