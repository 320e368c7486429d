rank_sources += files(
  'direct.c',
  'handoff.c',
  'offer.c',
  'printing.c',
  'spread.c',
)
