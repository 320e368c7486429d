rank_sources += files(
  'comm.c',
  'construct.c',
  'context.c',
  'group.c',
  'group_calls.c',
  'intercomm.c',
  'split.c',
)
