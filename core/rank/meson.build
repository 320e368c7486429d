rank_sources = files(
  'check.c',
  'compatibility.c',
)
subdir('datatype')
subdir('collective')
subdir('comm')
subdir('guard')
subdir('process')
subdir('support')
subdir('topology')

# All that programs compile and link against is installed under this folder.
mpi_home = get_option('libdir') / 'mpisim'

libmpisim = shared_library('mpisim', rank_sources, entry_files[2], entry_files[3],
  dependencies: [wire],
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_lundef=false'],
  install: true,
  install_dir: mpi_home / 'lib')
