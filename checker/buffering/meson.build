checker_sources += files(
  'knot.c',
  'relief.c',
  'search.c',
  'shadow.c',
)
