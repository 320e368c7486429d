rank_sources += files(
  'environment.c',
  'leaks.c',
  'lifecycle.c',
  'session.c',
)
