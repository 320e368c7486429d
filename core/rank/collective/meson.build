rank_sources += files(
  'exchange.c',
  'internal.c',
  'movement.c',
  'overlap.c',
  'reduction.c',
  'side.c',
)
