world_sources += files(
  'causality.c',
  'clock.c',
)
