world_sources += files(
  'file.c',
  'race.c',
)
