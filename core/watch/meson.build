# What --watch-memory adds to a program. It is linked into programs, so no sanitizer may touch it.
watch_hooks = static_library('mpisim_watch',
  'asan.c',
  'atomics.c',
  'early_start.c',
  'fortran_output.c',
  'hooks.c',
  'local_statics.c',
  'printing.c',
  'sharing.c',
  'strings.c',
  'wide_atomics.c',
  dependencies: old_glibc_headers,
  include_directories: root,
  c_args: ['-Wno-missing-prototypes', '-fno-builtin', '-fno-sanitize=all'],
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=2', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false'],
  pic: true,
  install: true,
  install_dir: mpi_home / 'watch')

watch_probes = custom_target('probes',
  input: 'probes.S',
  output: 'probes.s',
  depend_files: '../wire/watch_filter.h',
  command: [cc.cmd_array(), '-E', '-P', '-I', meson.project_source_root(), '@INPUT@', '-o', '@OUTPUT@'],
  install: true,
  install_dir: mpi_home / 'watch')

import('fs').copyfile('watch.specs', install: true, install_dir: mpi_home / 'watch')
