world_sources += files(
  'active.c',
  'passive.c',
  'race.c',
  'spin.c',
  'transfer.c',
  'window.c',
)
