checker_sources += files(
  '../deadlock/candidate.c',
  '../deadlock/confirm.c',
  '../deadlock/cycle.c',
  '../deadlock/early_locks.c',
  '../deadlock/forcing.c',
  '../deadlock/mailbox.c',
  '../deadlock/replay.c',
  '../deadlock/search.c',
)
