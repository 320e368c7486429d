rank_sources += files(
  'channels.c',
  'generalized.c',
  'partitioned.c',
  'send_buffer.c',
)
