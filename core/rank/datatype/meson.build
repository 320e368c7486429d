# These need no running MPI, so a unit test links them by themselves.
typemap_sources = files(
  'build.c',
  'overlap.c',
  'runs.c',
  'typemap.c',
  'walk.c',
)
rank_sources += typemap_sources + files(
  'construct.c',
  'datatype.c',
  'external32.c',
  'op.c',
  'pack.c',
  'packing.c',
  'predefined.c',
  'recipe.c',
  'status.c',
)
