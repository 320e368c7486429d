rank_sources += files(
  'attribute.c',
  'compute.c',
  'errhandler.c',
  'error_code.c',
  'info.c',
  'keyval.c',
  'name.c',
)
