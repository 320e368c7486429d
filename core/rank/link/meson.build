rank_sources += files(
  'attach.c',
  'log.c',
  'payload.c',
  'stop.c',
  'thread.c',
)
