rank_sources += files(
  'direct.c',
  'handoff.c',
  'offer.c',
  'sight.c',
  'spread.c',
)
