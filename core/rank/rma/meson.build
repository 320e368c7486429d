rank_sources += files(
  'active.c',
  'allocation.c',
  'epoch.c',
  'exposure.c',
  'passive.c',
  'pending.c',
  'transfer.c',
  'win.c',
)
