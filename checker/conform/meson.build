checker_sources += files(
  'conform.c',
  'crew.c',
  'examination.c',
  'habits.c',
  'library.c',
  'litmus.c',
  'oracle.c',
  'outcome.c',
  'violation.c',
)
