fortran_entries = custom_target('fortran_entries',
  output: 'fortran_entries.c',
  depend_files: [api_files, fortran_files, '../../api/writers/fortran_entries.lua'],
  command: [api_generator, 'writers.fortran_entries'])

# With those and its own common blocks, these make the mpif.h library of any dialect.
fortran_sources = files('callbacks.c', 'frame.c', 'strings.c')
fortran_native_sources = files('inquiries.c')

# Two thousand functions that only pass arguments on: optimising them takes long and gains little.
fortran_glue_arguments = ['-O0', '-g0', '-fno-plt']
fortran_glue = static_library('fortran_glue', fortran_entries,
  c_args: fortran_glue_arguments,
  dependencies: [api],
  gnu_symbol_visibility: 'hidden')

fortran_sentinels = files('sentinels.c')
