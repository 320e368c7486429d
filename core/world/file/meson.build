world_sources += files(
  'file.c',
  'history.c',
)
