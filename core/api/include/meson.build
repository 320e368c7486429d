# In the build tree this folder holds what programs include, and no header of mpisim's own.
mpi_header = custom_target('mpi.h',
  input: '../writers/header.lua',
  output: 'mpi.h',
  depend_files: api_files,
  command: [api_generator, '@INPUT@'],
  install: true,
  install_dir: mpi_home / 'include')

fortran_declarations = custom_target('mpif.h',
  input: '../writers/fortran_modules.lua',
  output: ['mpif.h', 'modules.f90', 'mpi-flang.f90'],
  depend_files: [api_files, fortran_files],
  command: [api_generator, '@INPUT@'],
  install: true,
  install_dir: [mpi_home / 'include', false, mpi_home / 'include'])

fortran_modules = custom_target('fortran_modules',
  input: fortran_declarations[1],
  output: ['modules.o', 'mpi.mod', 'mpi_f08.mod'],
  command: [find_program('gfortran'), '-c', '-O1', '-fPIC', '-ffree-line-length-none',
    '-J', '@OUTDIR@', '-o', '@OUTPUT0@', '@INPUT@'],
  install: true,
  install_dir: [false, mpi_home / 'include', mpi_home / 'include'])

subdir('checked')
