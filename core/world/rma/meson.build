world_sources += files(
  'active.c',
  'passive.c',
  'shadow.c',
  'transfer.c',
  'window.c',
)
