recorded_calls = custom_target('recorded_calls',
  input: 'library/calls.lua',
  output: ['recorded_calls.h', 'recorded_calls.c'],
  depend_files: vendor_files,
  command: [api_generator, '@INPUT@'])

# It is preloaded into real launchers and their ranks, on every call's path, and needs only libc.
recorder = shared_module('mpisim_record',
  recorded_calls,
  'library/completion.c',
  'library/directives.c',
  'library/force.c',
  'library/intercept.c',
  'library/journal.c',
  'library/match_watcher.c',
  'library/operation.c',
  'library/substitute.c',
  'library/vendor.c',
  dependencies: old_glibc,
  include_directories: root,
  c_args: ['-Wno-missing-prototypes', '-fno-sanitize=all'],
  link_args: '-fno-sanitize=all',
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=2', 'b_lto=true', 'b_sanitize=none'],
  install: true,
  install_dir: mpi_home / 'record')

recording = declare_dependency(sources: recorded_calls[0], include_directories: '.',
  link_with: static_library('recording', recorded_calls[0], 'environment.c', 'logs.c',
    'planner.c', 'transcribe.c', dependencies: checker))
