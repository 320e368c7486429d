rank_sources += files(
  'attribute.c',
  'errhandler.c',
  'error_code.c',
  'info.c',
  'keyval.c',
  'name.c',
)
