world_sources += files(
  'active.c',
  'ledger.c',
  'passive.c',
  'spin.c',
  'transfer.c',
  'window.c',
)
