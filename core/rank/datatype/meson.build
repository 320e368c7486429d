rank_sources += files(
  'build.c',
  'construct.c',
  'datatype.c',
  'external32.c',
  'op.c',
  'overlap.c',
  'pack.c',
  'predefined.c',
  'recipe.c',
  'status.c',
  'typemap.c',
  'walk.c',
)
