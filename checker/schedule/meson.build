checker_sources += files(
  'dialogue.c',
  'dice.c',
  'follower.c',
  'logger.c',
  'question.c',
  'read.c',
  'schedule.c',
  'transcript.c',
  'trial.c',
  'write.c',
)
