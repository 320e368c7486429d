world_sources += files(
  'active.c',
  'ledger.c',
  'passive.c',
  'transfer.c',
  'window.c',
)
