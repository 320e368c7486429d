rank_sources += files(
  'access.c',
  'calls.c',
  'file.c',
  'open.c',
  'position.c',
  'representation.c',
  'storage.c',
  'view.c',
)
