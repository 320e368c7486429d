rank_sources += files(
  'allocator.c',
  'claims.c',
  'coverage.c',
  'frames.c',
  'guard.c',
  'modules.c',
  'ownership.c',
  'snapshot.c',
  'storage.c',
  'watch.c',
)
