rank_sources += files(
  'environment.c',
  'leaks.c',
  'lifecycle.c',
  'port.c',
  'relaunch.c',
  'session.c',
  'spawn.c',
)
