checked_mpif = custom_target('checked_mpif.h',
  input: '../../writers/checked_mpif.lua',
  output: 'mpif.h',
  depend_files: [api_files, fortran_files],
  command: [api_generator, '@INPUT@'],
  install: true,
  install_dir: mpi_home / 'include' / 'checked')
