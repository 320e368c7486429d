# In the build tree this folder holds what programs include, and nothing else.
mpi_header = custom_target('mpi.h',
  input: '../writers/header.lua',
  output: 'mpi.h',
  depend_files: api_files,
  command: [api_generator, '@INPUT@'],
  install: true,
  install_dir: get_option('libdir') / 'mpisim' / 'include')
