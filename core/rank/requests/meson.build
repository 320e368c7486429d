rank_sources += files(
  'channels.c',
  'generalized.c',
  'locals.c',
  'partitioned.c',
  'send_buffer.c',
)
