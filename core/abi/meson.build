standard_abi_source = custom_target('standard_abi',
  output: 'standard_abi.c',
  depend_files: [api_files, '../api/writers/standard_abi.lua'],
  command: [api_generator, 'writers.standard_abi'])

libmpi_abi = shared_library('mpi_abi', standard_abi_source,
  soversion: 1,
  c_args: ['-fno-plt', '-g0'],
  dependencies: [api],
  link_with: libmpisim,
  install: true,
  install_dir: mpi_home / 'lib',
  install_rpath: '$ORIGIN')
