checker_sources += files(
  'candidate.c',
  'confirm.c',
  'cycle.c',
  'early_locks.c',
  'forcing.c',
  'mailbox.c',
  'replay.c',
  'search.c',
)
