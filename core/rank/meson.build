rank_sources = files(
  'binding.c',
  'abi.c',
  'call.c',
  'call_chain.c',
  'check.c',
  'clock.c',
  'compatibility.c',
  'completion.c',
  'confinement.c',
  'crash.c',
  'dict_versions.c',
  'fact.c',
  'fingerprint.c',
  'forking.c',
  'fortran/section.c',
  'gap.c',
  'image.c',
  'memory.c',
  'object.c',
  'poll.c',
  'probe.c',
  'python.c',
  'request.c',
  'request_state.c',
  'resident.c',
  'site.c',
  'stack.c',
  'startup.c',
  'stream.c',
  'threads.c',
  'transfer.c',
)
subdir('datatype')
subdir('direct')
subdir('file')
subdir('collective')
subdir('comm')
subdir('guard')
subdir('link')
subdir('process')
subdir('requests')
subdir('rma')
subdir('support')
subdir('tool')
subdir('topology')

libmpisim = shared_library('mpisim', rank_sources, entry_files[2],
  c_args: '-fno-plt',
  dependencies: [wire],
  gnu_symbol_visibility: 'hidden',
  implicit_include_directories: false,
  link_args: ['-static-libgcc', '-Wl,-z,now', '-Wl,--sort-section=name', few_mappings, libc_first],
  install: true,
  install_dir: mpi_home / 'lib')
