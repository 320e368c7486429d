rank_sources += files(
  'claims.c',
  'guard.c',
  'snapshot.c',
)
