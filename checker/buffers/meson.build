checker_sources += files(
  'elements.c',
  'globals.c',
  'inspector.c',
  'members.c',
  'scopes.c',
  'spelling.c',
)
checker_sources += custom_target('buffer_positions',
  input: 'positions.lua',
  output: 'buffer_positions.h',
  depend_files: api_files,
  command: [api_generator, '@INPUT@'])
