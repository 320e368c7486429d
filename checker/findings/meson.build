checker_sources += files(
  'blocks.c',
  'consequences.c',
  'debug_info.c',
  'diagnose.c',
  'diagnostic.c',
  'diagnostic_json.c',
  'findings.c',
  'lines.c',
  'ranks.c',
  'symbols.c',
  'symptoms.c',
  'wording.c',
)
checker_sources += custom_target('constructors',
  input: 'constructors.lua',
  output: 'constructors.h',
  depend_files: api_files,
  command: [api_generator, '@INPUT@'])
