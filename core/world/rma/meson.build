world_sources += files(
  'active.c',
  'flags.c',
  'passive.c',
  'race.c',
  'spin.c',
  'transfer.c',
  'window.c',
)
