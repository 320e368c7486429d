rank_sources += files(
  'allocator.c',
  'claims.c',
  'frames.c',
  'guard.c',
  'ownership.c',
  'snapshot.c',
  'storage.c',
  'watch.c',
)
