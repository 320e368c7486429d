checker_sources += files(
  'dice.c',
  'follower.c',
  'logger.c',
  'read.c',
  'schedule.c',
  'transcript.c',
  'trial.c',
  'write.c',
)
